package effects_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/classifier"
	"github.com/spicule-bio/spicule/stats"
)

var kinds = []classifier.Kind{classifier.Forest, classifier.SVM, classifier.Boost}

// planted describes a cohort of three classes, each of which raises one of the
// first three modules by shift. A module has ten genes, and is named by the first.
type planted struct {
	samples, genes, modules int
	shift                   float64
}

var small = planted{samples: 60, genes: 300, modules: 8, shift: 1.2}

func (p planted) cohort(seed uint64) *effects.Labelled {
	rng, levels := random.New(seed, "cohort"), random.New(0, "levels")
	m := &expr.Matrix{Values: matrix.New(p.genes, p.samples)}
	classes := expr.Groups{Names: []string{"A", "B", "C"}}
	for j := range p.samples {
		m.Samples, classes.Of = append(m.Samples, fmt.Sprint("s", j)), append(classes.Of, j%3)
	}
	for i := range p.genes {
		m.Genes = append(m.Genes, fmt.Sprint("g", i))
		level := 2 + 10*levels.Float64()
		for j := range p.samples {
			if m.Values.Set(i, j, level+rng.NormFloat64()); i/10 == j%3 {
				m.Values.Row(i)[j] += p.shift
			}
		}
	}
	return &effects.Labelled{Genes: m, Classes: classes}
}

func (p planted) sets() (sets []geneset.Set) {
	for k := range p.modules {
		set := geneset.Set{Name: fmt.Sprint("g", 10*k)}
		for i := range 10 {
			set.Genes = append(set.Genes, fmt.Sprint("g", 10*k+i))
		}
		sets = append(sets, set)
	}
	return sets
}

func quick(models ...classifier.Kind) effects.ClassifyOptions {
	o := effects.DefaultClassifyOptions()
	o.Models, o.Trees, o.Folds, o.Repeats = models, 100, 5, 1
	return o
}

func classify(tb testing.TB, train, test *effects.Labelled, modules []geneset.Set, o effects.ClassifyOptions) *effects.Classification {
	tb.Helper()
	c, err := effects.Classify(tb.Context(), train, test, modules, o)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// onAnotherPlatform gives each gene its own offset, and leaves out every fifth.
func onAnotherPlatform(m *expr.Matrix) *expr.Matrix {
	m = m.PickGenes(slices.DeleteFunc(stats.Indices(len(m.Genes)), func(i int) bool { return i%5 == 4 }))
	rng := random.New(1, "platform")
	for i := range m.Genes {
		offset := 3 * rng.NormFloat64()
		for j, v := range m.Values.Row(i) {
			m.Values.Set(i, j, 0.7*v+offset)
		}
	}
	return m
}

func TestPlantedModulesBeatTheBaselinesOnBothPlatforms(t *testing.T) {
	test := small.cohort(2)
	test.Genes = onAnotherPlatform(test.Genes)
	c := classify(t, small.cohort(1), test, small.sets(), quick(kinds...))
	for _, trial := range c.Trials {
		if trial.Features == effects.Modules && trial.Confusion.Accuracy() < 0.9 {
			t.Errorf("%s, %s: accuracy %.2f", trial.Kind, trial.Set, trial.Confusion.Accuracy())
		}
		if rival := c.Rival(trial); rival.Set != trial.Set || rival.Features != effects.Modules || trial.Kind != "" && rival.Kind != trial.Kind {
			t.Errorf("%s of %s, %s, is compared with %s of %s, %s", trial.Kind, trial.Features, trial.Set, rival.Kind, rival.Features, rival.Set)
		}
	}
	for _, set := range []effects.Set{effects.CrossValidation, effects.Test, effects.Swapped} {
		for _, baseline := range []effects.Features{effects.Majority, effects.RandomModules, effects.CentralGenes} {
			if lead, stdErr := c.Find(set, effects.Modules).Lead(c.Find(set, baseline)); lead < 2*stdErr {
				t.Errorf("%s: modules lead %s by %.2f ± %.2f", set, baseline, lead, stdErr)
			}
		}
	}
	if len(c.Rankings) != 6 {
		t.Fatalf("%d rankings, want one for each kind and cohort", len(c.Rankings))
	}
	for _, r := range c.Rankings {
		if top := slices.Sorted(slices.Values(r.Overlap(c.Rankings[0], 3))); !slices.Equal(top, []string{"g0", "g10", "g20"}) {
			t.Errorf("%s on %s leans on %v", r.Kind, r.Cohort, r.Names)
		}
	}
}

func TestLabelsThatMeanNothingGiveChance(t *testing.T) {
	const cohorts = 12
	noise := planted{samples: 45, genes: 300, modules: 20}
	accuracy := map[classifier.Kind]float64{}
	for seed := range uint64(cohorts) {
		o := quick(kinds...)
		o.Method, o.ModuleCounts = []enrich.Method{enrich.OE, enrich.GSVA, enrich.SSGSEA}[seed%3], []int{}
		for _, trial := range classify(t, noise.cohort(seed), nil, noise.sets(), o).Trials {
			if trial.Features != effects.Majority {
				accuracy[trial.Kind] += trial.Confusion.Accuracy() / (3 * cohorts)
			}
		}
	}
	for _, kind := range kinds {
		if math.Abs(accuracy[kind]-1.0/3) > 0.04 { // under three standard errors
			t.Errorf("%s: accuracy %.3f on noise", kind, accuracy[kind])
		}
	}
}

func TestAsPublishedReportsTheBestSettingOfItsFolds(t *testing.T) {
	o := quick(classifier.SVM)
	o.AsPublished = true
	c := classify(t, small.cohort(1), nil, small.sets(), o)
	if got := c.Trials[0].Setting; got.Cost == 0 || got != c.Model.Classifier.Setting {
		t.Errorf("reported %v, kept %v", got, c.Model.Classifier.Setting)
	}
}

func TestAClassOfTwoAndMiRNAsAreHandled(t *testing.T) {
	train := small.cohort(1)
	train.MiRNAs = train.Genes.PickGenes(stats.Indices(30))
	train.Classes.Names, train.Classes.Of[0], train.Classes.Of[3] = []string{"A", "B", "C", "D"}, 3, 3
	c := classify(t, train, nil, small.sets(), quick(kinds...))
	if c.Find(effects.CrossValidation, effects.MiRNAs) == nil {
		t.Error("the miRNAs were not tried")
	}
	for _, trial := range c.Trials {
		if (trial.Features == effects.Modules || trial.Features == effects.MiRNAs) && trial.Confusion.Accuracy() < 0.75 {
			t.Errorf("%s on %s: accuracy %.2f", trial.Kind, trial.Features, trial.Confusion.Accuracy())
		}
	}
}

func TestThreadsDoNotChangeAClassification(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	run := func() ([]*effects.Trial, []byte) {
		c := classify(t, small.cohort(1), small.cohort(2), small.sets(), quick(kinds...))
		var file bytes.Buffer
		if err := c.Model.Write(&file); err != nil {
			t.Fatal(err)
		}
		return c.Trials, file.Bytes()
	}
	wantTrials, wantFile := run()
	runtime.GOMAXPROCS(5)
	if trials, file := run(); !reflect.DeepEqual(trials, wantTrials) || !bytes.Equal(file, wantFile) {
		t.Error("the results differ")
	}
}

func TestClassifySaysWhatIsWrong(t *testing.T) {
	few, whole := planted{samples: 6, genes: 100}.cohort(1), small.cohort(1)
	foreign := []geneset.Set{{Name: "x", Genes: []string{"ENSG1", "ENSG2"}}}
	for want, c := range map[string]struct {
		train, test *effects.Labelled
		modules     []geneset.Set
	}{
		"too few":        {few, nil, small.sets()},
		"use predict":    {whole, few, small.sets()},
		"one kind of ID": {whole, nil, foreign},
		"no modules":     {whole, nil, nil},
	} {
		if _, err := effects.Classify(t.Context(), c.train, c.test, c.modules, quick(classifier.Forest)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkClassify(b *testing.B) {
	for _, p := range []planted{{300, 1000, 40, 0.6}, {944, 20000, 750, 0.6}} {
		for _, kind := range kinds {
			b.Run(fmt.Sprint(kind, "/", p.samples), func(b *testing.B) {
				train, o := p.cohort(1), effects.DefaultClassifyOptions()
				o.Models = []classifier.Kind{kind}
				for b.Loop() {
					classify(b, train, nil, p.sets(), o)
				}
			})
		}
	}
}
