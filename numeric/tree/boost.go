package tree

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
)

// BoostOptions are the settings of a Booster.
type BoostOptions struct {
	Depth        int
	Rate         float64 // eta, by which each tree is shrunk
	SampleShare  float64 // of the samples, drawn for each tree
	FeatureShare float64 // of the features, drawn at each node
	Seed         uint64
}

// DefaultBoostOptions returns shallow trees on random parts of the data.
func DefaultBoostOptions() BoostOptions {
	return BoostOptions{Depth: 3, Rate: 0.1, SampleShare: 0.8, FeatureShare: 0.3, Seed: 1}
}

// Boosted is a sum of trees for the log-odds of each class.
type Boosted struct {
	Rounds []Round `json:"rounds"`
}

// Booster trains a Boosted round by round, by Newton steps on the softmax loss. As
// in XGBoost (Chen and Guestrin 2016), leaves have a ridge penalty of 1, and
// each side of a split needs a curvature of 1.
type Booster struct {
	Boosted
	options  BoostOptions
	x        Data
	labels   []int
	margins  matrix.Dense // a row for each class
	builders []*builder
}

// NewBooster begins training.
func NewBooster(x Data, labels []int, classes int, o BoostOptions) (*Booster, error) {
	if err := checkLabels(x, labels, classes); err != nil {
		return nil, err
	}
	if o.Depth < 1 || !(o.Rate > 0 && min(o.SampleShare, o.FeatureShare) > 0 && max(o.SampleShare, o.FeatureShare) <= 1) {
		return nil, errors.New("tree: boosting needs a positive depth and rate, and shares in (0, 1]")
	}
	b := &Booster{options: o, x: x, labels: labels, margins: matrix.New(classes, x.Cols)}
	r := rules{tries: int(math.Ceil(o.FeatureShare * float64(x.Rows))), depth: o.Depth, penalty: 1, minWeight: 1, rate: float32(o.Rate)}
	for range classes {
		b.builders = append(b.builders, newBuilder(x, r))
	}
	return b, nil
}

// Step adds a round, and returns it.
func (b *Booster) Step(ctx context.Context) (Round, error) {
	p, round := Softmax(b.margins), make(Round, b.margins.Rows)
	err := parallel.For(ctx, len(round), func(class int) error {
		rng := random.Nth(b.options.Seed, len(b.Rounds)*len(round)+class, "boost")
		items := b.builders[class].items[:0]
		for i, label := range b.labels {
			if rng.Float64() >= b.options.SampleShare {
				continue
			}
			q := float32(p.At(i, class))
			item := kernel.Item{Sample: int32(i), Value: -q, Weight: 2 * q * (1 - q)}
			if label == class {
				item.Value++
			}
			items = append(items, item)
		}
		if round[class] = (Tree{{}}); len(items) > 0 {
			round[class] = b.builders[class].build(rng, items)
		}
		round[class].addTo(b.margins.Row(class), b.x)
		return nil
	})
	if err != nil {
		return nil, err
	}
	b.Rounds = append(b.Rounds, round)
	return round, nil
}

// Round holds a tree for each class.
type Round []Tree

// AddTo adds the round's answers to margins, which has a row for each class.
func (r Round) AddTo(margins matrix.Dense, x Data) {
	for class, tree := range r {
		tree.addTo(margins.Row(class), x)
	}
}

func (t Tree) addTo(sums []float64, x Data) {
	answers := make([]float32, len(sums))
	t.answer(answers, x, walkers(make([]walker, len(sums)), 0, len(sums)))
	for i, answer := range answers {
		sums[i] += float64(answer)
	}
}

// Softmax turns margins, with a row for each class, into probabilities with a row for each sample.
func Softmax(margins matrix.Dense) matrix.Dense {
	p := margins.T()
	for i := range p.Rows {
		row := p.Row(i)
		top, sum := slices.Max(row), 0.0
		for class, margin := range row {
			row[class] = math.Exp(margin - top)
			sum += row[class]
		}
		for class := range row {
			row[class] /= sum
		}
	}
	return p
}

// Probabilities returns a row for each sample, with the probability of each class.
func (b *Boosted) Probabilities(x Data) matrix.Dense {
	margins := matrix.New(len(b.Rounds[0]), x.Cols)
	for _, round := range b.Rounds {
		round.AddTo(margins, x)
	}
	return Softmax(margins)
}

// Importance returns each feature's mean gain per tree.
func (b *Boosted) Importance(features int) []float64 {
	return gains(slices.Concat(b.Rounds...), features)
}

// Check returns an error unless trees, such as those read from a file, fit so many features and classes.
func (b *Boosted) Check(features, classes int) error {
	if len(b.Rounds) == 0 || slices.ContainsFunc(b.Rounds, func(r Round) bool { return len(r) != classes }) {
		return errors.New("boosting lacks the trees of a class")
	}
	for _, tree := range slices.Concat(b.Rounds...) {
		if err := tree.check(features); err != nil {
			return err
		}
	}
	return nil
}
