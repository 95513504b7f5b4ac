package lncpath

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

const plantedGenes = 60

// simulated returns expression in which the first genes form groups of four that
// move together, the last of each against the others. Some later genes are too
// low or too flat.
func simulated(seed uint64, genes, samples int) *expr.Matrix {
	rng := random.New(seed, "dataset")
	m := &expr.Matrix{Samples: make([]string, samples), Values: matrix.New(genes, samples)}
	factor := make([]float64, samples)
	for i := range genes {
		if i%4 == 0 {
			random.Normal(rng, factor)
		}
		level, loading, noise := 7.0, 0.0, 0.5
		switch {
		case i < plantedGenes:
			loading, noise = []float64{1, 1, 1, -1}[i%4], 0.3
		case i < 2*plantedGenes:
			loading = 0.4 // about the limit of significance
		case i%7 == 0:
			level, noise = 0.6, 0.1
		}
		for j := range samples {
			m.Values.Set(i, j, level+loading*factor[j]+noise*rng.NormFloat64())
		}
		m.Genes = append(m.Genes, fmt.Sprintf("G%05d", i))
	}
	return m
}

// plainCoexpression follows the paper step by step, and returns each pair's correlation.
func plainCoexpression(m *expr.Matrix, datasets int, o NetworkOptions) map[[2]string]float64 {
	fpkm, values := m.Values.Clone(), m.Values
	for i, v := range fpkm.Data {
		fpkm.Data[i] = math.Pow(2, v) - 1
	}
	if o.AsPublished {
		values = fpkm
	}
	variances := make([]float64, len(m.Genes))
	for i := range variances {
		_, variances[i] = stats.MeanVariance(values.Row(i))
	}
	var kept []int
	for i, rank := range stats.Ranks(variances) {
		if rank > (1-o.TopVariance)*float64(len(variances)) && stats.Mean(fpkm.Row(i)) > o.MinFPKM {
			kept = append(kept, i)
		}
	}
	others := len(kept) - 1
	partners := int(math.Ceil(o.TopPartners * float64(others)))
	r, p := matrix.New(len(kept), others), matrix.New(len(kept), others)
	for a, i := range kept {
		for k, j := range slices.Delete(slices.Clone(kept), a, a+1) {
			r.Set(a, k, corr.Pearson(values.Row(i), values.Row(j)))
			p.Set(a, k, math.Atanh(r.At(a, k)))
		}
		stats.Standardise(p.Row(a))
		for k, z := range p.Row(a) {
			p.Set(a, k, float64(others)*2*dist.NormalUpper(math.Abs(z)))
		}
	}
	if datasets < 3 {
		partners = max(partners, 5)
	}
	pairs, unit := map[[2]string]float64{}, matrix.Convert[float32](corr.Unit(values))
	var top [][2]string
	var ofZero []float64
	for a, i := range kept {
		order, rest := stats.Order(r.Row(a)), slices.Delete(slices.Clone(kept), a, a+1)
		for _, k := range slices.Concat(order[:partners], order[others-partners:]) {
			pair := [2]string{m.Genes[min(i, rest[k])], m.Genes[max(i, rest[k])]}
			if _, seen := pairs[pair]; !seen && (datasets < 3 || p.At(a, k) < o.MaxPAdj) {
				pairs[pair] = r.At(a, k)
				top, ofZero = append(top, pair), append(ofZero, correlationP(r.At(a, k), unit.Row(i), unit.Row(rest[k]), len(m.Samples)))
			}
		}
	}
	for k, adjusted := range stats.BHAmong(ofZero, len(kept)*others/2) {
		if datasets < 3 && adjusted >= o.MaxPAdj {
			delete(pairs, top[k])
		}
	}
	return pairs
}

func mustCorrelate(tb testing.TB, m *expr.Matrix, datasets int, o NetworkOptions) *graph.Graph {
	tb.Helper()
	g, err := Coexpression(tb.Context(), Dataset{Measured: m}, datasets, o)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func mustIntegrate(t *testing.T, networks []*graph.Graph, interactions [][2]string) *Evidence {
	t.Helper()
	e, err := Integrate(t.Context(), networks, interactions)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestCoexpressionMatchesAPlainVersion(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for seed, c := range []struct {
		datasets int
		set      func(*NetworkOptions)
	}{
		{3, func(*NetworkOptions) {}},
		{3, func(o *NetworkOptions) { o.TopPartners, o.TopVariance = 0.01, 1 }},
		{3, func(o *NetworkOptions) { o.AsPublished = true }},
		{1, func(*NetworkOptions) {}},
		{2, func(o *NetworkOptions) { o.MaxPAdj = 0.9 }},
	} {
		m, o := simulated(uint64(seed), 404, 50), DefaultNetworkOptions()
		c.set(&o)
		g, want := mustCorrelate(t, m, c.datasets, o), plainCoexpression(m, c.datasets, o)
		if g.Size() != len(want) || len(want) < 20 {
			t.Errorf("case %d: got %d pairs, want %d", seed, g.Size(), len(want))
		}
		for e := range g.Edges() {
			pair := [2]string{g.Names[e.A], g.Names[e.B]}
			sharedtest.Near(t, fmt.Sprint(seed, pair), []float64{e.Weight}, []float64{want[pair]}, 1e-6)
		}
	}
}

func TestMeasuredLevelsChooseGenesAndAdjustedOnesCorrelate(t *testing.T) {
	m := func(rows ...[]float64) *expr.Matrix {
		return &expr.Matrix{Genes: []string{"a", "b", "c", "low"}, Samples: make([]string, 6), Values: matrix.Wrap(4, 6, slices.Concat(rows...))}
	}
	rising, wavy, near := []float64{1, 2, 3, 4, 5, 6}, []float64{5, 1, 4, 2, 6, 1}, []float64{0.5, 0.5, 0.6, 0.6, 0.5, 0.5}
	o := DefaultNetworkOptions()
	o.TopVariance, o.MaxPAdj = 1, 0.05 // six samples cannot give much less
	// A negative value shows that 1 was not added before the logarithm, and then the last gene is at about 1.5.
	for first, genes := range map[float64]int{1: 3, -1: 4} {
		d := Dataset{m(append([]float64{first}, rising[1:]...), rising, wavy, near), m(rising, wavy, wavy, near)}
		g, err := Coexpression(t.Context(), d, 1, o)
		if err != nil || g.Nodes() != genes || g.Size() != 1 || !slices.Equal(g.Neighbours(1), []int32{2}) {
			t.Errorf("with a first value of %g: got %+v: %v", first, g, err)
		}
	}
}

func TestExtremesAreThoseOfASort(t *testing.T) {
	values := random.Normal(random.New(1), make([]float64, 1000))
	r, order := matrix.Convert[float32](matrix.Wrap(1, 1000, values)).Data, stats.Order(values)
	got := stats.Pick(values, extremes(r, -0.1, 0.1, 7))
	slices.Sort(got)
	sharedtest.Near(t, "extremes", got, stats.Pick(values, slices.Concat(order[:7], order[993:])), 0)
}

func TestNetworkHasThePlantedEdgesAndNoOthers(t *testing.T) {
	o := DefaultNetworkOptions()
	var networks []*graph.Graph
	for seed := range uint64(5) {
		networks = append(networks, mustCorrelate(t, simulated(seed, 4000, 30), 5, o))
	}
	e := mustIntegrate(t, networks, nil)
	strong := 0
	for _, l := range e.Edges(o.Support(5)) {
		var a, b int
		_, _ = fmt.Sscanf(e.Genes[l.A]+" "+e.Genes[l.B], "G%d G%d", &a, &b)
		if b >= 2*plantedGenes || a/4 != b/4 || b < plantedGenes && (l.Sign() < 0) != (b%4 == 3) {
			t.Errorf("false edge %d-%d: %+v", a, b, l)
		} else if b < plantedGenes {
			strong++
		}
	}
	if want := plantedGenes / 4 * 6; strong != want {
		t.Errorf("found %d of %d planted edges", strong, want)
	}
}

func TestOnlyDataSetsThatAgreeOnTheSignSupportAnEdge(t *testing.T) {
	var networks []*graph.Graph
	for _, signs := range [][3]float64{{1, -1, 1}, {1, -1, -1}, {1, -1, 1}} {
		var b graph.Builder
		b.Add("a", "b", signs[0])
		b.Add("c", "a", signs[1])
		b.Add("b", "c", signs[2])
		networks = append(networks, b.Graph())
	}
	e := mustIntegrate(t, networks, [][2]string{{"b", "a"}, {"a", "b"}, {"c", "d"}, {"d", "d"}})
	if got, want := e.Edges(3), []Link{{0, 1, 3, 0, true}, {0, 2, 0, 3, false}, {2, 3, 0, 0, true}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShapeFitsAnExactPowerLaw(t *testing.T) {
	var pairs [][2]string
	stars := map[int]int{2: 16, 4: 4, 8: 1} // whose 56 leaves need 4 more pairs to make 64
	for _, degree := range slices.Sorted(maps.Keys(stars)) {
		for i := range stars[degree] * degree {
			pairs = append(pairs, [2]string{fmt.Sprint("hub", degree, "-", i/degree), fmt.Sprint("leaf", len(pairs))})
		}
	}
	for i := range 4 {
		pairs = append(pairs, [2]string{fmt.Sprint("a", i), fmt.Sprint("b", i)})
	}
	e := mustIntegrate(t, nil, pairs)
	s := e.Shape(e.Links)
	sharedtest.Near(t, "fit", []float64{float64(s.Nodes), s.Gamma, s.R2}, []float64{85, 2, 1}, 1e-12)
}

func TestCoexpressionRefusesTooFewSamples(t *testing.T) {
	if _, err := Coexpression(t.Context(), Dataset{Measured: simulated(1, 100, 5)}, 3, DefaultNetworkOptions()); err == nil {
		t.Error("no error")
	}
}

// BenchmarkCoexpression times one data set of the paper's 28, and a lone cohort.
func BenchmarkCoexpression(b *testing.B) {
	for _, c := range []struct{ datasets, samples int }{{28, 30}, {1, 500}} {
		b.Run(fmt.Sprintf("30000x%d of %d", c.samples, c.datasets), func(b *testing.B) {
			m := simulated(1, 30_000, c.samples)
			for b.Loop() {
				mustCorrelate(b, m, c.datasets, DefaultNetworkOptions())
			}
		})
	}
}
