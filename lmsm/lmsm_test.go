package lmsm

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

func ExampleFind() {
	study, _ := simulate.New(context.Background(), simulate.DefaultOptions())
	candidates := []geneset.Set{
		{Name: "sponge", Genes: study.Truth.Modules[0].Genes()},
		{Name: "decoy", Genes: study.Truth.Decoys[0].Genes()},
	}
	found, err := Find(context.Background(), study.Cohort, study.Targets, candidates, DefaultOptions())
	if err != nil {
		panic(err)
	}
	for _, m := range found.Modules {
		fmt.Println(m.Name, m.CC > 0.8, m.Sponge)
	}
	// Output:
	// sponge true true
	// decoy true false
}

func find(tb testing.TB, cohort *expr.Cohort, targets target.Table, candidates []geneset.Set, change func(*Options)) *Result {
	tb.Helper()
	o := DefaultOptions()
	change(&o)
	found, err := Find(tb.Context(), cohort, targets, candidates, o)
	if err != nil {
		tb.Fatal(err)
	}
	return found
}

func findInBreast(t *testing.T, change func(*Options)) *Result {
	return find(t, sharedtest.Cohort(t, "data/brca-pairs"), sharedtest.Targets(t, "data/brca-pairs/targets.tsv.gz"),
		sharedtest.GeneSets(t, "reference/lmsm/modules.gmt"), change)
}

func TestSharingMatchesR(t *testing.T) {
	table := sharedtest.Table(t, "reference/lmsm/sharing.tsv")
	for _, m := range findInBreast(t, func(o *Options) { o.Shuffles = 1 }).Modules {
		want := table.Where("module", m.Name)
		got := []float64{float64(len(m.LncRNAs)), float64(len(m.MRNAs)), float64(len(m.MiRNAs)), m.PSharing / want.Numbers("p")[0]}
		sharedtest.Near(t, m.Name, got, []float64{want.Numbers("lncrnas")[0], want.Numbers("mrnas")[0], want.Numbers("shared")[0], 1}, 1e-10)
	}
}

func TestAsPublishedIsWithinTheSpreadOfRsSeeds(t *testing.T) {
	table := sharedtest.Table(t, "reference/lmsm/lmsm_seeds.tsv")
	for _, m := range findInBreast(t, func(o *Options) { o.AsPublished = true }).Modules {
		seeds := table.Where("module", m.Name)
		for column, got := range map[string]float64{"cc": m.CC, "scc": m.SCC()} {
			low, high := slices.Min(seeds.Numbers(column)), slices.Max(seeds.Numbers(column))
			if margin := high - low + 1e-9; !(got >= low-margin && got <= high+margin) {
				t.Errorf("%s: %s is %.4f, and R's is from %.4f to %.4f", m.Name, column, got, low, high)
			}
		}
		if always := !slices.Contains(seeds.Texts("passes"), "0"); always && (!m.Sponge || !(m.PAdj < 0.001)) {
			t.Errorf("%s always passes in R, and here missed %v with p_adj %g", m.Name, m.Missed, m.PAdj)
		}
	}
}

func planted(tb testing.TB, change func(*simulate.Options)) (*simulate.Study, []geneset.Set) {
	o := simulate.DefaultOptions()
	change(&o)
	study, err := simulate.New(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	var sets []geneset.Set
	for _, m := range slices.Concat(study.Truth.Modules, study.Truth.Decoys) {
		sets = append(sets, geneset.Set{Name: m.Name, Genes: m.Genes()})
	}
	return study, sets
}

func TestEachMeasureTellsSpongesFromDecoys(t *testing.T) {
	study, sets := planted(t, func(o *simulate.Options) { o.Samples, o.Modules, o.Decoys, o.Candidates = 120, 2, 2, 0 })
	for _, measure := range []Measure{Canonical, Distance, RV} {
		for k, m := range find(t, study.Cohort, study.Targets, sets, func(o *Options) { o.Measure = measure }).Modules {
			if sponge := k < 2; m.Sponge != sponge || sponge && !m.Direction.SpongeLike() {
				t.Errorf("%s by %s: missed %v, with %+v and directions %+v", m.Name, measure, m.Missed, m.Correlations, m.Direction)
			}
		}
	}
}

func TestStandardErrorOfSCCIsThatOfTheJackknife(t *testing.T) {
	const n = 400
	rng := random.New(1, "jackknife")
	rows := matrix.Wrap(3, n, random.Normal(rng, make([]float64, 3*n)))
	matrix.Axpy(-0.3, rows.Row(2), rows.Row(0))
	matrix.Axpy(1, rows.Row(0), rows.Row(1))
	correlate := func(m matrix.Dense) (Correlations, influences) {
		x, y, z := m.Row(0), m.Row(1), m.Row(2)
		c := Correlations{corr.Pearson(x, y), corr.Pearson(z, x), corr.Pearson(z, y)}
		return c, influences{influenceOn(c.CC, x, y), influenceOn(c.MiRNALncRNA, z, x), influenceOn(c.MiRNAMRNA, z, y)}
	}
	gap := func(c Correlations) float64 { return math.Atanh(c.CC) - math.Atanh(c.PCC()) }
	var without []float64
	for i := range n {
		c, _ := correlate(rows.PickCols(slices.Delete(stats.Indices(n), i, i+1)))
		without = append(without, gap(c))
	}
	c, of := correlate(rows)
	_, sd := stats.MeanSD(without)
	want := dist.TUpper(gap(c)/(sd*math.Sqrt(n)), n-4)
	for _, measure := range []Measure{Canonical, Distance} { // the second leans on the variance for normal data
		sharedtest.Near(t, "ratio of log p", []float64{math.Log(c.pAboveZero(measure, of, 0)) / math.Log(want)}, []float64{1}, 0.05)
	}
	total := matrix.Combine([]float64{1, -2, 3}, matrix.FromRows(of[:]))
	sharedtest.Near(t, "ratio of variances", []float64{c.normalVariance(Distance, [3]float64{1, -2, 3}) / (n * matrix.Dot(total, total))}, []float64{1}, 0.2)
}

func TestPredictionsPutThePlantedMiRNAsFirst(t *testing.T) {
	study, sets := planted(t, func(*simulate.Options) {})
	found, truth := find(t, study.Cohort, study.Targets, sets[:1], func(*Options) {}), study.Truth.Modules[0]
	m := &found.Modules[0]
	if !(m.PSharingRandom < 0.05) {
		t.Errorf("random modules share as many miRNAs, with p %g", m.PSharingRandom)
	}
	list := found.Shortlist(m, 5)
	if len(list) != 5 || slices.ContainsFunc(list, func(t Triplet) bool { return !slices.Contains(truth.MiRNAs, t.MiRNA) }) {
		t.Errorf("the shortlist is %v, and the miRNAs are %v", list, truth.MiRNAs)
	}
	if _, targets := found.Targets(m, 1e6); !slices.Contains(truth.MiRNAs, targets[0].From) || targets[0].Support != 1 || targets[0].Cor > -0.5 {
		t.Errorf("the best target is %+v", targets[0])
	}
	all, few := found.SpongePairs(m, 1e6), found.SpongePairs(m, 30)
	if len(all) != len(truth.LncRNAs)*len(truth.MRNAs) || len(few) > 30 || few[0] != all[0] || all[0].Support < len(truth.MiRNAs) {
		t.Errorf("%d pairs begin with %+v, and %d with %+v", len(all), all[0], len(few), few[0])
	}
	if spread := found.Spread(); len(spread) != len(m.MiRNAs) {
		t.Errorf("the spread lists %d of %d miRNAs", len(spread), len(m.MiRNAs))
	}
}

func TestModulesThatCannotBeTestedSayWhy(t *testing.T) {
	study, sets := planted(t, func(o *simulate.Options) { o.Samples = 20 })
	found := find(t, study.Cohort, nil, []geneset.Set{sets[0], {Name: "unmeasured", Genes: []string{"X"}}}, func(*Options) {})
	for k, want := range []string{"under 3 shared miRNAs", "under 2 lncRNAs or mRNAs"} {
		if m := found.Modules[k]; m.Sponge || !math.IsNaN(m.SCC()) || !math.IsNaN(m.PAdj) || !slices.Equal(m.Missed, []string{want}) {
			t.Errorf("got %+v", m)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	study, sets := planted(t, func(o *simulate.Options) { o.Samples = 40 })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := find(t, study.Cohort, study.Targets, sets[4:7], func(*Options) {})
	runtime.GOMAXPROCS(5)
	if five := find(t, study.Cohort, study.Targets, sets[4:7], func(*Options) {}); !reflect.DeepEqual(one.Modules, five.Modules) {
		t.Error("1 and 5 threads differ")
	}
}

// confounded returns unrelated modules whose genes and miRNAs all follow a tissue,
// vary more in one tissue, and follow some numeric covariates, with all that regressed out.
func confounded(t *testing.T, samples, numeric int) (*expr.Cohort, target.Table, []geneset.Set) {
	study, sets := planted(t, func(o *simulate.Options) {
		o.Samples, o.Modules, o.Decoys, o.ModuleSize, o.Strength, o.MiRNAs, o.Candidates = samples, 0, 60, 15, 0, 240, 0
	})
	cohort, rng := study.Cohort, random.New(1, "confounded")
	tissue := expr.Column{Name: "tissue"}
	for j := range samples {
		tissue.Cells = append(tissue.Cells, []string{"tumour", "normal", "normal"}[j%3])
	}
	cohort.Covariates = []expr.Column{tissue}
	for k := range numeric {
		c := expr.Column{Name: strconv.Itoa(k)}
		for range samples {
			c.Cells = append(c.Cells, fmt.Sprint(rng.NormFloat64()))
		}
		cohort.Covariates = append(cohort.Covariates, c)
	}
	design := expr.NewDesign(cohort.Covariates)
	for _, m := range []**expr.Matrix{&cohort.Genes, &cohort.MiRNAs} {
		for i := range (*m).Genes {
			row := (*m).Values.Row(i)
			for j := 0; j < samples; j += 3 {
				row[j] *= 3
			}
			for _, effect := range design {
				matrix.Axpy(5, effect, row)
			}
		}
		var err error
		if *m, err = (*m).Adjust(t.Context(), design); err != nil {
			t.Fatal(err)
		}
	}
	return cohort, study.Targets, sets
}

func TestNoiseIsNotSignificantAfterCovariates(t *testing.T) {
	for _, size := range [][2]int{{21, 0}, {60, 12}} {
		cohort, targets, sets := confounded(t, size[0], size[1])
		small := 0
		for _, m := range find(t, cohort, targets, sets, func(o *Options) { o.Shuffles = 96 }).Modules {
			if !(m.P > 0.1) {
				small++
			}
		}
		if small > 13 { // 6 are expected, and more than 13 come once in 500 times
			t.Errorf("%d samples and %d covariates: %d of %d modules have p <= 0.1", size[0], size[1]+1, small, len(sets))
		}
	}
}
