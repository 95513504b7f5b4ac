package survival_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/survival"
	"github.com/spicule-bio/spicule/stats"
)

func ExampleCox() {
	d, _ := survival.New([]float64{1, 1, 2, 3, 3, 3, 5, 8}, []bool{true, true, false, true, true, false, true, false})
	m, _ := survival.Cox(context.Background(), matrix.FromRows([][]float64{{3, 1, 2, 2, 0, 1, 0, 1}}), d)
	fmt.Printf("coefficient %.6f, log-likelihood %.6f, concordance %.4f\n", m.Coef[0], m.LogLikelihood, d.Concordance(m.Risk))
	// Output: coefficient 0.500554, log-likelihood -7.322821, concordance 0.6579
}

func newData(tb testing.TB, time []float64, event []bool) *survival.Data {
	tb.Helper()
	d, err := survival.New(time, event)
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

// cohort returns noise, and follow-up with many ties whose hazard follows the first covariate.
func cohort(tb testing.TB, covariates, samples int, effect float64) (matrix.Dense, *survival.Data) {
	tb.Helper()
	rng := random.New(1)
	x := matrix.Wrap(covariates, samples, random.Normal(rng, make([]float64, covariates*samples)))
	time, event := make([]float64, samples), make([]bool, samples)
	for i := range time {
		time[i], event[i] = math.Ceil(10*rng.ExpFloat64()/math.Exp(effect*x.At(0, i))), rng.IntN(3) > 0
	}
	return x, newData(tb, time, event)
}

func TestCurveAndLogRankOfASmallStudy(t *testing.T) {
	d := newData(t, []float64{3, 1, 3, 2, 3, 6}, []bool{true, true, true, false, false, true})
	var got []float64
	for _, s := range d.KaplanMeier() {
		got = append(got, s.Time, float64(s.AtRisk), float64(s.Events), float64(s.Censored), s.Survival)
	}
	sharedtest.Near(t, "steps", got, []float64{1, 6, 1, 0, 5. / 6, 2, 5, 0, 1, 5. / 6, 3, 4, 2, 1, 5. / 12, 6, 1, 1, 0, 0}, 1e-15)
	r := d.LogRank([]bool{true, true, true, false, false, false})
	sharedtest.Near(t, "sums", []float64{r.ObservedHigh, r.ExpectedHigh, r.ObservedLow, r.ExpectedLow, r.Variance}, []float64{3, 1.5, 1, 2.5, 1./4 + 1./3}, 1e-15)
}

func TestRidgeIsTheSameInTheSamplesSpace(t *testing.T) {
	x, d := cohort(t, 150, 40, 1)
	for j := range x.Rows {
		stats.Standardise(x.Row(j)) // which makes the inner products singular
	}
	small, train := survival.InSampleSpace(x), stats.Indices(30)
	whole, err1 := survival.Ridge(t.Context(), x, d.Only(train), 20)
	reduced, err2 := survival.Ridge(t.Context(), small, d.Only(train), 20)
	alone, err3 := survival.Ridge(t.Context(), x.PickCols(train), d.First(30), 20)
	if err := errors.Join(err1, err2, err3); err != nil || small.Rows != 40 {
		t.Fatalf("%d covariates, %v", small.Rows, err)
	}
	sharedtest.Near(t, "risks", reduced.Risk, whole.Risk, 1e-7)
	sharedtest.Near(t, "coefficients without the other samples", alone.Coef, whole.Coef, 1e-7)
}

func TestCoxIsTheLimitOfRidgeAndBearsRepeatedCovariates(t *testing.T) {
	x, d := cohort(t, 4, 80, 1)
	plain, err1 := survival.Cox(t.Context(), x.PickRows([]int{0, 1, 2, 3, 0}), d)
	ridge, err2 := survival.Ridge(t.Context(), x, d, 1e-8)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	sharedtest.Near(t, "risks", plain.Risk, ridge.Risk, 1e-6)
}

func TestFitsThatCannotBeMadeAreErrors(t *testing.T) {
	d := newData(t, []float64{1, 2, 3, 4, 5}, []bool{true, true, true, false, true})
	for _, x := range [][]float64{{5, 4, 3, 2, 1}, {1, 1, 0, 0, 0}, {0, 0, 0, 1, 0}, {1, 1, 1, 1, 1}} {
		if m, err := survival.Cox(t.Context(), matrix.Wrap(1, 5, x), d); !errors.Is(err, survival.ErrNoConvergence) {
			t.Errorf("%v: got %+v, %v", x, m, err)
		}
	}
	if _, err := survival.Ridge(t.Context(), matrix.New(1, 5), d.Only([]int{3}), 1); !errors.Is(err, survival.ErrNoEvents) {
		t.Errorf("no events: got %v", err)
	}
	for _, time := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := survival.New([]float64{time}, []bool{true}); err == nil {
			t.Errorf("a time of %g was accepted", time)
		}
	}
}

func TestGlobalTestMatchesEnumeration(t *testing.T) {
	// With one event, at the start, a permutation only moves it to another sample.
	// With one covariate, the two statistics agree.
	x, _ := cohort(t, 1, 12, 0)
	for j := range x.Rows {
		stats.Standardise(x.Row(j))
	}
	samples := x.T()
	var lengths []float64 // Q rises with the squared length of the sample that has the event
	for i := range 12 {
		lengths = append(lengths, matrix.Dot(samples.Row(i), samples.Row(i)))
	}
	for rank, i := range stats.OrderDown(lengths) {
		event := make([]bool, 12)
		event[i] = true
		tally, err := survival.NewGlobalTest(newData(t, slices.Repeat([]float64{1}, 12), event), 1).Run(t.Context(), x, 5000)
		if want := float64(rank+1) / 12; err != nil || math.Abs(tally.P()-want) > 3*tally.StdErr() {
			t.Errorf("got %g, want %g: %v", tally.P(), want, err)
		}
	}
}

func TestGlobalTestSeesOneCovariateDepartFromTheRest(t *testing.T) {
	x, d := cohort(t, 21, 200, 1)
	for j := range 20 {
		matrix.Axpy(4, x.Row(20), x.Row(j))
		stats.Standardise(x.Row(j))
	}
	if tally, err := survival.NewGlobalTest(d, 1).Run(t.Context(), x.SliceRows(0, 20), 1000); err != nil || tally.Hits > 1 || tally.Draws != 1000 {
		t.Errorf("got %+v, %v", tally, err)
	}
}

func TestGlobalTestHoldsItsLevelWhenUnusualSamplesAreFollowedForLonger(t *testing.T) {
	const trials, samples, old = 300, 100, 20
	rng, small := random.New(1), 0
	for range trials {
		x := matrix.Wrap(1, samples, random.Normal(rng, make([]float64, samples)))
		time, event := make([]float64, samples), make([]bool, samples)
		for i := range time {
			death, lost := rng.ExpFloat64(), 0.1
			if i < old {
				x.Data[i], lost = 4*x.Data[i], 2
			}
			time[i], event[i] = min(death, lost), death < lost
		}
		stats.Standardise(x.Data)
		if tally, err := survival.NewGlobalTest(newData(t, time, event), 1).Run(t.Context(), x, 199); err != nil || !(tally.P() > 0.05) {
			small++
		}
	}
	if t.Log(small); small > 27 { // 15 are expected, and more than 27 come once in 700 times
		t.Errorf("%d of %d p-values are at most 0.05", small, trials)
	}
}

func BenchmarkRidge(b *testing.B) {
	x, d := cohort(b, 700, 500, 1)
	x = survival.InSampleSpace(x)
	for b.Loop() {
		_, _ = survival.Ridge(b.Context(), x, d, 1400)
	}
}

func BenchmarkGlobalTest(b *testing.B) {
	x, d := cohort(b, 40, 300, 3)
	test := survival.NewGlobalTest(d, 1)
	for b.Loop() {
		_, _ = test.Run(b.Context(), x, 10_000)
	}
}
