package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/graph/cluster"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
)

var methods = []cluster.Method{cluster.MCL, cluster.Louvain, cluster.Leiden}

func options(method cluster.Method) cluster.Options {
	opts := cluster.DefaultOptions()
	opts.Method = method
	return opts
}

func find(tb testing.TB, g *graph.Graph, opts cluster.Options) *cluster.Partition {
	tb.Helper()
	p, err := cluster.Find(tb.Context(), g, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func name(node int) string { return fmt.Sprintf("G%06d", node) }

// planted returns a graph in which node v belongs to group v mod groups, and the
// given share of edges ignores the groups.
func planted(nodes, groups, edges int, stray float64) *graph.Graph {
	rng := random.Nth(1, edges)
	var builder graph.Builder
	for range edges {
		a, b := rng.IntN(nodes), rng.IntN(nodes)
		if rng.Float64() >= stray {
			b += a%groups - b%groups
		}
		builder.Add(name(a), name(b), 0.1+rng.Float64())
	}
	return builder.Graph()
}

// samePartition reports whether two labellings group the nodes alike.
func samePartition[A, B comparable](a []A, b []B) bool {
	for v := range a {
		if slices.Index(a, a[v]) != slices.Index(b, b[v]) {
			return false
		}
	}
	return len(a) == len(b) && len(a) > 0
}

func sppcNetwork(t *testing.T) *graph.Graph {
	t.Helper()
	var builder graph.Builder
	for _, row := range sharedtest.Table(t, "reference/lmsm/sppc_network.tsv").Rows {
		builder.Add(row[0], row[1], 1)
	}
	return builder.Graph()
}

func TestMCLMatchesRAndTheMCLProgram(t *testing.T) {
	g := sppcNetwork(t)
	p := find(t, g, cluster.DefaultOptions())
	reference := sharedtest.Table(t, "reference/lmsm/mcl_clusters.tsv")
	var got []int
	for _, gene := range reference.Texts("gene") {
		node, _ := g.Find(gene)
		got = append(got, p.Of[node])
	}
	for _, column := range []string{"cluster_r", "cluster_mcl_program"} {
		if !samePartition(got, reference.Texts(column)) {
			t.Errorf("the %d clusters differ from %s", len(p.Clusters), column)
		}
	}
}

// denseMCL is the textbook process, with no pruning.
func denseMCL(g *graph.Graph, inflation float64) (labels []int) {
	m := matrix.New(g.Nodes(), g.Nodes())
	for v := range m.Rows {
		m.Set(v, v, slices.Max(g.Weights(v)))
		for k, w := range g.Neighbours(v) {
			m.Set(v, int(w), g.Weights(v)[k])
		}
	}
	for range 60 {
		for v := range m.Rows {
			floats.Scale(1/floats.Sum(m.Row(v)), m.Row(v))
		}
		m = matrix.Mul(m, m)
		for i, chance := range m.Data {
			m.Data[i] = math.Pow(chance, inflation)
		}
	}
	for v := range m.Rows {
		labels = append(labels, floats.MaxIdx(m.Row(v)))
	}
	return labels
}

func TestPruningLeavesMCLsClustersAlone(t *testing.T) {
	g := planted(150, 10, 500, 0.3)
	for _, inflation := range []float64{1.5, 2, 4} {
		opts := cluster.DefaultOptions()
		opts.Inflation, opts.Weighted = inflation, true
		if !samePartition(find(t, g, opts).Of, denseMCL(g, inflation)) {
			t.Errorf("inflation %g: the clusters differ from those without pruning", inflation)
		}
	}
}

// Lone nodes make a network large enough to be pruned hard, and change nothing else.
func TestHardPruningMovesFewNodes(t *testing.T) {
	g := planted(600, 6, 7000, 0.3)
	names := slices.Clone(g.Names)
	for v := g.Nodes(); v < 6000; v++ {
		names = append(names, name(v))
	}
	light, hard := find(t, g, cluster.DefaultOptions()), find(t, graph.New(names, slices.Collect(g.Edges())), cluster.DefaultOptions())
	moved := g.Nodes()
	for _, nodes := range light.Clusters {
		together := make([]int, len(hard.Clusters))
		for _, v := range nodes {
			together[hard.Of[v]]++
		}
		moved -= slices.Max(together)
	}
	if clusters := len(hard.Clusters) - (len(names) - g.Nodes()); moved > 12 || clusters < len(light.Clusters)*9/10 {
		t.Errorf("%d of 600 nodes moved; %d clusters became %d", moved, len(light.Clusters), clusters)
	}
}

func TestMCLKeepsAHubWithMoreNeighboursThanPruningAllows(t *testing.T) {
	var builder graph.Builder
	for leaf := range 1500 {
		builder.Add("hub", name(leaf), 1)
	}
	if p := find(t, builder.Graph(), cluster.DefaultOptions()); len(p.Clusters) != 1 {
		t.Errorf("a star fell into %d clusters", len(p.Clusters))
	}
}

func TestPlantedGroupsAreFound(t *testing.T) {
	g := planted(400, 20, 5000, 0.1)
	truth := make([]int, g.Nodes())
	for v := range truth {
		truth[v] = v % 20
	}
	for _, method := range methods {
		if p := find(t, g, options(method)); !samePartition(p.Of, truth) {
			t.Errorf("%s found %d clusters that are not the 20 planted", method, len(p.Clusters))
		}
	}
}

// The groups are faint, so that any change in the order of the work shows.
func TestClustersDependOnTheSeedButNotOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	g := planted(1000, 20, 3000, 0.6)
	for _, method := range methods {
		opts := options(method)
		opts.Weighted = true
		runtime.GOMAXPROCS(1)
		p := find(t, g, opts)
		runtime.GOMAXPROCS(4)
		if !reflect.DeepEqual(p, find(t, g, opts)) {
			t.Errorf("%s depends on the number of threads", method)
		}
		if opts.Seed++; method != cluster.MCL && slices.Equal(p.Of, find(t, g, opts).Of) {
			t.Errorf("%s ignores the seed", method)
		}
	}
}

func TestLeidenClustersAreConnectedAndBeatLouvains(t *testing.T) {
	g := planted(3000, 30, 6000, 0.5)
	p := find(t, g, options(cluster.Leiden))
	for c, nodes := range p.Clusters {
		reached := []int32{int32(nodes[0])}
		for i := 0; i < len(reached); i++ {
			for _, w := range g.Neighbours(int(reached[i])) {
				if p.Of[w] == c && !slices.Contains(reached, w) {
					reached = append(reached, w)
				}
			}
		}
		if len(reached) != len(nodes) {
			t.Errorf("cluster %d: only %d of %d nodes are connected", c, len(reached), len(nodes))
		}
	}
	if louvain := find(t, g, options(cluster.Louvain)); p.Modularity <= louvain.Modularity {
		t.Errorf("modularity is %g by Leiden and %g by Louvain", p.Modularity, louvain.Modularity)
	}
}

func TestWeightsAndResolutionDecideARing(t *testing.T) {
	var builder graph.Builder
	for v := range 8 {
		builder.Add(name(v), name((v+1)%8), float64(1+99*(v%2)))
	}
	for _, method := range methods {
		opts := options(method)
		opts.Weighted = true
		p := find(t, builder.Graph(), opts)
		if want := []int{0, 1, 1, 2, 2, 3, 3, 0}; !slices.Equal(p.Of, want) {
			t.Errorf("%s: got %v, want %v", method, p.Of, want)
		}
		sharedtest.Near(t, "modularity", []float64{p.Modularity}, []float64{100.0/101 - 0.25}, 1e-12)
		if opts.Resolution = 0.001; method != cluster.MCL && len(find(t, builder.Graph(), opts).Clusters) != 1 {
			t.Errorf("%s splits the ring at a low resolution", method)
		}
	}
}

func TestAwkwardNetworks(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	negative := graph.New([]string{"A", "B"}, []graph.Edge{{A: 0, B: 1, Weight: -1}})
	for _, method := range methods {
		opts := options(method)
		for _, names := range [][]string{nil, {"A", "B"}} {
			if p := find(t, graph.New(names, nil), opts); len(p.Clusters) != len(names) {
				t.Errorf("%s: %d lone nodes gave %v", method, len(names), p.Clusters)
			}
		}
		if _, err := cluster.Find(ended, negative, opts); !errors.Is(err, context.Canceled) {
			t.Errorf("%s after the context ended: %v", method, err)
		}
		opts.Weighted = true
		if _, err := cluster.Find(t.Context(), negative, opts); err == nil || !strings.Contains(err.Error(), "between A and B") {
			t.Errorf("%s with a negative weight: %v", method, err)
		}
	}
}

func TestMCLIsRefusedIfItsFlowsCannotFit(t *testing.T) {
	g := planted(2000, 20, 40_000, 0.5)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(20 << 20))
	if _, err := cluster.Find(t.Context(), g, options(cluster.MCL)); err == nil || !strings.Contains(err.Error(), "--method leiden") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFind(b *testing.B) {
	g := planted(20_000, 100, 1_150_000, 0.3)
	for _, method := range methods {
		b.Run(string(method), func(b *testing.B) {
			for b.Loop() {
				find(b, g, options(method))
			}
		})
	}
}

func ExampleFind() {
	var builder graph.Builder
	for _, pair := range []string{"AB", "BC", "CA", "CD", "DE", "EF", "FD"} {
		builder.Add(pair[:1], pair[1:], 1)
	}
	g := builder.Graph()
	p, _ := cluster.Find(context.Background(), g, cluster.DefaultOptions())
	fmt.Printf("%v, modularity %.3f\n", p.Clusters, p.Modularity)
	fmt.Printf("%+v\n", p.Shape(g, 0))
	// Output:
	// [[0 1 2] [3 4 5]], modularity 0.357
	// {Within:3 Out:1 Hub:0}
}
