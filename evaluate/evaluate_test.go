package evaluate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

// planted is a simulated study, with its sponge modules followed by its decoys.
type planted struct {
	*simulate.Study
	modules  []geneset.Set
	labels   expr.Groups
	followUp FollowUp
}

func plant(o simulate.Options) planted {
	p := planted{Study: ok(simulate.New(context.Background(), o))}
	for _, module := range slices.Concat(p.Truth.Modules, p.Truth.Decoys) {
		p.modules = append(p.modules, geneset.Set{Name: module.Name, Genes: module.Genes()})
	}
	traits := p.Cohort.Samples
	p.labels = ok(traits.Column("subtype")).Groups()
	p.followUp = FollowUp{Samples: stats.Indices(o.Samples), Time: tsv.Numbers(ok(traits.Column("time")).Cells)}
	for _, event := range ok(traits.Column("event")).Cells {
		p.followUp.Event = append(p.followUp.Event, event == "1")
	}
	return p
}

func small() planted {
	o := simulate.DefaultOptions()
	o.Samples, o.LncRNAs, o.MRNAs, o.Modules, o.Decoys, o.Subtypes = 150, 100, 300, 2, 2, 2
	return plant(o)
}

func TestPlantedTruthIsFoundAndDecoysAreNot(t *testing.T) {
	p, o := small(), DefaultOptions()
	prognoses := ok(Survival(t.Context(), p.Cohort.Genes, p.modules, p.followUp, o))
	if first := prognoses[0]; !first.Biomarker || first.HRLow < 1 || first.Concordance < 0.65 || first.HighCurve[0].AtRisk != 75 {
		t.Errorf("the prognostic module has p %g, HR %g and concordance %g", first.P, first.HR, first.Concordance)
	}
	disease := ok(Disease(t.Context(), p.Cohort, p.modules, p.DiseaseGenes, o))
	classification := ok(Classify(t.Context(), p.Cohort.Genes, p.modules, p.labels, nil, o))
	for k, module := range p.modules {
		if k > 1 && prognoses[k].Biomarker || disease[k].Significant != (k == 0) || classification.Modules[k].Significant != (k < 2) {
			t.Errorf("%s: survival %+v, disease %+v, classification %+v", module.Name, prognoses[k].Test, disease[k].Test, classification.Modules[k].Test)
		}
	}
	var markers []string
	for _, m := range ok(Specific(t.Context(), p.Cohort.Genes, p.modules, p.labels, o)).Markers {
		if m.Significant {
			markers = append(markers, fmt.Sprint(m.Module, " ", m.Direction, " ", m.Subtype))
		}
	}
	if want := "sponge1 up subtype1,sponge1 down subtype2,sponge2 down subtype1,sponge2 up subtype2"; strings.Join(markers, ",") != want {
		t.Errorf("markers: %v", markers)
	}
	if got := Validated(p.modules, append(p.Validated, [2]string{p.Validated[0][1], p.Validated[0][0]})); len(got) != 2 || got[1].Module != "sponge2" {
		t.Errorf("validated pairs: %v", got)
	}
	classification.Modules = classification.Modules[:2]
	if mean := classification.Mean(o); mean.Accuracy < 0.8 || math.Abs(mean.Accuracy+mean.HammingLoss-1) > 0.02 || !(mean.PAccuracy < 1e-6 && mean.PHammingLoss < 1e-6) {
		t.Errorf("the sponge modules classify with %+v", mean)
	}
}

func TestFunctionsAreAdjustedOverAllTests(t *testing.T) {
	p := small()
	sets := []geneset.Set{{Name: "tiny", Genes: p.modules[0].Genes[:4]}, {Name: "other", Genes: p.Cohort.Genes.Genes[390:]}, {Name: "own", Genes: p.modules[1].Genes[20:30]}}
	rows := ok(Functions(t.Context(), p.Cohort, p.modules, sets, DefaultOptions()))
	if len(rows) != 4 || rows[0].P != 1 || rows[0].Significant || rows[1].Set != "own" || !rows[1].Significant || len(rows[1].Shared) != 10 {
		t.Fatalf("got %+v", rows)
	}
	sharedtest.Near(t, "tests counted", []float64{rows[1].PAdj / rows[1].P, rows[1].PMatchedAdj / rows[1].PMatched}, []float64{8, 8}, 1e-9)
}

func TestMatchedOverlapIsASumOfHypergeometrics(t *testing.T) {
	// Each class shares 0, 1 or 2 genes, with odds of 1 to 4 to 1.
	two, four := []int{2, 2, 2}, []int{4, 4, 4}
	var got []float64
	for shared := range 8 {
		got = append(got, 216*matchedUpper(shared, two, two, four))
	}
	sharedtest.Near(t, "tails", got, []float64{216, 215, 203, 152, 64, 13, 1, 0}, 1e-10)
}

func wantNA(t *testing.T, test Test, reason string, numbers ...float64) {
	t.Helper()
	known := slices.ContainsFunc(append(numbers, test.P, test.PAdj), func(v float64) bool { return !math.IsNaN(v) })
	if known || test.Significant || !strings.Contains(test.Note, reason) {
		t.Errorf("got %+v and %v, want NaN because %s", test, numbers, reason)
	}
}

func TestAModuleWithTooFewGenesGetsAReason(t *testing.T) {
	p := small()
	modules := []geneset.Set{{Name: "absent", Genes: []string{"X", "Y"}}, {Name: "single", Genes: []string{"X", p.modules[0].Genes[0]}}, p.modules[0]}
	for _, o := range []Options{DefaultOptions(), published()} {
		prognoses := ok(Survival(t.Context(), p.Cohort.Genes, modules, p.followUp, o))
		disease := ok(Disease(t.Context(), p.Cohort, modules, p.DiseaseGenes, o))
		markers := ok(Specific(t.Context(), p.Cohort.Genes, modules, p.labels, o)).Markers
		classifiers := ok(Classify(t.Context(), p.Cohort.Genes, modules, p.labels, nil, o)).Modules
		for k := range 2 {
			wantNA(t, prognoses[k].Test, "measured", prognoses[k].HR, prognoses[k].Concordance)
			wantNA(t, disease[k].Test, "measured", disease[k].PMatched)
			wantNA(t, markers[2*k].Test, "measured", markers[2*k].Mean)
			wantNA(t, classifiers[k].Test, "measured", classifiers[k].Accuracy, classifiers[k].Random.Accuracy)
		}
		if !prognoses[2].Biomarker || disease[2].PAdj != disease[2].P || !markers[4].Significant || !classifiers[2].Significant {
			t.Errorf("the sound module suffered, as published: %v", o.AsPublished)
		}
	}
	wantNA(t, ok(Disease(t.Context(), p.Cohort, modules[2:], []string{"X"}, DefaultOptions()))[0].Test, "no disease gene")
}

func TestSurvivalThatCannotBeFittedGetsAReason(t *testing.T) {
	p := small()
	few := FollowUp{p.followUp.Samples[:55], p.followUp.Time[:55], p.followUp.Event[:55]}
	for _, row := range ok(Survival(t.Context(), p.Cohort.Genes, []geneset.Set{p.modules[0], {Genes: p.Cohort.Genes.Genes}}, few, published())) {
		wantNA(t, row.Test, "did not converge", row.HR)
	}
	clear(few.Event)
	for _, f := range []FollowUp{few, {}} {
		row := ok(Survival(t.Context(), p.Cohort.Genes, p.modules, f, DefaultOptions()))[0]
		wantNA(t, row.Test, "no events", row.HR)
	}
}

func TestASubtypeOfOneSampleGetsAReason(t *testing.T) {
	p, o := small(), DefaultOptions()
	cells := slices.Clone(ok(p.Cohort.Samples.Column("subtype")).Cells)
	cells[0], cells[1] = "lone", ""
	labels := expr.Column{Cells: cells}.Groups()
	s := ok(Specific(t.Context(), p.Cohort.Genes, p.modules, labels, o))
	wantNA(t, s.Markers[0].Test, "only one sample", s.Markers[0].Mean)
	if len(s.Scores.Samples) != 148 || !s.Markers[1].Significant || !ok(Classify(t.Context(), p.Cohort.Genes, p.modules, labels, nil, o)).Modules[0].Significant {
		t.Errorf("the other subtypes suffered: %+v", s.Markers[1])
	}
	for _, cells := range [][]string{append([]string{"lone"}, slices.Repeat([]string{"rest"}, 149)...), make([]string, 150)} {
		labels := expr.Column{Cells: cells}.Groups()
		c := ok(Classify(t.Context(), p.Cohort.Genes, p.modules, labels, nil, o))
		wantNA(t, c.Modules[0].Test, "fewer than two subtypes", c.Modules[0].Accuracy, c.Mean(o).Accuracy, c.Mean(o).PAccuracy)
		markers := ok(Specific(t.Context(), p.Cohort.Genes, p.modules, labels, o)).Markers
		wantNA(t, markers[len(markers)-1].Test, "fewer than two subtypes")
	}
}

// A machine that has seen one of a patient's two like samples gives the other its class, which is the wrong one.
func TestAPatientsSamplesAreHeldOutTogether(t *testing.T) {
	p, o := small(), DefaultOptions()
	genes := p.Cohort.Genes
	cells, patients := make([]string, len(genes.Samples)), make([]string, len(genes.Samples))
	for j := range cells {
		cells[j], patients[j] = []string{"tumour", "normal"}[j%2], genes.Samples[j-j%2]
		for i := range genes.Genes {
			genes.Values.Set(i, j, genes.Values.At(i, j-j%2))
		}
	}
	cells[0], cells[1] = "rare", "rare" // which one fold then holds whole
	accuracy := func(patients []string) float64 {
		return ok(Classify(t.Context(), genes, p.modules[:1], expr.Column{Cells: cells}.Groups(), patients, o)).Modules[0].Accuracy
	}
	if together, apart := accuracy(patients), accuracy(nil); !(together > 2*apart && together <= 0.5) {
		t.Errorf("the accuracy is %.2f, and %.2f if patients are split", together, apart)
	}
}

func (p planted) everything(ctx context.Context, o Options) (*Result, error) {
	return All(ctx, Evidence{p.Cohort, &p.followUp, nil, &p.labels, nil, p.DiseaseGenes, p.Pathways, p.Validated}, p.modules, o)
}

func TestSummaryCountsModulesAndPairsOnce(t *testing.T) {
	p := small()
	p.modules[1] = geneset.Set{Name: "twin", Genes: p.modules[0].Genes}
	p.modules = append(p.modules, geneset.Set{Name: "absent"})
	s := ok(p.everything(t.Context(), DefaultOptions())).Summary
	sharedtest.Near(t, "summary", []float64{s.Disease, s.Biomarker, s.Specific, s.Validated, s.Baseline.Accuracy}, []float64{40, 40, 40, 1, 0.5}, 0)
	p.modules = nil
	s = ok(p.everything(t.Context(), DefaultOptions())).Summary
	sharedtest.Near(t, "summary of no modules", []float64{s.Disease, s.Biomarker, s.Specific, s.Accuracy, s.PAccuracy}, []float64{nan, nan, nan, nan, nan}, 0)
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	p := small()
	for _, o := range []Options{DefaultOptions(), published()} {
		on := func(threads int) string {
			runtime.GOMAXPROCS(threads)
			r := ok(p.everything(t.Context(), o))
			return fmt.Sprint(r.Disease, r.Functions, r.Survival, r.Specificity.Markers, *r.Classification, r.Validated)
		}
		if on(1) != on(5) {
			t.Errorf("one thread and five differ, as published: %v", o.AsPublished)
		}
	}
}

func TestAnEndedContextStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := small().everything(ctx, DefaultOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTinyTiedCohortsGiveAPOrAReason(t *testing.T) {
	for trial := range 400 {
		rng, o := random.Nth(1, trial), DefaultOptions()
		o.AsPublished, o.Permutations = trial%2 == 0, 40
		n := 1 + rng.IntN(9)
		m := &expr.Matrix{Genes: numbered("g", 120), Samples: numbered("s", n), Values: matrix.New(120, n)}
		for i := range m.Values.Data {
			m.Values.Data[i] = float64(rng.IntN(2))
		}
		modules := []geneset.Set{{Name: "pair", Genes: m.Genes[:2]}, {Name: "some", Genes: m.Genes[60:80]}, {Name: "all", Genes: m.Genes}}
		f, cells := FollowUp{Samples: stats.Indices(n)}, make([]string, n)
		for i := range n {
			f.Time, f.Event, cells[i] = append(f.Time, float64(rng.IntN(2))), append(f.Event, rng.IntN(4) > 0), "abc"[:rng.IntN(4)]
		}
		labels := expr.Column{Cells: cells}.Groups()
		r := ok(All(t.Context(), Evidence{Cohort: &expr.Cohort{Genes: m}, FollowUp: &f, Labels: &labels, DiseaseGenes: m.Genes[:n]}, modules, o))
		for _, test := range slices.Concat(tests(r.Survival), tests(r.Specificity.Markers), tests(r.Classification.Modules), tests(r.Disease)) {
			if test.Module == "" || !(test.P >= 0 && test.P <= 1) && (test.Tested() || test.Note == "") {
				t.Fatalf("trial %d: got %+v", trial, test)
			}
		}
	}
}

func tests[R any, P Row[R]](rows []R) (all []Test) {
	for i := range rows {
		all = append(all, *P(&rows[i]).Outcome())
	}
	return all
}

func BenchmarkEverything(b *testing.B) {
	demo, paper := simulate.DefaultOptions(), simulate.DefaultOptions()
	paper.Samples, paper.LncRNAs, paper.MRNAs, paper.MiRNAs = 500, 12711, 28000, 674
	paper.Modules, paper.Decoys, paper.ModuleSize, paper.Subtypes = 25, 25, 700, 5
	for name, size := range map[string]simulate.Options{"10 modules of 40": demo, "50 modules of 700": paper} {
		b.Run(name, func(b *testing.B) {
			p := plant(size)
			for b.Loop() {
				ok(p.everything(b.Context(), DefaultOptions()))
			}
		})
	}
}
