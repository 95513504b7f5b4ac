package tree

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// ForestOptions are the settings of GrowForest.
type ForestOptions struct {
	Trees int
	// Tries holds the candidates for mtry, the number of features drawn at each node.
	Tries []int
	Seed  uint64
}

// DefaultForestOptions returns 500 trees, and candidates around the root of the number of features.
func DefaultForestOptions(features int) ForestOptions {
	o := ForestOptions{Trees: 500, Seed: 1}
	for _, factor := range []float64{1.0 / 3, 1, 3} {
		o.Tries = append(o.Tries, min(max(int(math.Round(factor*math.Sqrt(float64(features)))), 1), features))
	}
	o.Tries = slices.Compact(o.Tries)
	return o
}

// Forest is a random forest (Breiman 2001). Each leaf names a class.
type Forest struct {
	Classes int    `json:"classes"`
	Tries   int    `json:"mtry"`
	Trees   []Tree `json:"trees"`
}

// trialShare is the part of a forest, one in so many trees, that each candidate gets to grow.
const trialShare = 8

// GrowForest grows each tree on a bootstrap sample, until its leaves are pure.
// Of several candidates for mtry, the one whose trial forest has the least Brier
// score out of bag grows on.
func GrowForest(ctx context.Context, x Data, labels []int, classes int, o ForestOptions) (*Forest, error) {
	if err := checkLabels(x, labels, classes); err != nil {
		return nil, err
	}
	if o.Trees < 1 || len(o.Tries) == 0 || slices.Min(o.Tries) < 1 || slices.Max(o.Tries) > x.Rows {
		return nil, errors.New("tree: a forest needs trees, and an mtry from 1 to the number of features")
	}
	g := grower{x, labels, stats.Indices(len(labels)), o.Seed}
	slices.SortStableFunc(g.byClass, func(i, j int) int { return labels[i] - labels[j] })
	best := &Forest{Classes: classes, Tries: o.Tries[0]}
	if len(o.Tries) > 1 {
		least := math.Inf(1)
		for _, tries := range o.Tries {
			trial := &Forest{Classes: classes, Tries: tries}
			if err := g.extend(ctx, trial, o.Trees/trialShare); err != nil {
				return nil, err
			}
			if loss := g.outOfBagLoss(trial); loss < least {
				best, least = trial, loss
			}
		}
	}
	return best, g.extend(ctx, best, o.Trees)
}

// grower holds the training data of a forest.
type grower struct {
	x       Data
	labels  []int
	byClass []int // the samples
	seed    uint64
}

// extend adds to a forest until it has so many trees.
func (g grower) extend(ctx context.Context, f *Forest, trees int) error {
	from := len(f.Trees)
	f.Trees = append(f.Trees, make([]Tree, trees-from)...)
	type scratch struct {
		*builder
		counts []int32
	}
	newScratch := func() scratch {
		return scratch{newBuilder(g.x, rules{tries: f.Tries, depth: math.MaxInt, minWeight: 1, votes: true}), make([]int32, g.x.Cols)}
	}
	return parallel.With(ctx, trees-from, newScratch, func(s scratch, t int) error {
		rng := g.bootstrap(from+t, s.counts)
		items, n := s.items[:g.x.Cols], 0
		for _, i := range g.byClass {
			count := s.counts[i]
			items[n] = kernel.Item{Sample: int32(i), Class: int32(g.labels[i]), Value: float32(count), Weight: float32(count)}
			n += int(min(count, 1))
		}
		f.Trees[from+t] = s.build(rng, items[:n])
		return nil
	})
}

// bootstrap counts how often a tree draws each sample, and returns the rest of its random stream.
func (g grower) bootstrap(tree int, counts []int32) *rand.Rand {
	rng := random.Nth(g.seed, tree, "forest")
	clear(counts)
	for range counts {
		counts[rng.IntN(len(counts))]++
	}
	return rng
}

// outOfBagLoss estimates the Brier score, up to a constant, that the forest would
// have with endless trees: squares of vote shares are taken over distinct trees.
func (g grower) outOfBagLoss(f *Forest) (loss float64) {
	votes, counts := matrix.New(g.x.Cols, f.Classes), make([]int32, g.x.Cols)
	answers, outside, walking := make([]float32, g.x.Cols), make([]walker, g.x.Cols), make([]walker, g.x.Cols)
	for t, tree := range f.Trees {
		g.bootstrap(t, counts)
		n := 0
		for i, count := range counts {
			outside[n] = walker{sample: int32(i)}
			n += kernel.One[int](count == 0)
		}
		tree.answer(answers, g.x, walking[:copy(walking, outside[:n])])
		for _, w := range outside[:n] {
			votes.Row(int(w.sample))[int(answers[w.sample])]++
		}
	}
	for i, label := range g.labels {
		var all, pairs float64
		for _, v := range votes.Row(i) {
			all, pairs = all+v, pairs+v*(v-1)
		}
		if all > 1 {
			loss += pairs/(all*(all-1)) - 2*votes.At(i, label)/all
		}
	}
	return loss
}

// Probabilities returns a row for each sample, with each class's share of the votes.
func (f *Forest) Probabilities(x Data) matrix.Dense {
	shares, answers := matrix.New(x.Cols, f.Classes), make([]float32, x.Cols)
	parallel.Briefly(x.Cols, 128, func(from, to int) {
		room := make([]walker, to-from)
		for _, tree := range f.Trees {
			tree.answer(answers, x, walkers(room, from, to))
			for i := from; i < to; i++ {
				shares.Data[i*f.Classes+int(answers[i])]++
			}
		}
	})
	for k := range shares.Data {
		shares.Data[k] /= float64(len(f.Trees))
	}
	return shares
}

// Importance returns each feature's mean decrease in Gini impurity, on the scale of R's randomForest.
func (f *Forest) Importance(features int) []float64 { return gains(f.Trees, features) }

// Check returns an error unless a forest, such as one read from a file, fits so many features and classes.
func (f *Forest) Check(features, classes int) error {
	if len(f.Trees) == 0 || f.Classes != classes {
		return errors.New("the forest has no trees, or other classes")
	}
	for _, tree := range f.Trees {
		if err := tree.check(features); err != nil {
			return err
		}
		if slices.ContainsFunc(tree, func(n Node) bool { return n.Right == 0 && !(n.Value >= 0 && n.Value < float32(classes)) }) {
			return errors.New("a leaf names a class that is not there")
		}
	}
	return nil
}
