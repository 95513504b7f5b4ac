package coexpr

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
)

// Regressing out the patient halves the degrees of freedom, which a shuffle gives back.
func TestCovariatesMakeNoModulesOfNoise(t *testing.T) {
	const patients = 6
	cohort, _ := overlapping(1500, 2*patients, 0)
	var patient expr.Column
	for i := range 2 * patients {
		patient.Cells = append(patient.Cells, fmt.Sprint("P", i/2))
	}
	genes, err := cohort.Genes.Adjust(t.Context(), expr.NewDesign([]expr.Column{patient}))
	if err != nil {
		t.Fatal(err)
	}
	if found := runWGCNA(t, genes, func(*WGCNAOptions) {}); len(found.Modules) > 0 || found.ByChance == 0 {
		t.Errorf("%d modules, and %d clusters set aside", len(found.Modules), found.ByChance)
	}
}

func TestChainsThatAgreeOnNoiseMakeNoModule(t *testing.T) {
	cohort, planted := overlapping(2000, 30, 1)
	unit := corr.Unit(cohort.Genes.Values)
	// factor is made of the 40 genes that follow some scores most closely.
	factor := func(scores []float64) Factor {
		r, certainty := matrix.Project(unit, corr.Normalise(scores)), make([]float64, unit.Rows)
		for _, j := range strongest(r, 40) {
			certainty[j] = 1
		}
		return newFactor(r, scores, certainty, FactorOptions{MinLoading: 0.01})
	}
	chain := []Factor{factor(random.Normal(random.New(2), make([]float64, unit.Cols))), factor(planted[0].Scores)}
	var r FactorResult
	if err := r.keepConsensus(t.Context(), [][]Factor{chain, chain}, cohort.Genes, FactorOptions{MinSize: 20, MinLoading: 0.01}); err != nil {
		t.Fatal(err)
	}
	if len(r.Modules) != 1 || bestMatches(planted, r.moduleFactors())[0] < 0.8 || r.Factors[1].Fault != ByChance {
		t.Errorf("%d modules, and the last factor's fault is %q", len(r.Modules), r.Factors[1].Fault)
	}
}

func TestGenesThatAreMostlyZeroMakeNoModulesOfNoise(t *testing.T) {
	const samples, planted = 19, 60
	for seed := range uint64(3) {
		rng := random.New(seed)
		genes := &expr.Matrix{Samples: make([]string, samples), Values: matrix.New(1200, samples)}
		factor := random.Normal(rng, make([]float64, samples))
		for i := range genes.Values.Rows {
			genes.Genes = append(genes.Genes, fmt.Sprint("G", i))
			row := genes.Values.Row(i)
			if i < planted {
				matrix.Axpy(2, factor, random.Normal(rng, row))
				continue
			}
			for range 3 {
				row[rng.IntN(samples)] = rng.ExpFloat64()
			}
		}
		if n := len(runWGCNA(t, genes, func(o *WGCNAOptions) { o.AsPublished = true }).Modules); n < 10 {
			t.Errorf("seed %d: as published there are %d modules, so the data is no trial", seed, n)
		}
		found := runWGCNA(t, genes, func(*WGCNAOptions) {})
		recovered := len(slices.DeleteFunc(found.Labels[:planted], func(label int) bool { return label != 1 }))
		if len(found.Modules) != 1 || 2*recovered < planted {
			t.Errorf("seed %d: found %d modules with %d planted genes, want only the planted module", seed, len(found.Modules), recovered)
		}
	}
}
