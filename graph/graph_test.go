package graph_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/graph"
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
