package tree

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/internal/random"
)

// rules say how a tree grows.
type rules struct {
	tries     int     // features drawn at each node
	depth     int     // most splits on a path
	penalty   float32 // added to the weight of each side
	minWeight float32 // of each side
	// votes makes leaves name their heaviest class. Otherwise they hold
	// rate times their total value over their penalised weight.
	votes bool
	rate  float32
}

// builder grows trees on items that carry a class, a value and a weight. A split
// maximises the sum over both sides of Σ over classes (total value)² / (weight + penalty).
// With bootstrap counts as values and weights, that is the decrease in Gini
// impurity. With one class, gradients and curvatures, it is the gain of Newton boosting.
//
// A node of up to 16 samples tries every threshold. A larger one tries those of 16
// samples on each feature, and then 16 more around the best.
type builder struct {
	rules
	x            Data
	rng          *rand.Rand
	features     []int32
	winner       [1]int32
	items, spare []kernel.Item // room for the caller, and for the builder
	runs         []kernel.Run
	search       kernel.SplitSearch
	nodes        Tree
}

func newBuilder(x Data, r rules) *builder {
	return &builder{rules: r, x: x, features: make([]int32, x.Rows), items: make([]kernel.Item, x.Cols), spare: make([]kernel.Item, x.Cols)}
}

// build returns a tree for items that are in order of class. It reorders them.
func (b *builder) build(rng *rand.Rand, items []kernel.Item) Tree {
	for f := range b.features {
		b.features[f] = int32(f)
	}
	b.rng, b.nodes = rng, b.nodes[:0]
	b.search.Penalty, b.search.MinWeight = b.penalty, b.minWeight
	b.grow(items, b.depth)
	return slices.Clone(b.nodes)
}

func (b *builder) grow(items []kernel.Item, depth int) {
	at := len(b.nodes)
	if b.votes && items[0].Class == items[len(items)-1].Class {
		b.nodes = append(b.nodes, Node{Value: float32(items[0].Class)})
		return
	}
	unsplit := b.describe(items)
	var best split
	if depth > 0 && b.search.Weight >= 2*b.minWeight {
		best = b.bestSplit(items)
	}
	const roundingError = 1e-6
	if best.score <= unsplit*(1+roundingError) {
		b.nodes = append(b.nodes, Node{Value: b.leaf(items)})
		return
	}
	left, threshold := b.partition(items, best)
	b.nodes = append(b.nodes, Node{Feature: best.feature, Value: threshold, gain: best.score - unsplit})
	b.grow(items[:left], depth-1)
	b.nodes[at].Right = int32(len(b.nodes))
	b.grow(items[left:], depth-1)
}

// describe totals the classes of a node, and returns its score as a leaf.
func (b *builder) describe(items []kernel.Item) float32 {
	var weight, squares float32
	b.runs = b.runs[:0]
	for from, to := 0, 0; from < len(items); from = to {
		var total float32
		for class := items[from].Class; to < len(items) && items[to].Class == class; to++ {
			total, weight = total+items[to].Value, weight+items[to].Weight
		}
		b.runs, squares = append(b.runs, kernel.Run{Items: int32(to - from), Total: total}), squares+total*total
	}
	b.search.Weight = weight
	return squares / (weight + b.penalty)
}

func (b *builder) leaf(items []kernel.Item) float32 {
	if !b.votes {
		return b.rate * b.runs[0].Total / (b.search.Weight + b.penalty)
	}
	var class int32
	var most float32
	for _, run := range b.runs {
		if total := run.Total + b.rng.Float32()/2; total > most { // ties fall at random
			class, most = items[0].Class, total
		}
		items = items[run.Items:]
	}
	return float32(class)
}

// split sends left the samples whose feature is no greater than the pivot's.
type split struct {
	feature, pivot int32
	score          float32
}

func (b *builder) bestSplit(items []kernel.Item) split {
	b.choosePivots(items)
	best := b.try(random.Choose(b.rng, b.features, b.tries), items)
	if len(items) <= kernel.Pivots || best.score == 0 {
		return best
	}
	b.choosePivots(b.around(items, best))
	b.winner[0] = best.feature
	if closer := b.try(b.winner[:], items); closer.score > best.score {
		return closer
	}
	return best
}

// choosePivots takes evenly spaced items from a random start, so that each class has its share.
func (b *builder) choosePivots(items []kernel.Item) {
	at := uint(b.rng.IntN(len(items)))
	for p := range b.search.Samples {
		b.search.Samples[p] = items[at/kernel.Pivots].Sample
		at += uint(len(items))
	}
}

func (b *builder) try(features []int32, items []kernel.Item) split {
	kernel.SearchSplits(b.x.Data, b.x.Stride, features, items, b.runs, &b.search)
	p := highest(&b.search.Scores, uint64(b.rng.Uint32()))
	return split{b.search.Features[p], b.search.Samples[p], b.search.Scores[p]}
}

// highest returns the place of the best score. Ties, which are common in small nodes, go by a random turn.
// Where it could see the result used as an index, the compiler would branch, and mispredict.
//
//go:noinline
func highest(scores *[kernel.Pivots]float32, turn uint64) uint64 {
	var top uint64
	for p, score := range scores { // they are not negative, so their bits compare as they do
		top = max(top, uint64(math.Float32bits(score))<<32|(uint64(p)+turn)%kernel.Pivots)
	}
	return (top - turn) % kernel.Pivots
}

// around returns the items that lie between the thresholds tried next below and next above s.
func (b *builder) around(items []kernel.Item, s split) []kernel.Item {
	column := b.x.Row(int(s.feature))
	at := key(column[s.pivot])
	below, above := uint32(math.MaxUint32), uint32(math.MaxUint32) // distances less one, which wrap on the wrong side
	for _, sample := range &b.search.Samples {
		k := key(column[sample])
		below, above = min(below, at-k-1), min(above, k-at-1)
	}
	low, high := at-min(below, at), at+min(above, ^at)
	n, spare := 0, b.spare
	for i := range items {
		spare[n] = items[i]
		n += kernel.One[int](key(column[items[i].Sample])-low <= high-low)
	}
	return spare[:n]
}

// partition moves the left side's items to the front, keeping their order. It
// returns their number, and a threshold midway between the sides.
func (b *builder) partition(items []kernel.Item, s split) (left int, threshold float32) {
	column, spare := b.x.Row(int(s.feature)), b.spare[:len(items)]
	low := column[s.pivot]
	at, gap := key(low), uint32(math.MaxUint32)
	for i := range items {
		v := column[items[i].Sample]
		spare[i-left] = items[i]
		items[left] = items[i]
		left, gap = left+kernel.One[int](v <= low), min(gap, key(v)-at-1)
	}
	copy(items[left:], spare)
	high := fromKey(at + gap + 1)
	if middle := low/2 + high/2; low <= middle && middle < high {
		return left, middle
	}
	return left, low
}

// key maps numbers to integers in the same order, which compare without branches.
func key(v float32) uint32 {
	bits := math.Float32bits(v)
	return bits ^ (uint32(int32(bits)>>31) | 1<<31)
}

func fromKey(k uint32) float32 { return math.Float32frombits(k ^ (uint32(int32(^k)>>31) | 1<<31)) }
