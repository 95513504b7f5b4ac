package effects_test

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/classifier"
	"github.com/spicule-bio/spicule/stats"
)

func predict(t *testing.T, m *effects.Model, genes *expr.Matrix, standard effects.Standard) *effects.Prediction {
	t.Helper()
	p, err := m.Predict(t.Context(), genes, effects.PredictOptions{Standardise: standard, MinCoverage: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func accuracy(p *effects.Prediction, truth *effects.Labelled) float64 {
	confusion := classifier.NewConfusion(3)
	for j, call := range p.Samples {
		confusion[truth.Classes.Of[j]][call.Class]++
	}
	return confusion.Accuracy()
}

func written(t *testing.T, m *effects.Model) string {
	t.Helper()
	var file strings.Builder
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

var scoredBy = map[classifier.Kind]enrich.Method{classifier.Forest: enrich.OE, classifier.SVM: enrich.GSVA, classifier.Boost: enrich.SSGSEA}

func TestASavedModelCallsOneSampleAsItDoesInCompany(t *testing.T) {
	fresh := small.cohort(2)
	fresh.Genes.Values.Set(5, 3, math.NaN())
	for kind, method := range scoredBy {
		o := quick(kind)
		o.Method = method
		trained := classify(t, small.cohort(1), nil, small.sets(), o).Model
		saved, err := effects.ReadModel(strings.NewReader(written(t, trained)))
		if err != nil {
			t.Fatal(err)
		}
		all := predict(t, trained, fresh.Genes, effects.ByModel)
		if got := accuracy(all, fresh); got < 0.9 {
			t.Errorf("%s: accuracy %.2f", kind, got)
		}
		for j := range 20 {
			one := predict(t, saved, fresh.Genes.PickSamples([]int{j}), effects.ByModel)
			sharedtest.Near(t, "scores", one.Scores.Values.Data, all.Scores.Values.Col(j), 0)
			sharedtest.Near(t, "probabilities", one.Probabilities.Data, all.Probabilities.Row(j), 0)
		}
	}
}

func TestAMissingValueCountsAsTheTrainingMean(t *testing.T) {
	m, genes := classify(t, small.cohort(1), nil, small.sets(), quick(classifier.Forest)).Model, small.cohort(2).Genes
	genes.Values.Set(5, 3, m.Reference.Means[slices.Index(m.Reference.Genes, genes.Genes[5])])
	want := predict(t, m, genes, effects.ByModel)
	genes.Values.Set(5, 3, math.NaN())
	sharedtest.Near(t, "scores", predict(t, m, genes, effects.ByModel).Scores.Values.Data, want.Scores.Values.Data, 0)
	if !math.IsNaN(genes.Values.At(5, 3)) {
		t.Error("the caller's matrix was changed")
	}
}

func TestPredictStopsOffTheScaleAndSaysWhatToDo(t *testing.T) {
	m, fresh := classify(t, small.cohort(1), nil, small.sets(), quick(classifier.Forest)).Model, small.cohort(2)
	other := onAnotherPlatform(fresh.Genes)
	byModel, byCohort := effects.DefaultPredictOptions(), effects.DefaultPredictOptions()
	byCohort.Standardise = effects.ByCohort
	for want, c := range map[string]struct {
		genes   *expr.Matrix
		options effects.PredictOptions
	}{
		"not on the training scale":  {other, byModel},
		"1 of 1 sample":              {other.PickSamples([]int{0}), byModel},
		"30 of the 80":               {fresh.Genes.PickGenes(stats.Indices(30)), byModel},
		"whole expression table":     {fresh.Genes.PickGenes(stats.Indices(80)), byModel},
		"cannot be standardised as ": {other.PickSamples([]int{0, 1}), byCohort},
	} {
		if _, err := m.Predict(t.Context(), c.genes, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := accuracy(predict(t, m, other, effects.ByCohort), fresh); got < 0.9 {
		t.Errorf("standardised within itself: accuracy %.2f", got)
	}

	for i := range fresh.Genes.Genes {
		fresh.Genes.Values.Row(i)[0] *= 2
		if i%3 > 0 {
			fresh.Genes.Values.Set(i, 1, math.NaN())
		}
	}
	for j, call := range predict(t, m, fresh.Genes, effects.ByModel).Samples {
		if bad := j < 2; (call.Class < 0) != bad || (call.Withheld != "") != bad {
			t.Errorf("sample %d: %+v", j, call)
		}
	}
}

func TestAModuleWithNoMeasuredGeneCountsAsAverage(t *testing.T) {
	m, fresh := classify(t, small.cohort(1), nil, small.sets(), quick(classifier.SVM)).Model, small.cohort(2)
	p := predict(t, m, fresh.Genes.PickGenes(slices.Delete(stats.Indices(300), 70, 80)), effects.ByModel)
	if !math.IsNaN(p.Scores.Values.At(7, 0)) || p.Coverage[7].Measured != 0 || accuracy(p, fresh) < 0.9 {
		t.Errorf("score %g, coverage %v, accuracy %.2f", p.Scores.Values.At(7, 0), p.Coverage[7], accuracy(p, fresh))
	}
}

func TestDamagedAndNewerModelsAreRefused(t *testing.T) {
	m := classify(t, small.cohort(1), nil, small.sets(), quick(classifier.Forest)).Model
	good := written(t, m)
	m.Classifier.Forest.Trees[0][0].Right = 1 << 20
	for want, text := range map[string]string{
		"upgrade Spicule":     strings.Replace(good, `"version":1`, `"version":2`, 1),
		"checksum":            strings.Replace(good, `"samples":60`, `"samples":61`, 1),
		"damaged, or not":     good[:len(good)/2],
		"not a Spicule model": "gene\ts1\nA\t1\n",
		"points to a node":    written(t, m),
		"a part is missing":   written(t, &effects.Model{}),
	} {
		if _, err := effects.ReadModel(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The files must never be written again. The probabilities were worked out from
// them by a separate program that follows docs/model-format.md.
func TestModelsOfVersion1StillPredict(t *testing.T) {
	patient := &expr.Matrix{Samples: []string{"new"}, Genes: strings.Fields("g0 g1 g10 g11 g20 g21"), Values: matrix.Wrap(6, 1, []float64{6.3, 5.9, 7.4, 6.6, 6.9, 6.1})}
	for kind, want := range map[classifier.Kind][]float64{
		classifier.Forest: {0.1, 0.3, 0.6},
		classifier.SVM:    {0.02570481, 0.6318679, 0.3424273},
		classifier.Boost:  {0.1521257, 0.5767135, 0.2711608},
	} {
		text, err := os.ReadFile("testdata/v1-" + kind + ".spicule")
		if err != nil {
			t.Fatal(err)
		}
		m, err := effects.ReadModel(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		sharedtest.Near(t, kind, predict(t, m, patient, effects.ByModel).Probabilities.Data, want, 1e-6)
	}
}

func TestAnAdaptedModelCallsOneSampleOfAnotherPlatform(t *testing.T) {
	reference, patients := small.cohort(2), small.cohort(3)
	for _, genes := range []*expr.Matrix{reference.Genes, patients.Genes} {
		for i := range genes.Genes {
			for j, v := range genes.Values.Row(i) {
				genes.Values.Set(i, j, v/2+float64(i%7)-10)
			}
		}
	}
	model := classify(t, small.cohort(1), nil, small.sets(), quick(classifier.Forest)).Model
	first := patients.Genes.PickSamples([]int{0})
	if _, err := model.Predict(t.Context(), first, effects.DefaultPredictOptions()); err == nil {
		t.Error("the model took a sample of another platform as it was")
	}
	adapted, err := model.Adapt(t.Context(), reference.Genes, 0.5)
	if err != nil {
		t.Fatal(err)
	}
	all := predict(t, adapted, patients.Genes, effects.ByModel)
	if got := accuracy(all, patients); got < 0.9 {
		t.Errorf("accuracy is %.2f", got)
	}
	if alone := predict(t, adapted, first, effects.ByModel); !slices.Equal(alone.Probabilities.Row(0), all.Probabilities.Row(0)) {
		t.Error("a sample's call depends on its company")
	}
}
