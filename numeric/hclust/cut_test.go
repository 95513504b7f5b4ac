package hclust

import (
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
)

func TestOrderListsTheLeavesFromLeftToRight(t *testing.T) {
	tree := Tree{{1, 3, 0.1}, {0, 4, 0.2}, {2, 5, 0.3}}
	if got := tree.Order(); !slices.Equal(got, []int{2, 0, 1, 3}) {
		t.Errorf("got %v", got)
	}
}

// Groups 1 and 2 lie on one branch, so that no cut at the top of the tree parts them.
// Within a group, items follow it less and less, as genes do a module.
func TestBothCutsPartGroupsOnOneBranch(t *testing.T) {
	var want []int
	var loading []float64
	for label, size := range []int{15, 60, 45, 30} {
		for i := range size {
			want, loading = append(want, label), append(loading, 0.95-0.3*float64(i)/float64(size))
		}
	}
	between := [4][4]float64{{}, {0, 1, 0.3, 0}, {0, 0.3, 1, 0}, {0, 0, 0, 1}}
	rng, similarity := random.New(1), matrix.NewTriangle[float64](len(want))
	for i := range want {
		for j := range i {
			similarity.Row(i)[j] = loading[i]*loading[j]*between[want[i]][want[j]] + 1e-4*rng.Float64()
		}
	}
	tree, err := Average(t.Context(), similarity.Clone())
	if err != nil {
		t.Fatal(err)
	}
	if got := tree.TreeCut(20, false); !slices.Equal(got, want) {
		t.Errorf("the tree cut gave %v", got)
	}
	distance := func(i, j int) float64 { return 1 - similarity.At(i, j) }
	if got := tree.HybridCut(distance, 20, 1); !slices.Equal(got, want) {
		t.Errorf("the hybrid cut gave %v", got)
	}
	// Too small to stand alone, group 2 joins its neighbour, and group 3 is dropped.
	for i, label := range want {
		want[i] = []int{0, 1, 1, 0}[label]
	}
	if got := tree.HybridCut(distance, 50, 1); !slices.Equal(got, want) {
		t.Errorf("for groups of 50, the hybrid cut gave %v", got)
	}
}

func TestAPieceEndsAfterALongRunOfLowLeaves(t *testing.T) {
	const minSize = 6
	for _, c := range []struct {
		name, heights string
		want          []int
	}{
		{"two pieces", "9981111" + "9981111", []int{7}},
		{"a short run", "9999811" + "9981111", nil},
		{"a short last piece", "9981111" + "9811", nil},
		{"a small piece that is higher", "9981111" + "9984444" + "998111111111", []int{7, 14}},
		{"a small piece that is lower", "9984444" + "9981111" + "998111111111", []int{14}},
	} {
		var h []float64
		for _, digit := range c.heights {
			h = append(h, float64(digit-'0'))
		}
		if got := boundaries(h, 5, minSize); !slices.Equal(got, c.want) {
			t.Errorf("%s: pieces end at %v, want %v", c.name, got, c.want)
		}
	}
}

// The core of ten leaves is their first eight. It may scatter over 0.64 of the way up to the ceiling of 0.99.
func TestALoneBranchIsAClusterOnlyIfItsCoreIsTight(t *testing.T) {
	for spread, want := range map[float64]int{0.65: 1, 0.66: 0} {
		joins := slices.Concat([]float64{0, 0}, slices.Repeat([]float64{spread}, 8), []float64{1})
		tree := Tree{{0, 1, 0}}
		for leaf := 2; leaf < len(joins); leaf++ {
			tree = append(tree, Merge{leaf, len(joins) + leaf - 2, joins[leaf]})
		}
		got := tree.HybridCut(func(i, j int) float64 { return joins[max(i, j)] }, 10, 0)
		if !slices.Equal(got, append(slices.Repeat([]int{want}, 10), 0)) {
			t.Errorf("a spread of %g gave %v", spread, got)
		}
	}
}

func TestAClusterAdoptsWithinItsDiameterAboveTheCeiling(t *testing.T) {
	toEarlier := []float64{0, 0.7, 0.6, 0.8}
	h := hybrid{distance: func(i, j int) float64 { return toEarlier[max(i, j)] }, ceiling: 0.5}
	cluster := &branch{leaves: []int{0, 1}, cluster: true}
	h.offer([]int{2}, []*branch{cluster})
	h.offer([]int{3}, []*branch{cluster})
	if !slices.Equal(cluster.adopted, []int{2}) {
		t.Errorf("it adopted %v", cluster.adopted)
	}
}
