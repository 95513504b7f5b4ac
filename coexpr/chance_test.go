package coexpr

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
)

// Residuals correlate more than shuffled genes do. Each method must meet such clusters, and set them aside.
func TestCovariatesMakeNoModulesOfNoise(t *testing.T) {
	patient := expr.Column{Cells: strings.Split("abcdefabcdef", "")}
	age := expr.Column{Cells: strings.Fields("31 47 52 58 60 63 64 66 70 72 79 88")}
	batch := expr.Column{Cells: strings.Split("xyzxyzxyzxyz", "")}
	for _, c := range []struct {
		method     string
		covariates []expr.Column
		reshape    func(float64) float64
	}{
		{"sgfa", []expr.Column{patient}, math.Sinh},
		{"nmf", []expr.Column{age, batch}, func(z float64) float64 { return max(0, z-0.8) }},
	} {
		cohort, _ := overlapping(1000, len(patient.Cells), 0)
		for i, z := range cohort.Genes.Values.Data {
			cohort.Genes.Values.Data[i] = c.reshape(z)
		}
		genes, err := cohort.Genes.Adjust(t.Context(), expr.NewDesign(c.covariates))
		if err != nil {
			t.Fatal(err)
		}
		cohort.Genes = genes
		if r := runWGCNA(t, genes, func(*WGCNAOptions) {}); len(r.Modules) > 0 || r.ByChance == 0 {
			t.Errorf("wgcna, on the noise for %s: %d modules, and %d clusters set aside", c.method, len(r.Modules), r.ByChance)
		}
		r := factorMethods[c.method].run(t, cohort, quick(1))
		if setAside := slices.ContainsFunc(r.Factors, func(f Factor) bool { return f.Fault == ByChance }); len(r.Modules) > 0 || !setAside {
			t.Errorf("%s: %d modules; any set aside: %v", c.method, len(r.Modules), setAside)
		}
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
