package cerna

import (
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/target"
)

func TestATripletIsTestedAsIfItsMiRNAWereTheOnlyOne(t *testing.T) {
	data, opt := control{"planted", 80, 8, 1}.draw(0), everyPair(DefaultOptions(Sponge))
	opt.Triplets = true
	triplets := infer(t, data, opt)
	if opt.Triplets = false; len(triplets.Edges) != 8 {
		t.Fatalf("got %d triplets, want 8", len(triplets.Edges))
	}
	for _, e := range triplets.Edges {
		data.Regulators = slices.DeleteFunc(slices.Clone(data.Targets), func(p target.Pair) bool { return p.MiRNA != triplets.MiRNAs(e)[0] })
		sharedtest.Near(t, "log p", []float64{logP(e)}, each(infer(t, data, opt).Edges, logP), 1e-9)
	}
}

// The selection stands for a filter that misses, for one gene, half of the miRNAs that repress both.
func TestMiRNAsThatTheFilterMissedForOneGeneCount(t *testing.T) {
	data, missed := filtered(t, control{"spread", 20_000, 40, 1}.draw(0)), 0
	for i, c := range data.Selection.Choices {
		if c.Gene == "gene0" && c.Kept && missed < 5 {
			data.Selection.Choices[i] = Choice{Pair: c.Pair}
			missed++
		}
	}
	e := infer(t, data, everyPair(DefaultOptions(Sponge))).Edges[0]
	if !(e.MScor() > 0.01 && e.P > 0.01) {
		t.Errorf("the miRNAs that were kept have an mscor of %.3f and p is %.2g: want over 0.01 (it is 0.014 in the population), and yet not significant", e.MScor(), e.P)
	}
}
