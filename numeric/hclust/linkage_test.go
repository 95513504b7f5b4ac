package hclust_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/hclust"
)

// With ties there are many right trees, so this replays the merges against the definition.
func TestEveryMergeJoinsTheMostSimilarClusters(t *testing.T) {
	for n := 1; n < 40; n++ {
		rng, similarity, levels := random.Nth(1, n), matrix.NewTriangle[float64](n), []int{1, 3, 1e9}[n%3]
		clusters := map[int][]int{}
		for i := range n {
			clusters[i] = []int{i}
			for j := range i {
				similarity.Row(i)[j] = float64(rng.IntN(levels)) / float64(levels)
			}
		}
		tree, err := hclust.Average(t.Context(), similarity.Clone())
		if err != nil || tree.Leaves() != n {
			t.Fatalf("%d items: %d leaves, %v", n, tree.Leaves(), err)
		}
		for k, m := range tree {
			best := highestMean(similarity, clusters)
			if own := mean(similarity, clusters[m.Left], clusters[m.Right]); !(best-own < 1e-12 && math.Abs(1-own-m.Height) < 1e-12) {
				t.Fatalf("%d items: merge %d has similarity %g and height %g, and the best is %g", n, k, own, m.Height, best)
			}
			clusters[n+k] = slices.Concat(clusters[m.Left], clusters[m.Right])
			delete(clusters, m.Left)
			delete(clusters, m.Right)
		}
	}
}

func mean(similarity *matrix.Triangle[float64], a, b []int) (sum float64) {
	for _, i := range a {
		for _, j := range b {
			sum += similarity.At(i, j)
		}
	}
	return sum / float64(len(a)*len(b))
}

func highestMean(similarity *matrix.Triangle[float64], clusters map[int][]int) (best float64) {
	for a := range clusters {
		for b := range clusters {
			if a < b {
				best = max(best, mean(similarity, clusters[a], clusters[b]))
			}
		}
	}
	return best
}

func TestRenameKeepsTheLowerNodeOnTheLeft(t *testing.T) {
	tree := hclust.Tree{{Left: 0, Right: 1}, {Left: 2, Right: 3}}
	if tree.Rename([]int{2, 0, 1}); !slices.Equal(tree, hclust.Tree{{Left: 0, Right: 2}, {Left: 1, Right: 3}}) {
		t.Errorf("got %v", tree)
	}
}
