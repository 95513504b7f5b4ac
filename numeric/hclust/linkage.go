// Package hclust clusters by average linkage, and cuts the tree dynamically
// (Langfelder, Zhang and Horvath 2008).
//
// It works on similarities, not on distances 1 - similarity, which in single
// precision would round the weak similarities away.
package hclust

import (
	"context"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// Tree is the merges of n leaves, by rising height. Nodes 0 to n-1 are the
// leaves, and merge k makes node n+k.
type Tree []Merge

// Merge joins two nodes. Left is the lower node, as in R.
type Merge struct {
	Left, Right int
	Height      float64 // 1 - the mean similarity of the two sides
}

// Leaves returns the number of leaves.
func (t Tree) Leaves() int { return len(t) + 1 }

// Order returns the leaves from left to right.
func (t Tree) Order() []int {
	order := make([]int, 0, t.Leaves())
	for stack := []int{2 * len(t)}; len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; node < t.Leaves() {
			order = append(order, node)
		} else {
			stack = append(stack, t[node-t.Leaves()].Right, t[node-t.Leaves()].Left)
		}
	}
	return order
}

// Rename makes leaf i leaf names[i].
func (t Tree) Rename(names []int) {
	renamed := func(node int) int {
		if node < t.Leaves() {
			return names[node]
		}
		return node
	}
	for k, merge := range t {
		a, b := renamed(merge.Left), renamed(merge.Right)
		t[k].Left, t[k].Right = min(a, b), max(a, b)
	}
}

// Cut returns, for each leaf, the highest node above it that is no higher than height.
func (t Tree) Cut(height float64) []int {
	top := stats.Indices(2*len(t) + 1)
	for k, merge := range slices.Backward(t) {
		if merge.Height <= height {
			top[merge.Left], top[merge.Right] = top[t.Leaves()+k], top[t.Leaves()+k]
		}
	}
	return top[:t.Leaves()]
}

// Average returns the average-linkage tree of at least one item. It overwrites the similarities.
//
// This is the generic algorithm of Müllner (2011). Each cluster remembers the nearest
// of those before it. A merge brings no cluster nearer to any other, so that stays a
// bound, and is looked up again only when it is the best of all. Searches thus run
// along rows, where chains of nearest neighbours would walk down columns.
func Average[T matrix.Float](ctx context.Context, similarity *matrix.Triangle[T]) (Tree, error) {
	n := similarity.Size()
	task := progress.Start(ctx, "Clustering", n-1)
	defer task.Done()
	c := clusters[T]{similarity, stats.Indices(n), slices.Repeat([]float64{1}, n), make([]int, n), make([]T, n)}
	err := parallel.For(ctx, n, func(i int) error {
		c.search(i)
		return nil
	})
	tree, nodeIn, level := make(Tree, 0, n-1), stats.Indices(n), math.Inf(1)
	for ; err == nil && len(c.active) > 1; err = ctx.Err() {
		high, best := greatest(c.bound, c.active[1:])
		low := c.nearest[high]
		if c.size[low] == 0 || similarity.At(low, high) < best {
			c.search(high)
			continue
		}
		c.unite(low, high)
		c.search(high)
		level = min(level, float64(best)) // rounding must not put a parent below its child
		tree = append(tree, Merge{min(nodeIn[low], nodeIn[high]), max(nodeIn[low], nodeIn[high]), 1 - level})
		nodeIn[high] = n + len(tree) - 1
		task.Add(1)
	}
	if err != nil {
		return nil, err
	}
	return tree, nil
}

// clusters are stored in the rows of their highest leaves, so that the rows of
// large clusters, which are read most, are contiguous.
type clusters[T matrix.Float] struct {
	similarity *matrix.Triangle[T]
	active     []int     // rising
	size       []float64 // 0 once merged into another
	nearest    []int     // earlier cluster, when last searched for
	bound      []T       // the similarity to that, at the time
}

func (c *clusters[T]) search(i int) {
	if at, _ := slices.BinarySearch(c.active, i); at > 0 {
		c.nearest[i], c.bound[i] = greatest(c.similarity.Row(i), c.active[:at])
	}
}

// greatest returns the first of some positions that has the greatest value.
func greatest[T matrix.Float](values []T, positions []int) (at int, best T) {
	at, best = positions[0], values[positions[0]]
	for _, j := range positions {
		if values[j] > best {
			at, best = j, values[j]
		}
	}
	return at, best
}

func (c *clusters[T]) unite(low, high int) {
	lowAt, _ := slices.BinarySearch(c.active, low)
	c.active = slices.Delete(c.active, lowAt, lowAt+1)
	highAt, _ := slices.BinarySearch(c.active, high)
	c.size[high] += c.size[low]
	share := T(c.size[low] / c.size[high])
	c.size[low] = 0

	lowRow, highRow := c.similarity.Row(low), c.similarity.Row(high)
	for _, j := range c.active[:lowAt] {
		highRow[j] += share * (lowRow[j] - highRow[j])
	}
	for _, j := range c.active[lowAt:highAt] {
		highRow[j] += share * (c.similarity.Row(j)[low] - highRow[j])
	}
	for _, j := range c.active[highAt+1:] {
		row := c.similarity.Row(j)
		row[high] += share * (row[low] - row[high])
	}
}

// Label numbers groups of items 1, 2, ... by falling size, ties in their own
// order, and returns the label of each of n items: 0 for one in no group.
func Label(n int, groups [][]int) []int {
	groups = slices.Clone(groups)
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	labels := make([]int, n)
	for k, group := range groups {
		for _, item := range group {
			labels[item] = k + 1
		}
	}
	return labels
}
