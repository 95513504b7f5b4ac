// Package tree classifies by random forests and gradient-boosted trees, which
// share one tree builder.
//
// Features are rows and samples are columns. Classes are numbered from 0.
package tree

import (
	"errors"

	"github.com/spicule-bio/spicule/internal/kernel"
	"github.com/spicule-bio/spicule/matrix"
)

// Data holds features in single precision, which is all that comparisons need.
type Data = matrix.Of[float32]

// Tree lists its nodes root first, each split followed by its left side.
type Tree []Node

// Node is a split, or a leaf if Right is 0.
type Node struct {
	Feature int32   `json:"feature,omitempty"`
	Right   int32   `json:"right,omitempty"` // where samples go whose feature exceeds Value
	Value   float32 `json:"value"`           // the threshold of a split; the answer of a leaf
	gain    float32
}

// walker is a sample on its way down a tree.
type walker struct{ sample, at int32 }

// walkers returns the samples in [from, to), at the root. It reuses the memory of old.
func walkers(old []walker, from, to int) []walker {
	old = old[:0]
	for i := from; i < to; i++ {
		old = append(old, walker{sample: int32(i)})
	}
	return old
}

// answer sets answers[i] to the value of the leaf that sample i reaches, and uses up the walkers.
// They take their steps in turn, so that none waits for memory, and no branch depends on their way.
func (t Tree) answer(answers []float32, x Data, walking []walker) {
	for len(walking) > 0 {
		n := 0
		for _, w := range walking {
			node := &t[w.at]
			answers[w.sample] = node.Value
			w.at += 1 + kernel.One[int32](x.At(int(node.Feature), int(w.sample)) > node.Value)*(node.Right-w.at-1)
			walking[n] = w
			n += kernel.One[int](node.Right != 0)
		}
		walking = walking[:n]
	}
}

// check returns an error unless every path through t ends in a leaf.
func (t Tree) check(features int) error {
	if len(t) == 0 {
		return errors.New("a tree is empty")
	}
	for at, node := range t {
		if node.Right != 0 && (int(node.Right) <= at || int(node.Right) >= len(t)) || node.Feature < 0 || int(node.Feature) >= features {
			return errors.New("a tree points to a node or feature that is not there")
		}
	}
	return nil
}

// gains returns the mean gain of each feature per tree. It is 0 for trees that were read from a file.
func gains(trees []Tree, features int) []float64 {
	sums := make([]float64, features)
	for _, t := range trees {
		for _, node := range t {
			sums[node.Feature] += float64(node.gain) / float64(len(trees))
		}
	}
	return sums
}

func checkLabels(x Data, labels []int, classes int) error {
	if x.Rows == 0 || x.Cols == 0 || len(labels) != x.Cols {
		return errors.New("tree: training needs features, samples and a label for each sample")
	}
	for _, label := range labels {
		if label < 0 || label >= classes {
			return errors.New("tree: a label is not one of the classes")
		}
	}
	return nil
}
