package cca

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// referenceBlocks returns the blocks of the reference modules, under names such as "M1 mirna".
func referenceBlocks(t *testing.T) map[string]*expr.Matrix {
	cohort := sharedtest.Cohort(t, "data/brca-pairs")
	binders := sharedtest.Targets(t, "data/brca-pairs/targets.tsv.gz").Binders(cohort.Genes.Genes, cohort.MiRNAs.Genes)
	blocks := map[string]*expr.Matrix{}
	tumours, _ := expr.NewIndex(cohort.Genes.Samples).Find(sharedtest.Table(t, "data/brca-pairs/samples.tsv").Where("tissue", "tumour").Texts("sample"))
	for _, module := range append(sharedtest.GeneSets(t, "reference/lmsm/modules.gmt"), sharedtest.GeneSets(t, "reference/lmsm/modules_tumour.gmt")...) {
		if module.Name == "T1" {
			cohort.Genes, cohort.MiRNAs = cohort.Genes.PickSamples(tumours), cohort.MiRNAs.PickSamples(tumours)
		}
		rows, _ := expr.NewIndex(cohort.Genes.Genes).Find(module.Genes)
		lncRNAs, mRNAs := cohort.ByClass(rows)
		ofLncRNAs, ofMRNAs := slices.Concat(stats.Pick(binders, lncRNAs)...), slices.Concat(stats.Pick(binders, mRNAs)...)
		shared := slices.DeleteFunc(stats.Indices(len(cohort.MiRNAs.Genes)), func(m int) bool {
			return !slices.Contains(ofLncRNAs, int32(m)) || !slices.Contains(ofMRNAs, int32(m))
		})
		blocks[module.Name+" lncrna"], blocks[module.Name+" mrna"] = cohort.Genes.PickGenes(lncRNAs), cohort.Genes.PickGenes(mRNAs)
		blocks[module.Name+" mirna"] = cohort.MiRNAs.PickGenes(shared)
	}
	return blocks
}

func referencePair(blocks map[string]*expr.Matrix, module, pair string) (p Pair, x, z *expr.Matrix) {
	first, second, _ := strings.Cut(pair, "_")
	x, z = blocks[module+" "+first], blocks[module+" "+second]
	return NewPair(NewBlock(x.Values), NewBlock(z.Values)), x, z
}

func nonZero(x []float64) float64 {
	return float64(floats.Count(func(v float64) bool { return v != 0 }, x))
}

func TestFixedPenaltiesMatchPMA(t *testing.T) {
	blocks, table := referenceBlocks(t), sharedtest.Table(t, "reference/lmsm/cca_fixed.tsv")
	for i, row := range table.Rows {
		pair, _, _ := referencePair(blocks, row[0], row[1])
		fit := pair.Fit(table.Numbers("penalty")[i])
		want := []float64{table.Numbers("cor")[i], table.Numbers("nonzero_u")[i], table.Numbers("nonzero_v")[i]}
		sharedtest.Near(t, fmt.Sprint(row[:5]), []float64{fit.Cor, nonZero(fit.U), nonZero(fit.V)}, want, 1e-11)
	}
}

func TestWeightsMatchPMA(t *testing.T) {
	blocks, table := referenceBlocks(t), sharedtest.Table(t, "reference/lmsm/cca_weights.tsv")
	for _, module := range []string{"M3", "M4"} {
		for _, name := range []string{"lncrna_mrna", "mirna_mrna", "mirna_lncrna"} {
			pair, x, z := referencePair(blocks, module, name)
			fit, rows := pair.Fit(0.5), table.Where("module", module).Where("pair", name)
			for side, got := range map[string]struct {
				block   *expr.Matrix
				weights []float64
			}{"u": {x, fit.U}, "v": {z, fit.V}} {
				at, _ := expr.NewIndex(got.block.Genes).Find(rows.Where("side", side).Texts("feature"))
				sharedtest.Near(t, module+name+side, stats.Pick(got.weights, at), rows.Where("side", side).Numbers("weight"), 1e-10)
			}
		}
	}
}

func TestTuningMatchesPMA(t *testing.T) {
	pair, _, _ := referencePair(referenceBlocks(t), "M4", "mirna_mrna")
	table := sharedtest.Table(t, "reference/lmsm/cca_permutations.tsv")
	orders := make([][]int, len(table.Header))
	for k, column := range table.Header {
		for _, sample := range table.Numbers(column) {
			orders[k] = append(orders[k], int(sample)-1)
		}
	}
	_, tried, err := pair.Tune(t.Context(), orders)
	if err != nil {
		t.Fatal(err)
	}
	want := sharedtest.Matrix(t, "reference/lmsm/cca_permute_fixed.tsv")
	for k, c := range tried {
		sharedtest.Near(t, "penalty "+want.Genes[k], append([]float64{c.Cor, c.Z}, c.Shuffled...), want.Values.Row(k), 1e-10)
	}
}

func noise(name string, rows, cols int) matrix.Dense {
	return matrix.Wrap(rows, cols, random.Normal(random.New(1, name), make([]float64, rows*cols)))
}

func TestShrinkMeetsItsLimit(t *testing.T) {
	b := batch{sample: make([]float64, 1e6), room: make([]float64, 300)} // so many samples that the search is fine
	rng := random.New(1, "shrink")
	for range 500 {
		a, penalty := random.Normal(rng, make([]float64, 2+rng.IntN(200))), 0.05+0.95*rng.Float64()
		want := min(max(1, penalty*math.Sqrt(float64(len(a)))), floats.Norm(a, 1)/floats.Norm(a, 2))
		b.shrink(a, penalty)
		sharedtest.Near(t, "norms", []float64{floats.Norm(a, 1), floats.Norm(a, 2)}, []float64{want, 1}, 1e-9)
	}
	twins := []float64{3, -3, 3, 1}
	b.shrink(twins, 0.6)
	third := math.Sqrt(1. / 3)
	sharedtest.Near(t, "equal weights", twins, []float64{third, -third, third, 0}, 1e-9)
}

func TestWeightsFindThePlantedFeatures(t *testing.T) {
	x, z, factor := noise("x", 30, 200), noise("z", 40, 200), noise("factor", 1, 200)
	for i := range 5 {
		matrix.Axpy(2, factor.Data, x.Row(i))
		matrix.Axpy(-2, factor.Data, z.Row(i))
	}
	fit := NewPair(NewBlock(x), NewBlock(z)).Fit(0.34)
	if fit.Cor < 0.9 || nonZero(fit.U[5:])+nonZero(fit.V[5:]) > 0 || floats.Max(fit.U[:5]) >= 0 {
		t.Errorf("got %+v", fit)
	}
}

func TestAShuffledFitIsTheFitOfShuffledData(t *testing.T) {
	x, z := noise("x", 9, 50), noise("z", 14, 50)
	pair := NewPair(NewBlock(x), NewBlock(z))
	var orders [][]int
	var want []float64
	for k := range 20 {
		orders = append(orders, random.Nth(1, k).Perm(50))
		want = append(want, Pair{pair.X, NewBlock(z.PickCols(orders[k])), pair.Start}.Fit(0.6).Cor)
	}
	sharedtest.Near(t, "correlations", pair.Shuffled(0.6, orders), want, 1e-12)
}

func TestTuningPrefersASparseFitOfASparseSignal(t *testing.T) {
	x, z, factor := noise("x", 100, 60), noise("z", 100, 60), noise("factor", 1, 60)
	for i := range 6 {
		matrix.Axpy(2, factor.Data, x.Row(i))
		matrix.Axpy(2, factor.Data, z.Row(i))
	}
	var orders [][]int
	for k := range 2*ordersAtATime + 1 {
		orders = append(orders, random.Nth(1, k).Perm(60))
	}
	penalty, tried, err := NewPair(NewBlock(x), NewBlock(z)).Tune(t.Context(), orders)
	if err != nil || penalty > 0.35 {
		t.Fatalf("picked %v: %v", penalty, err)
	}
	for _, c := range tried {
		var null []float64
		for _, r := range c.Shuffled {
			null = append(null, math.Atanh(r))
		}
		mean, sd := stats.MeanSD(null)
		sharedtest.Near(t, "orders and Z", []float64{float64(len(null)), c.Z}, []float64{float64(len(orders)), (math.Atanh(c.Cor) - mean) / (sd + 0.05)}, 1e-12)
	}
}

func BenchmarkTune(b *testing.B) {
	x, z := noise("x", 300, 500), noise("z", 400, 500)
	orders := make([][]int, 100)
	for k := range orders {
		orders[k] = random.Nth(1, k).Perm(500)
	}
	for b.Loop() {
		if _, _, err := NewPair(NewBlock(x), NewBlock(z)).Tune(b.Context(), orders); err != nil {
			b.Fatal(err)
		}
	}
}
