package tree

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// blobs returns noise in which the first informative features each rise in one class.
func blobs(seed uint64, features, samples, classes, informative int, shift float32) (Data, []int) {
	rng := random.New(seed)
	x, labels := matrix.NewOf[float32](features, samples), make([]int, samples)
	for i := range labels {
		labels[i] = rng.IntN(classes)
		for f := range features {
			if x.Set(f, i, float32(rng.NormFloat64())); f < informative && f%classes == labels[i] {
				x.Row(f)[i] += shift
			}
		}
	}
	return x, labels
}

func accuracy(p matrix.Dense, labels []int) (share float64) {
	for i, label := range labels {
		if stats.OrderDown(p.Row(i))[0] == label {
			share += 1 / float64(len(labels))
		}
	}
	return share
}

func boost(tb testing.TB, x Data, labels []int, classes, rounds int, o BoostOptions) *Boosted {
	tb.Helper()
	b, err := NewBooster(x, labels, classes, o)
	for ; err == nil && rounds > 0; rounds-- {
		_, err = b.Step(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return &b.Boosted
}

func TestASmallNodeTakesTheBestGiniSplit(t *testing.T) {
	for seed := range uint64(50) {
		n := 4 + int(seed%13)
		x, _ := blobs(seed, 5, n, 1, 0, 0)
		var items []kernel.Item
		for i := range int32(n) {
			items = append(items, kernel.Item{Sample: i, Class: 3 * i / int32(n), Value: 1, Weight: 1})
		}
		impurity := func(keep func(i int) bool) float64 { // Gini's index times the size
			var counts [3]float64
			for i := range n {
				if keep(i) {
					counts[3*i/n]++
				}
			}
			size := counts[0] + counts[1] + counts[2]
			return size - matrix.Dot(counts[:], counts[:])/max(size, 1)
		}
		var want float64
		for f := range x.Rows {
			for _, v := range x.Row(f) {
				want = max(want, impurity(func(int) bool { return true })-
					impurity(func(i int) bool { return x.At(f, i) <= v })-impurity(func(i int) bool { return x.At(f, i) > v }))
			}
		}
		tree := newBuilder(x, rules{tries: 5, depth: 99, minWeight: 1, votes: true}).build(random.New(seed), items)
		if got := float64(tree[0].gain); math.Abs(got-want) > 1e-5 {
			t.Errorf("seed %d: gain %g, want %g", seed, got, want)
		}
		answers := make([]float32, n)
		tree.answer(answers, x, walkers(nil, 0, n))
		for i, answer := range answers {
			if int(answer) != 3*i/n {
				t.Errorf("seed %d: sample %d is in a leaf of another class", seed, i)
			}
		}
	}
}

func TestAStumpIsANewtonStepMidwayBetweenTheClasses(t *testing.T) {
	x, labels := matrix.NewOf[float32](1, 40), make([]int, 40)
	for i := range labels {
		labels[i] = i / 20
		x.Set(0, i, float32(i-30+10*labels[i]))
	}
	got := boost(t, x, labels, 2, 1, BoostOptions{Depth: 1, Rate: 0.5, SampleShare: 1, FeatureShare: 1}).Rounds[0][1]
	got[0].gain = 0
	// Each side has a gradient of 20·½ and a curvature of 20·2·¼.
	if want := (Tree{{Right: 2, Value: -5.5}, {Value: -0.5 * 10 / 11}, {Value: 0.5 * 10 / 11}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type model interface {
	Probabilities(Data) matrix.Dense
	Importance(features int) []float64
	Check(features, classes int) error
}

func bothModels(t *testing.T, x Data, labels []int, classes int) []model {
	t.Helper()
	forest, err := GrowForest(t.Context(), x, labels, classes, DefaultForestOptions(x.Rows))
	if err != nil {
		t.Fatal(err)
	}
	return []model{forest, boost(t, x, labels, classes, 60, DefaultBoostOptions())}
}

func TestModelsLearnAndNameTheInformativeFeatures(t *testing.T) {
	x, labels := blobs(1, 30, 300, 3, 3, 2.5)
	fresh, truth := blobs(2, 30, 1000, 3, 3, 2.5) // the best possible accuracy is 0.93
	for _, m := range bothModels(t, x, labels, 3) {
		if got := accuracy(m.Probabilities(fresh), truth); got < 0.9 {
			t.Errorf("%T: accuracy %g", m, got)
		}
		if top := stats.OrderDown(m.Importance(30))[:3]; slices.Max(top) != 2 {
			t.Errorf("%T: the most important features are %v", m, top)
		}
		if m.Check(30, 3) != nil || m.Check(2, 3) == nil || m.Check(30, 4) == nil {
			t.Errorf("%T: Check does not tell what fits", m)
		}
	}
}

func TestTuningDrawsManyFeaturesWhenFewMatter(t *testing.T) {
	x, labels := blobs(1, 200, 200, 2, 1, 3)
	o := DefaultForestOptions(200)
	if f, err := GrowForest(t.Context(), x, labels, 2, o); err != nil || f.Tries != slices.Max(o.Tries) || len(f.Trees) != 500 {
		t.Errorf("mtry %d of %v, %d trees, error %v", f.Tries, o.Tries, len(f.Trees), err)
	}
}

func TestConstantFeaturesGiveTheClassShares(t *testing.T) {
	labels := slices.Repeat([]int{0, 1, 1, 1}, 10)
	for _, m := range bothModels(t, matrix.NewOf[float32](3, 40), labels, 2) {
		if p := m.Probabilities(matrix.NewOf[float32](3, 1)); p.At(0, 1) < 0.7 {
			t.Errorf("%T: probabilities %v", m, p.Data)
		}
	}
}

func TestThreadsDoNotChangeModels(t *testing.T) {
	x, labels := blobs(1, 10, 80, 3, 3, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := bothModels(t, x, labels, 3)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(bothModels(t, x, labels, 3), want) {
		t.Error("the models differ")
	}
}

func ExampleGrowForest() {
	x := matrix.Wrap(1, 6, []float32{1, 2, 3, 7, 8, 9})
	forest, err := GrowForest(context.Background(), x, []int{0, 0, 0, 1, 1, 1}, 2, DefaultForestOptions(1))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", forest.Probabilities(matrix.Wrap(1, 1, []float32{10})).Row(0))
	// Output: [0.0 1.0]
}

var benchmarkSizes = [][3]int{{40, 270, 6}, {40, 270, 19}, {750, 944, 27}, {750, 9440, 27}} // features, samples, mtry

func BenchmarkForest(b *testing.B) {
	for _, size := range benchmarkSizes {
		x, labels := blobs(1, size[0], size[1], 5, size[0]/5, 1)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := GrowForest(b.Context(), x, labels, 5, ForestOptions{Trees: 500, Tries: size[2:]}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkBoost(b *testing.B) {
	for _, size := range benchmarkSizes[1:] {
		x, labels := blobs(1, size[0], size[1], 5, size[0]/5, 1)
		b.Run(fmt.Sprint(size[:2]), func(b *testing.B) {
			for b.Loop() {
				boost(b, x, labels, 5, 100, DefaultBoostOptions())
			}
		})
	}
}
