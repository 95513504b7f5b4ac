package lmsm

import (
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

func TestShufflesKeepToWhatTheCovariatesLeave(t *testing.T) {
	cohort, _, _ := confounded(t, 60, 12)
	s, genes := newShuffler(cohort), cohort.Genes.Values.SliceRows(0, 5).Clone()
	for i := range genes.Rows {
		stats.Standardise(genes.Row(i))
	}
	turned := s.exchangeable(genes)
	if turned.Cols != 60-14 {
		t.Errorf("%d samples are left, want one fewer for each of 13 covariates and the mean", turned.Cols)
	}
	sharedtest.Near(t, "inner products", matrix.MulT(turned, turned).Data, matrix.MulT(genes, genes).Data, 1e-9)

	tissue := cohort.Covariates[0].Cells
	for to, from := range s.order(random.New(1)) {
		if tissue[s.kept[to]] != tissue[s.kept[from]] {
			t.Fatalf("sample %d takes the place of %d, of another tissue", s.kept[from], s.kept[to])
		}
	}
}

func TestTheNoisiestSamplesChangePlacesOnlyWithEachOther(t *testing.T) {
	rng, noisy := random.New(1), []int{3, 17, 18, 39}
	miRNAs := &expr.Matrix{Samples: make([]string, 40), Values: matrix.Wrap(50, 40, random.Normal(rng, make([]float64, 2000)))}
	for k := range miRNAs.Values.Data {
		if slices.Contains(noisy, k%40) {
			miRNAs.Values.Data[k] *= 3
		}
	}
	s, moved := newShuffler(&expr.Cohort{Genes: miRNAs, MiRNAs: miRNAs}), false
	for range 5 {
		places := stats.Pick(s.order(rng), noisy)
		if moved = moved || !slices.Equal(places, noisy); !slices.Equal(stats.Distinct(places), noisy) {
			t.Errorf("the noisy samples %v went to %v", noisy, places)
		}
	}
	if !moved {
		t.Error("the noisy samples never moved")
	}
}
