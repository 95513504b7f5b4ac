package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/stats"
)

// network is a graph whose nodes may stand for groups of genes. Edges within
// such a group are left out, but still count in its strength.
type network struct {
	adjacent [][]int32
	weights  [][]float64 // of the edges to those
	strength []float64   // the weight of all edges at each node
	total    float64     // of strength
}

// blockNodes is the number of nodes that a worker takes at once.
const blockNodes = 256

func newNetwork(g *graph.Graph, weighted bool) (*network, error) {
	n := g.Nodes()
	net, ones := &network{make([][]int32, n), make([][]float64, n), make([]float64, n), 0}, slices.Repeat([]float64{1}, n)
	for v := range n {
		if net.adjacent[v] = g.Neighbours(v); !weighted {
			net.weights[v], net.strength[v] = ones[:g.Degree(v)], float64(g.Degree(v))
			continue
		}
		net.weights[v] = g.Weights(v)
		for k, weight := range net.weights[v] {
			if !(weight > 0) || math.IsInf(weight, 0) {
				return nil, fmt.Errorf("the edge between %s and %s has weight %g: weights must be positive, so remove such edges or cluster without weights",
					g.Names[v], g.Names[g.Neighbours(v)[k]], weight)
			}
			net.strength[v] += weight
		}
	}
	net.total = floats.Sum(net.strength)
	return net, nil
}

// Nodes returns the number of nodes.
func (net *network) Nodes() int { return len(net.strength) }

// strengths returns the total strength of the nodes with each label.
func (net *network) strengths(labels []int32) []float64 {
	sums := make([]float64, net.Nodes())
	for v, label := range labels {
		sums[label] += net.strength[v]
	}
	return sums
}

// inside returns the weight of a node's edges to those that have its label.
func (net *network) inside(v int, labels []int32) (sum float64) {
	own, weights := labels[v], net.weights[v]
	for k, w := range net.adjacent[v] {
		bits := math.Float64bits(weights[k]) // an integer is chosen without a branch
		if labels[w] != own {
			bits = 0
		}
		sum += math.Float64frombits(bits)
	}
	return sum
}

// modularity is for a network of single genes. It is NaN if that has no edges.
func (net *network) modularity(ctx context.Context, labels []int32, resolution float64) (float64, error) {
	inside, sums := make([]float64, net.Nodes()), net.strengths(labels)
	err := parallel.Blocks(ctx, net.Nodes(), blockNodes, func(from, to int) error {
		for v := from; v < to; v++ {
			inside[v] = net.inside(v, labels)
		}
		return nil
	})
	return floats.Sum(inside)/net.total - resolution*floats.Dot(sums, sums)/(net.total*net.total), err
}

// aggregate returns the network that has one node for each of count labels.
func (net *network) aggregate(ctx context.Context, labels []int32, count int) (*network, error) {
	coarse, nodes := &network{make([][]int32, count), make([][]float64, count), net.strengths(labels)[:count], net.total}, groups(labels, count)
	return coarse, parallel.With(ctx, count, func() *links { return newLinks(count) }, func(links *links, label int) error {
		for _, v := range nodes[label] {
			links.add(net, v, labels)
		}
		others := slices.DeleteFunc(slices.Clone(links.labels()), func(other int32) bool { return int(other) == label })
		coarse.adjacent[label], coarse.weights[label] = others, stats.Pick(links.weight, others)
		links.reset()
		return nil
	})
}

// links adds up the weight of some nodes' edges by the label at the other end.
type links struct {
	weight []float64
	met    []int32
	count  int // of met
}

func newLinks(labels int) *links {
	return &links{weight: make([]float64, labels), met: make([]int32, labels+1)}
}

func (l *links) add(net *network, v int, labels []int32) {
	weights := net.weights[v]
	for k, w := range net.adjacent[v] {
		l.addOne(labels[w], weights[k])
	}
}

func (l *links) addOne(label int32, weight float64) {
	l.met[l.count] = label // kept only if new, which spares a branch
	var isNew int
	if math.Float64bits(l.weight[label]) == 0 {
		isNew = 1
	}
	l.count += isNew
	l.weight[label] += weight
}

func (l *links) labels() []int32 { return l.met[:l.count] }

func (l *links) reset() {
	for _, label := range l.labels() {
		l.weight[label] = 0
	}
	l.count = 0
}
