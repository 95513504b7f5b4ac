package gfa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// planted returns standardised noise in which each of the first groups of 20
// variables shares a factor that explains half its variance.
func planted(variables, samples, groups int) matrix.Dense {
	rng := random.New(1)
	y := matrix.Wrap(variables, samples, random.Normal(rng, make([]float64, variables*samples)))
	for group := range groups {
		factor := random.Normal(rng, make([]float64, samples))
		for j := range 20 {
			matrix.Axpy(1, factor, y.Row(20*group+j))
		}
	}
	return standardised(y)
}

func standardised(y matrix.Dense) matrix.Dense {
	for j := range y.Rows {
		stats.Standardise(y.Row(j))
	}
	return y
}

func fit(t *testing.T, y matrix.Dense, views []int, opts Options) *Result {
	t.Helper()
	r, err := Fit(t.Context(), y, views, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// With two components the posterior over the four patterns of zeros has a closed
// form. They lie in different bands, or in one, and the rest are held at zero.
func TestDrawsFollowTheExactPosterior(t *testing.T) {
	const k, weight, rounds = 20, 2.0, 300
	for _, second := range []int{5, 18} {
		gram, priors := matrix.New(k, k), make([]slab, k)
		for i := range k {
			gram.Set(i, i, 1)
			priors[i] = slab{0, 1}
		}
		gram.Set(0, second, 0.6)
		gram.Set(second, 0, 0.6)
		priors[0], priors[second] = slab{0.3, 1}, slab{0.3, 1}
		law, b, rng := newRegression(gram, weight, priors), matrix.New(k, variablesPerBlock), random.New(1)
		got := make([]float64, 4)
		for range rounds {
			target := matrix.New(k, b.Cols)
			for j := range b.Cols {
				target.Set(0, j, 1.5)
				target.Set(second, j, 1)
			}
			law.draw(b, target, make([]usage, k), rng, new(room))
			for j := range b.Cols {
				got[nonZero(b.At(0, j))+2*nonZero(b.At(second, j))] += 1 / float64(rounds*b.Cols)
			}
		}
		const p, q, h0, h1, odds = weight + 1, weight * 0.6, weight * 1.5, weight * 1, 0.3 / 0.7
		first, other := odds*math.Exp(h0*h0/p/2)/math.Sqrt(p), odds*math.Exp(h1*h1/p/2)/math.Sqrt(p)
		both := odds * odds * math.Exp((p*h0*h0-2*q*h0*h1+p*h1*h1)/(p*p-q*q)/2) / math.Sqrt(p*p-q*q)
		total := 1 + first + other + both
		sharedtest.Near(t, "patterns", got, []float64{1 / total, first / total, other / total, both / total}, 0.006)
	}
}

func TestRareEventsKeepTheirOdds(t *testing.T) {
	const draws, chance = 2_000_000, 1e-4
	hits := len(choose(make([]int32, draws), make([]float64, draws), logit(chance), 1, random.New(1)))
	sharedtest.Near(t, "hits", []float64{float64(hits)}, []float64{draws * chance}, 45)
}

func TestLastDrawResemblesRs(t *testing.T) {
	cohort := sharedtest.Cohort(t, "data/brca-pairs")
	lncRNAs, mRNAs := cohort.ByClass(stats.Indices(len(cohort.Classes)))
	c := fit(t, standardised(cohort.Genes.Values), []int{len(lncRNAs), len(mRNAs)},
		Options{Components: 72, Sweeps: 5000, Chains: 1, RandomStart: true, Seed: 1}).Chains[0]
	share := func(m matrix.Dense) (sum float64) {
		for _, v := range m.Data {
			sum += float64(nonZero(v))
		}
		return sum / float64(len(m.Data))
	}
	reference := sharedtest.Table(t, "reference/lmsm/gfa_summary.tsv")
	for column, got := range map[string]float64{
		"components": float64(c.Last.W.Rows), "tau_lncrna": c.Noise[0], "tau_mrna": c.Noise[1],
		"variance_explained": c.Explained[4999], "nonzero_w": share(c.Last.W), "nonzero_x": share(c.Last.X),
	} {
		want := stats.Mean(reference.Numbers(column))
		sharedtest.Near(t, column, []float64{got}, []float64{want}, 0.05*want)
	}
}

func TestChainsConvergeAlikeOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	y, views, opts := planted(500, 60, 3), []int{30, 470}, Options{Components: 5, Sweeps: 300, Chains: 3, Seed: 1}
	runtime.GOMAXPROCS(1)
	r := fit(t, y, views, opts)
	if r.RHat > 1.1 {
		t.Errorf("R̂ is %g", r.RHat)
	}
	runtime.GOMAXPROCS(4)
	if !reflect.DeepEqual(r, fit(t, y, views, opts)) {
		t.Error("the result depends on the number of threads")
	}
}

func TestChainsThatHaveNotSettledAreNoticed(t *testing.T) {
	r := fit(t, planted(200, 100, 10), []int{200}, Options{Components: 3, Sweeps: 40, Chains: 4, RandomStart: true, Seed: 1})
	if r.RHat < 1.5 {
		t.Errorf("R̂ is %g, though three components cannot hold ten groups", r.RHat)
	}
}

func TestNoiseMayLoseEveryComponent(t *testing.T) {
	c := fit(t, planted(10, 10, 0), []int{10}, Options{Components: 2, Sweeps: 2000, Chains: 1, Seed: 1}).Chains[0]
	if c.Mean.W.Rows != 0 || c.Explained[1999] != 0 {
		t.Errorf("%d components explain %g", c.Mean.W.Rows, c.Explained[1999])
	}
}

func TestFitRefusesBadInput(t *testing.T) {
	y, opts := planted(40, 10, 1), Options{Components: 2, Sweeps: 20, Chains: 1}
	for _, views := range [][]int{nil, {39}, {0, 40}} {
		if _, err := Fit(t.Context(), y, views, opts); !errors.Is(err, errViews) {
			t.Errorf("views %v: %v", views, err)
		}
	}
	if _, err := Fit(t.Context(), y, []int{40}, Options{Components: 11, Sweeps: 20, Chains: 1}); err == nil {
		t.Error("more components than samples were accepted")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ended, y, []int{40}, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}
}

func BenchmarkSweep(b *testing.B) {
	d, _ := newData(planted(5000, 500, 100), []int{2000, 3000})
	s := newSampler(d, 100, 1, 0)
	if err := s.startFromNoise(); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := s.sweep(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleFit() {
	y := planted(100, 80, 1) // the first 20 variables share a factor
	r, _ := Fit(context.Background(), y, []int{100}, Options{Components: 1, Sweeps: 200, Chains: 2, Seed: 1})
	members := 0
	for _, inclusion := range r.Chains[0].Inclusion.Row(0) {
		if inclusion > 0.99 {
			members++
		}
	}
	fmt.Println(members, r.RHat < 1.1)
	// Output: 20 true
}
