package coexpr

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

func runWGCNA(tb testing.TB, genes *expr.Matrix, change func(*WGCNAOptions)) *WGCNAResult {
	tb.Helper()
	o := DefaultWGCNAOptions()
	if change != nil {
		change(&o)
	}
	r, err := WGCNA(tb.Context(), genes, o)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// breast returns the reference cohort: all of it, or for the suffix "_tumour" its tumours.
func breast(t *testing.T, suffix string) *expr.Matrix {
	genes := sharedtest.Cohort(t, "data/brca-pairs").Genes
	if suffix == "" {
		return genes
	}
	tumours, _ := expr.NewIndex(genes.Samples).Find(sharedtest.Table(t, "data/brca-pairs/samples.tsv").Where("tissue", "tumour").Texts("sample"))
	return genes.PickSamples(tumours)
}

func TestSoftThresholdMatchesR(t *testing.T) {
	for suffix, power := range map[string]int{"": 12, "_tumour": 3} {
		r := runWGCNA(t, breast(t, suffix), nil)
		if r.Power != power {
			t.Errorf("picked power %d, want %d", r.Power, power)
		}
		want := sharedtest.Matrix(t, "reference/lmsm/wgcna_soft_threshold"+suffix+".tsv")
		for i, f := range r.Fits {
			got := []float64{f.R2, f.Slope, f.TruncatedR2, f.MeanK, f.MedianK, f.MaxK}
			sharedtest.Near(t, "power "+want.Genes[i], got, want.Values.Row(i), 1e-9)
		}
	}
}

func overlapOf[T matrix.Float](t *testing.T, values matrix.Dense, power int, signed bool) *matrix.Triangle[T] {
	net := newNetwork[T](corr.Unit(values), signed)
	k, err := net.connectivity(t.Context(), []int{power})
	if err != nil {
		t.Fatal(err)
	}
	overlap, err := net.overlap(t.Context(), power, k.Row(0))
	if err != nil {
		t.Fatal(err)
	}
	return overlap
}

func TestOverlapMatchesR(t *testing.T) {
	genes, want := breast(t, ""), sharedtest.Table(t, "reference/lmsm/wgcna_tom_sample.tsv")
	double, single := overlapOf[float64](t, genes.Values, 12, false), overlapOf[float32](t, genes.Values, 12, false)
	index := expr.NewIndex(genes.Genes)
	for k, tom := range want.Numbers("tom") {
		i, j := index[want.Rows[k][0]], index[want.Rows[k][1]]
		if got := double.At(i, j); math.Abs(got/tom-1) > 1e-9 {
			t.Fatalf("%v: got %g", want.Rows[k], got)
		}
		if got := float64(single.At(i, j)); math.Abs(got-tom) > 2e-5*tom+1e-18 { // the kernel's floor
			t.Fatalf("%v: got %g in single precision", want.Rows[k], got)
		}
	}
}

func TestTreeMatchesR(t *testing.T) {
	tree, want := runWGCNA(t, breast(t, ""), nil).Tree, sharedtest.Matrix(t, "reference/lmsm/wgcna_dendrogram.tsv")
	inR := func(node int) float64 {
		if node < tree.Leaves() {
			return float64(-node - 1)
		}
		return float64(node - len(tree))
	}
	for k, merge := range tree {
		sharedtest.Near(t, fmt.Sprint("merge ", k), []float64{inR(merge.Left), inR(merge.Right), merge.Height}, want.Values.Row(k), 1e-11)
	}
}

func TestLabelsMatchR(t *testing.T) {
	settings := map[string]WGCNAOptions{
		"tree":              {Cut: TreeCut, MinSize: 20},
		"tree_deep":         {Cut: TreeCut, MinSize: 20, DeepSplit: 1},
		"tree_min10":        {Cut: TreeCut, MinSize: 10},
		"hybrid":            {Cut: HybridCut, MinSize: 20, DeepSplit: -1},
		"hybrid_deep2":      {Cut: HybridCut, MinSize: 20, DeepSplit: 2},
		"hybrid_deep4":      {Cut: HybridCut, MinSize: 20, DeepSplit: 4},
		"tree_merged_0.2":   {Cut: TreeCut, MinSize: 20, MergeHeight: 0.2},
		"tree_merged_0.1":   {Cut: TreeCut, MinSize: 20, MergeHeight: 0.1},
		"hybrid_merged_0.2": {Cut: HybridCut, MinSize: 20, DeepSplit: 1, MergeHeight: 0.2},
	}
	for _, suffix := range []string{"", "_tumour"} {
		genes, table := breast(t, suffix), sharedtest.Table(t, "reference/lmsm/wgcna_labels"+suffix+".tsv")
		for column, setting := range settings {
			want := table.Texts(column)
			if want == nil && suffix != "" {
				continue
			}
			got := strings.Fields(strings.Trim(fmt.Sprint(runWGCNA(t, genes, func(o *WGCNAOptions) { *o = setting }).Labels), "[]"))
			if !slices.Equal(got, want) && (setting.MergeHeight == 0 || !slices.Equal(partition(got), partition(want))) {
				t.Errorf("%s%s: got %v, want %v", column, suffix, got, want)
			}
		}
	}
}

// partition names each label by its first item.
func partition(labels []string) (firsts []int) {
	for _, label := range labels {
		firsts = append(firsts, slices.Index(labels, label))
	}
	return firsts
}

func TestEigengenesMatchR(t *testing.T) {
	r := runWGCNA(t, breast(t, ""), nil)
	sharedtest.Near(t, "eigengenes", r.Eigengenes.Values.Data, sharedtest.Matrix(t, "reference/lmsm/wgcna_eigengenes.tsv").Values.T().Data, 1e-10)
	sharedtest.Near(t, "variance", r.Explained, sharedtest.Matrix(t, "reference/lmsm/wgcna_eigengene_variance.tsv").Values.Data, 1e-10)
}

func simulatedStudy(tb testing.TB, change func(*simulate.Options)) *simulate.Study {
	tb.Helper()
	o := simulate.DefaultOptions()
	change(&o)
	study, err := simulate.New(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	return study
}

func TestSignedOverlapFollowsItsFormulaAcrossSlabs(t *testing.T) {
	values := simulatedStudy(t, func(o *simulate.Options) { o.Samples, o.MRNAs = 12, slabWidth }).Cohort.Genes.Values
	overlap := overlapOf[float64](t, values, 5, true)
	adjacency := func(i int) (a []float64, k float64) {
		a = make([]float64, values.Rows)
		for u := range a {
			if u != i {
				a[u] = math.Pow((1+corr.Pearson(values.Row(i), values.Row(u)))/2, 5)
				k += a[u]
			}
		}
		return a, k
	}
	for _, pair := range [][2]int{{0, 1}, {2, values.Rows - 1}, {slabWidth - 1, slabWidth}} {
		a, ka := adjacency(pair[0])
		b, kb := adjacency(pair[1])
		want := (matrix.Dot(a, b) + a[pair[1]]) / (min(ka, kb) + 1 - a[pair[1]])
		sharedtest.Near(t, fmt.Sprint(pair), []float64{overlap.At(pair[0], pair[1])}, []float64{want}, 1e-12)
	}
}

func TestEachCutFindsPlantedModules(t *testing.T) {
	study := simulatedStudy(t, func(*simulate.Options) {})
	index := expr.NewIndex(study.Cohort.Genes.Genes)
	for name, change := range map[string]func(*WGCNAOptions){
		"tree":   nil,
		"signed": func(o *WGCNAOptions) { o.Signed, o.Power = true, 12 },
		"hybrid": func(o *WGCNAOptions) { o.Cut, o.MergeHeight = HybridCut, 0.2 },
	} {
		r := runWGCNA(t, study.Cohort.Genes, change)
		for _, planted := range slices.Concat(study.Truth.Modules, study.Truth.Decoys) {
			rows, _ := index.Find(planted.Genes())
			labels := stats.Pick(r.Labels, rows)
			if labels[0] == 0 || slices.Min(labels) != slices.Max(labels) || len(r.Modules[labels[0]-1].Genes) != len(rows) {
				t.Errorf("%s at power %d: %s has the labels %v", name, r.Power, planted.Name, labels)
			} else if along := corr.Pearson(r.Eigengenes.Values.Row(labels[0]-1), study.Cohort.Genes.Values.Row(rows[0])); along < 0.5 {
				t.Errorf("%s: the eigengene of %s correlates %.2f with its first gene", name, planted.Name, along)
			}
		}
	}
}

func TestAJobThatCannotFitIsRefused(t *testing.T) {
	genes := simulatedStudy(t, func(o *simulate.Options) { o.Samples, o.MRNAs = 4, 30000 }).Cohort.Genes
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1e9))
	if _, err := WGCNA(t.Context(), genes, DefaultWGCNAOptions()); err == nil || !strings.Contains(err.Error(), "needs about 2.2 GB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWGCNA(b *testing.B) {
	for _, genes := range []int{10000, 31055} {
		b.Run(fmt.Sprint(genes), func(b *testing.B) {
			study := simulatedStudy(b, func(o *simulate.Options) {
				o.Samples, o.LncRNAs, o.MRNAs, o.MiRNAs = 500, genes*2/5, genes-genes*2/5, 674
				o.Modules, o.Decoys, o.ModuleSize = 17, 17, genes/60
			})
			for b.Loop() {
				runWGCNA(b, study.Cohort.Genes, nil)
			}
		})
	}
}
