package graph_test

import (
	"maps"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
)

func TestBuilderGivesOneGraphForEdgesInAnyOrder(t *testing.T) {
	edges := []struct {
		a, b   string
		weight float64
	}{{"C", "A", 1}, {"B", "C", 2}, {"D", "D", 9}, {"A", "C", 3}, {"C", "A", -4}}
	want := &graph.Graph{
		Names: []string{"A", "B", "C", "D"}, Start: []int{0, 1, 2, 4, 4},
		Adjacent: []int32{2, 2, 0, 1}, Weight: []float64{3, 2, 3, 2},
	}
	for first := range edges {
		var b graph.Builder
		for _, e := range slices.Concat(edges[first:], edges[:first]) {
			b.Add(e.a, e.b, e.weight)
		}
		if got := b.Graph(); !reflect.DeepEqual(got, want) {
			t.Errorf("from edge %d: got %+v", first, got)
		}
	}
}

func TestNewMatchesAMapOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const nodes = 600
	rng, want := random.New(1), map[[2]int32]float64{}
	edges := make([]graph.Edge, 20_000)
	for i := range edges {
		e := graph.Edge{A: rng.Int32N(nodes), B: rng.Int32N(1 + rng.Int32N(nodes)), Weight: rng.Float64()}
		if edges[i] = e; e.A != e.B {
			greatest := max(e.Weight, want[[2]int32{e.A, e.B}])
			want[[2]int32{e.A, e.B}], want[[2]int32{e.B, e.A}] = greatest, greatest
		}
	}
	for _, threads := range []int{1, 7} {
		runtime.GOMAXPROCS(threads)
		g, got := numbered(nodes, edges), map[[2]int32]float64{}
		for a := range nodes {
			for k, b := range g.Neighbours(a) {
				got[[2]int32{int32(a), b}] = g.Weights(a)[k]
			}
			if !slices.IsSorted(g.Neighbours(a)) {
				t.Fatalf("%d threads: node %d has neighbours %v", threads, a, g.Neighbours(a))
			}
		}
		if !maps.Equal(got, want) || 2*g.Size() != len(want) {
			t.Errorf("%d threads: got %d edges that are not the %d given", threads, g.Size(), len(want)/2)
		}
	}
}

func TestGraphAnswersForItsNodesAndEdges(t *testing.T) {
	g := graph.New([]string{"A", "B", "C"}, []graph.Edge{{A: 2, B: 1, Weight: 5}, {A: 1, B: 0, Weight: 7}})
	b, found := g.Find("B")
	if _, stray := g.Find("AA"); !found || stray || g.Nodes() != 3 || g.Size() != 2 || g.Degree(b) != 2 {
		t.Errorf("wrong counts or look-ups in %+v", g)
	}
	if !slices.Equal(g.Neighbours(b), []int32{0, 2}) || !slices.Equal(g.Weights(b), []float64{7, 5}) {
		t.Errorf("B has neighbours %v with weights %v", g.Neighbours(b), g.Weights(b))
	}
	if got := slices.Collect(g.Edges()); !slices.Equal(got, []graph.Edge{{A: 0, B: 1, Weight: 7}, {A: 1, B: 2, Weight: 5}}) {
		t.Errorf("edges: %v", got)
	}
	if empty := new(graph.Builder).Graph(); empty.Nodes() != 0 || empty.Size() != 0 {
		t.Errorf("empty graph: %+v", empty)
	}
}

func TestNodesThatAreNamedAlikeBecomeOne(t *testing.T) {
	var together graph.Builder
	together.Add("A", "B", 2)
	if got := graph.Named([]string{"B", "A", "A", "B"}, []graph.Edge{{0, 1, 1}, {2, 3, 2}, {2, 1, 3}}); !reflect.DeepEqual(got, together.Graph()) {
		t.Errorf("got %+v", got)
	}
}
