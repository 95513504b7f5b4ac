package evaluate

import (
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

func published() Options {
	o := DefaultOptions()
	o.AsPublished = true
	return o
}

// ok returns the result of a call that must not fail.
func ok[R any](result R, err error) R {
	if err != nil {
		panic(err)
	}
	return result
}

func numbered(prefix string, n int) (names []string) {
	for i := range n {
		names = append(names, prefix+strconv.Itoa(i))
	}
	return names
}

func TestTable1FollowsFromItsCounts(t *testing.T) {
	genes := numbered("g", 31055)
	cohort := &expr.Cohort{Genes: &expr.Matrix{Genes: genes}}
	for _, row := range []struct {
		shared, size int
		p, exact     float64 // as printed, and from R's phyper
	}{
		{327, 1338, 0, 2.88291586e-18},
		{259, 1340, 7.34e-05, 7.33584266e-05},
		{78, 392, 1.14e-02, 1.13545883e-02},
		{89, 449, 8.07e-03, 8.07443099e-03},
		{88, 370, 1.97e-05, 1.97003852e-05},
		{275, 880, 0, 1.45465955e-32},
		{24, 110, 4.95e-02, 4.94869453e-02},
		{20, 76, 1.05e-02, 1.05222224e-02},
		{252, 1004, 8.88e-16, 9.46199192e-16},
		{48, 182, 1.11e-04, 1.10941325e-04},
	} {
		module := geneset.Set{Genes: genes[4819-row.shared:][:row.size]}
		got := ok(Disease(t.Context(), cohort, []geneset.Set{module}, genes[:4819], published()))[0]
		// The paper subtracts from 1, which leaves nothing below about 1e-15.
		if math.Abs(got.P/row.exact-1) > 1e-7 || math.Abs(got.P-row.p) > 0.005*row.p+1e-15 || !got.Significant {
			t.Errorf("%d of %d: got %g, want %g", row.shared, row.size, got.P, row.exact)
		}
	}
}

func TestTable2HasNoPOfZero(t *testing.T) {
	got := []float64{dist.ChiSquareUpper(49.31, 1) / 2.19e-12, dist.ChiSquareUpper(60.08, 1) / 9.10e-15, dist.ChiSquareUpper(170.37, 1) / 6.143e-39}
	sharedtest.Near(t, "ratios to the paper's p, and to R's for the first row", got, []float64{1, 1, 1}, 0.005)
}

func TestDiseaseEnrichmentMatchesTheAuthors(t *testing.T) {
	modules := slices.Concat(sharedtest.GeneSets(t, "reference/lmsm/modules.gmt"), sharedtest.GeneSets(t, "reference/lmsm/modules_tumour.gmt"))
	list := sharedtest.Table(t, "data/brca-pairs/disease_genes.txt")
	var got, want []float64
	for _, o := range ok(Disease(t.Context(), sharedtest.Cohort(t, "data/brca-pairs"), modules, append(list.Texts(list.Header[0]), list.Header[0]), DefaultOptions())) {
		got = append(got, float64(o.ModuleSize), float64(len(o.Shared)), float64(o.SetSize), 805, o.P)
	}
	for _, row := range sharedtest.Table(t, "reference/lmsm/disease_enrichment.tsv").Rows {
		want = append(want, tsv.Numbers(row[1:6])...)
	}
	sharedtest.Near(t, "counts and p", got, want, 1e-10)
}

func TestValidatedPairsMatchTheAuthors(t *testing.T) {
	modules := slices.Concat(sharedtest.GeneSets(t, "reference/lmsm/modules.gmt"), sharedtest.GeneSets(t, "reference/lmsm/modules_tumour.gmt"))
	var pairs [][2]string
	for line := range strings.Lines(string(ok(os.ReadFile(sharedtest.Path(t, "data/brca-pairs/validated_pairs.csv"))))) {
		a, b, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ",")
		pairs = append(pairs, [2]string{a, b})
	}
	got, want := map[Pair]bool{}, map[Pair]bool{}
	for _, p := range Validated(modules, pairs) {
		got[Pair{p.Module, min(p.A, p.B), max(p.A, p.B)}] = true
	}
	for _, row := range sharedtest.Table(t, "reference/lmsm/validated_hits.tsv").Rows {
		want[Pair{row[0], min(row[1], row[2]), max(row[1], row[2])}] = true
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// nki returns the NKI cohort and its follow-up, in days.
func nki(t *testing.T) (*expr.Matrix, FollowUp) {
	table := sharedtest.Table(t, "data/pam50/nki_survival.tsv")
	var f FollowUp
	for i, time := range table.Numbers("time") {
		if event := table.Texts("event")[i]; event != "" && !math.IsNaN(time) {
			f.Samples, f.Time, f.Event = append(f.Samples, i), append(f.Time, time), append(f.Event, event == "1")
		}
	}
	m := sharedtest.Matrix(t, "data/pam50/nki_expr.tsv.gz")
	return m.PickGenes(slices.DeleteFunc(stats.Indices(len(m.Genes)), func(g int) bool { return slices.ContainsFunc(m.Values.Row(g), math.IsNaN) })), f
}

func TestPublishedSurvivalMatchesTheAuthors(t *testing.T) {
	m, f := nki(t)
	sets := sharedtest.GeneSets(t, "reference/lmsm/nki_sets.gmt")
	rows := ok(Survival(t.Context(), m, sets, f, published()))
	for k := 1; k < 4; k++ {
		want, p := sharedtest.Table(t, "reference/lmsm/logrank.tsv").Where("time", "days").Where("set", sets[k].Name), rows[k]
		for column, got := range map[string]float64{"chisq": p.ChiSquare, "p": p.P, "hr": p.HR, "hr_low95": p.HRLow, "hr_up95": p.HRHigh} {
			sharedtest.Near(t, sets[k].Name+" "+column, []float64{got / want.Numbers(column)[0]}, []float64{1}, 1e-8)
		}
	}
}

func TestRandomProbesAreBiomarkersOnlyAsPublished(t *testing.T) {
	m, observed := nki(t)
	const trials = 100
	for size, want := range map[int]float64{10: 0.485, 50: 1} { // the share that passed in R
		var converged, passed, flagged float64
		for trial := range trials {
			rng := random.Nth(1, trial)
			f := FollowUp{slices.Clone(observed.Samples), observed.Time, observed.Event}
			random.Shuffle(rng, f.Samples)
			set := []geneset.Set{{Genes: random.Choose(rng, slices.Clone(m.Genes), size)}}
			p := ok(Survival(t.Context(), m, set, f, published()))[0]
			converged, passed = converged+count(p.Tested()), passed+count(p.Biomarker)
			flagged += count(ok(Survival(t.Context(), m, set, f, DefaultOptions()))[0].Biomarker)
		}
		if converged < 0.9*trials || math.Abs(passed/converged-want) > 0.15 || flagged > 0.07*trials {
			t.Errorf("%d probes: %g of %g fits pass as published, and %g by default", size, passed, converged, flagged)
		}
	}
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// vdx returns the VDX cohort, its probe sets and its PAM50 calls.
func vdx(t *testing.T) (*expr.Matrix, []geneset.Set, expr.Groups) {
	return sharedtest.Matrix(t, "data/pam50/vdx_expr.tsv.gz"), sharedtest.GeneSets(t, "reference/lmsm/vdx_sets.gmt"),
		expr.Column{Cells: sharedtest.Table(t, "reference/lmsm/svm_folds.tsv").Texts("subtype")}.Groups()
}

func TestSpecificModulesMatchTheAuthors(t *testing.T) {
	m, sets, labels := vdx(t)
	s := ok(Specific(t.Context(), m, sets, labels, published()))
	sharedtest.Near(t, "scores", s.Scores.Values.Data, sharedtest.Matrix(t, "reference/lmsm/subtype_gsva_vdx.tsv").Values.Data, 1e-10)
	tests := sharedtest.Table(t, "reference/lmsm/subtype_tests.tsv")
	for _, c := range s.Contrasts {
		want := tests.Where("set", c.Module).Where("group1", c.A).Where("group2", c.B)
		sharedtest.Near(t, c.Module+" "+c.A+" "+c.B, []float64{c.P / want.Numbers("p_pooled_bh")[0]}, []float64{1}, 1e-7)
	}
	calls := sharedtest.Table(t, "reference/lmsm/subtype_calls.tsv")
	for _, marker := range s.Markers {
		want := marker.Direction != "" && calls.Where("set", marker.Module).Texts(string(marker.Direction))[0] == marker.Subtype
		if marker.Significant != want {
			t.Errorf("got %+v", marker)
		}
	}
	if len(s.Contrasts) != len(tests.Rows) || len(s.Markers) != 5*len(sets) {
		t.Errorf("got %d contrasts and %d markers", len(s.Contrasts), len(s.Markers))
	}
}

func TestDecisionValuesMatchE1071(t *testing.T) {
	m, sets, labels := vdx(t)
	b := binaryRelevance{classes: labels, folds: 10, byFold: true}
	for _, fold := range sharedtest.Table(t, "reference/lmsm/svm_folds.tsv").Numbers("fold") {
		b.foldOf = append(b.foldOf, int(fold)-1)
	}
	metrics, decisions := sharedtest.Table(t, "reference/lmsm/svm_metrics.tsv"), sharedtest.Table(t, "reference/lmsm/svm_decision_values.tsv")
	check := func(p Performance, want *tsv.Table) {
		sharedtest.Near(t, want.Rows[0][0], []float64{p.Accuracy, p.HammingLoss}, tsv.Numbers(want.Rows[0][2:]), 1e-11)
	}
	check(b.measure(b.commonest()), metrics.Where("rule", "majority"))
	for _, set := range sets[:3] {
		rows, _ := expr.NewIndex(m.Genes).Find(set.Genes)
		evidence, _, err := b.crossValidate(t.Context(), m.Values.PickRows(rows))
		if err != nil {
			t.Fatal(err)
		}
		var want [][]float64
		for _, row := range decisions.Where("set", set.Name).Where("tolerance", "0.001").Rows {
			want = append(want, tsv.Numbers(row[4:]))
		}
		sharedtest.Near(t, set.Name, evidence.Data, matrix.FromRows(want).Data, 1e-3) // the solvers' tolerance
		check(b.measure(evidence), metrics.Where("set", set.Name).Where("rule", "sign_or_top"))
	}
}

func TestAccuracyIsNearUtimls(t *testing.T) {
	m, sets, labels := vdx(t)
	for _, o := range []Options{published(), DefaultOptions()} {
		for k, got := range ok(Classify(t.Context(), m, sets[:3], labels, nil, o)).Modules {
			want := sharedtest.Table(t, "reference/lmsm/svm_utiml.tsv").Where("set", sets[k].Name).Where("method", "br")
			t.Log(got.Accuracy, got.HammingLoss, got.Random.Accuracy)
			sharedtest.Near(t, sets[k].Name+" accuracy", []float64{got.Accuracy}, []float64{stats.Mean(want.Numbers("subset_accuracy"))}, 0.04)
			sharedtest.Near(t, sets[k].Name+" loss", []float64{got.HammingLoss}, []float64{stats.Mean(want.Numbers("hamming_loss"))}, 0.015)
		}
	}
}
