// Package cluster divides a network into groups of closely linked nodes, by
// Markov clustering (MCL) or by maximising modularity (Louvain and Leiden).
package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/stats"
)

// Method is a way to cluster a network.
type Method string

// The methods.
const (
	MCL     Method = "mcl"
	Louvain Method = "louvain"
	Leiden  Method = "leiden"
)

// Options are the settings of Find.
type Options struct {
	Method     Method
	Inflation  float64 // of MCL; higher gives smaller clusters
	Resolution float64 // of modularity; higher gives smaller clusters
	Weighted   bool    // use the weights of edges, which must then be positive
	Seed       uint64  // orders the nodes for Louvain and Leiden
}

// DefaultOptions returns the settings of the LMSM paper's baseline.
func DefaultOptions() Options { return Options{Method: MCL, Inflation: 2, Resolution: 1, Seed: 1} }

// Check returns an error if a setting is out of range.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]Method{MCL, Louvain, Leiden}, o.Method):
		return fmt.Errorf("method %q is not known: choose mcl, louvain or leiden", o.Method)
	case !(o.Inflation >= 1.1 && o.Inflation <= 30):
		return fmt.Errorf("inflation must be from 1.1 to 30, not %g", o.Inflation)
	case !(o.Resolution > 0) || math.IsInf(o.Resolution, 0):
		return fmt.Errorf("resolution must be above 0, not %g", o.Resolution)
	}
	return nil
}

// Partition gives each node of a network one cluster.
type Partition struct {
	// Clusters lists the nodes of each cluster. Larger clusters come first, and
	// equal ones in the order of their first nodes.
	Clusters [][]int
	Of       []int // the cluster of each node
	// Modularity is the share of edge weight within clusters, less the resolution
	// times the share expected from the nodes' degrees (Newman and Girvan 2004).
	Modularity float64
}

// Find clusters a network.
func Find(ctx context.Context, g *graph.Graph, opts Options) (*Partition, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	net, err := newNetwork(g, opts.Weighted)
	if err != nil {
		return nil, err
	}
	var labels []int32
	if opts.Method == MCL {
		labels, err = markov(ctx, net, opts.Inflation)
	} else {
		labels, err = maximiseModularity(ctx, net, opts)
	}
	if err != nil {
		return nil, err
	}
	p := &Partition{Clusters: groups(labels, renumber(labels)), Of: make([]int, len(labels))}
	if p.Modularity, err = net.modularity(ctx, labels, opts.Resolution); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.Clusters, func(a, b []int) int { return len(b) - len(a) })
	for c, nodes := range p.Clusters {
		for _, v := range nodes {
			p.Of[v] = c
		}
	}
	return p, nil
}

// Shape describes a cluster's place in its network.
type Shape struct {
	Within, Out int // edges with both ends in the cluster, and with one
	Hub         int // the node with most neighbours in the cluster
}

// Shape returns the shape of cluster c in the network that was clustered.
func (p *Partition) Shape(g *graph.Graph, c int) (shape Shape) {
	most := -1
	for _, v := range p.Clusters[c] {
		within := 0
		for _, w := range g.Neighbours(v) {
			if p.Of[w] == c {
				within++
			}
		}
		shape.Within, shape.Out = shape.Within+within, shape.Out+g.Degree(v)-within
		if within > most {
			shape.Hub, most = v, within
		}
	}
	shape.Within /= 2
	return shape
}

// singletons returns labels that put each of n nodes by itself.
func singletons(n int) []int32 { return stats.IndicesOf[int32](n) }

// renumber makes labels count from 0 in order of appearance, and returns how many
// there are. No label may exceed the number of nodes.
func renumber(labels []int32) (count int) {
	numbers := make([]int32, len(labels))
	for v, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = int32(count)
		}
		labels[v] = numbers[label] - 1
	}
	return count
}

// groups returns the nodes that bear each label.
func groups(labels []int32, count int) [][]int {
	nodes := make([][]int, count)
	for v, label := range labels {
		nodes[label] = append(nodes[label], v)
	}
	return nodes
}
