package cerna

import (
	"math"
	"testing"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

// anySharing returns options under which every pair of a control is tested and kept.
func anySharing(method Method) Options {
	opt := everyPair(DefaultOptions(method))
	opt.MinShared, opt.MaxSharingP = 1, 1
	return opt
}

// The command calibrate has the other negative controls.
func TestMScorHoldsItsLevelAfterTheFilter(t *testing.T) {
	const cohorts, pairs = 2, 100
	var p []float64
	for seed := range cohorts {
		p = append(p, each(infer(t, filtered(t, control{"separate", 70, 32, pairs}.draw(seed)), anySharing(Sponge)).Edges, pOf)...)
	}
	for _, level := range []float64{0.05, 0.01, 0.001} {
		if count := below(p, level); dist.BinomialUpper(int(count), cohorts*pairs, level) < 1e-4 {
			t.Errorf("%v of %d p-values are below %v", count, cohorts*pairs, level)
		}
	}
}

func TestFindsPlantedEdges(t *testing.T) {
	data := filtered(t, control{"planted", 400, 4, 20}.draw(0))
	for _, method := range []Method{Sponge, PC, SPPC, PPC, Hermes} {
		opt := anySharing(method)
		if opt.All = false; len(infer(t, data, opt).Edges) < 18 {
			t.Errorf("%s found %d of 20 edges", method, len(infer(t, data, opt).Edges))
		}
	}
}

func TestUnrelatedMiRNAsGiveNoEdges(t *testing.T) {
	const pairs, miRNAs = 40, 4
	data := control{"unrelated", 200, miRNAs, pairs}.draw(0)
	triplets := anySharing(Sponge)
	triplets.Triplets = true
	for _, opt := range []Options{triplets, anySharing(Sponge), anySharing(SPPC), anySharing(PPC), anySharing(Hermes)} {
		tests := pairs
		if opt.Triplets {
			tests *= miRNAs
		}
		if counts := infer(t, data, opt).Counts; counts.Significant > 0 || counts.Family != tests {
			t.Errorf("%s: %d of %d tests are significant, want 0 of %d", opt.Method, counts.Significant, counts.Family, tests)
		}
	}
}

func TestHermesFindsAGeneThatSwitchesRepressionOff(t *testing.T) {
	data := control{"unrelated", 600, 4, 10}.draw(0)
	genes, miRNA := data.Cohort.Genes.Values, data.Cohort.MiRNAs.Values.Row(0)
	for g := 0; g < genes.Rows; g += 2 {
		for i, sponge := range genes.Row(g + 1) {
			genes.Row(g)[i] -= 3 * miRNA[i] / (1 + math.Exp(3*sponge))
		}
	}
	if found := infer(t, data, anySharing(Hermes)).Counts.Significant; found < 9 {
		t.Errorf("found %d of 10 edges", found)
	}
}

func TestShuffledLiverMiRNAsGiveNoEdges(t *testing.T) {
	data := liverWithTargets(t)
	miRNAs := data.Cohort.MiRNAs
	for seed := range uint64(2) {
		order := stats.Indices(len(miRNAs.Samples))
		random.Shuffle(random.New(seed), order)
		miRNAs.Values = miRNAs.Values.PickCols(order)
		data = filtered(t, data)
		for _, method := range []Method{Sponge, SPPC, PPC, Hermes} {
			if n := infer(t, data, anySharing(method)); n.Counts.Significant > 0 {
				t.Errorf("%s: %d of %d pairs are significant", method, n.Counts.Significant, n.Counts.Tested)
			}
		}
	}
}
