package graph

import (
	"cmp"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// New returns the graph with the given edges between names, which are sorted.
// Loops are left out, and a repeated edge keeps its greatest weight.
func New(names []string, edges []Edge) *Graph {
	g := &Graph{Names: names, Start: make([]int, len(names)+1)}
	g.fill(edges)
	g.closeGaps(g.sortNeighbours())
	return g
}

// fill lists each edge at both its ends, by a counting sort in which each worker has a part of the edges.
func (g *Graph) fill(edges []Edge) {
	size := 1 + max(len(edges)/parallel.Workers(), g.Nodes())
	next := make([][]int, (len(edges)+size-1)/size) // of each part and node: a count, and then a place
	parallel.Briefly(len(edges), size, func(from, to int) {
		counts := make([]int, g.Nodes())
		for _, e := range edges[from:to] {
			counts[e.A]++
			counts[e.B]++
		}
		next[from/size] = counts
	})
	var at int
	for node := range g.Nodes() {
		for _, part := range next {
			part[node], at = at, at+part[node]
		}
		g.Start[node+1] = at
	}
	g.Adjacent, g.Weight = make([]int32, at), make([]float64, at)
	parallel.Briefly(len(edges), size, func(from, to int) {
		next := next[from/size]
		for _, e := range edges[from:to] {
			g.Adjacent[next[e.A]], g.Weight[next[e.A]] = e.B, e.Weight
			next[e.A]++
			g.Adjacent[next[e.B]], g.Weight[next[e.B]] = e.A, e.Weight
			next[e.B]++
		}
	})
}

// sortNeighbours sorts the list of each node, and returns how long it is without loops and repeats.
func (g *Graph) sortNeighbours() (degrees []int) {
	degrees = make([]int, g.Nodes())
	parallel.Briefly(g.Nodes(), 256, func(from, to int) {
		var keys []uint64 // a neighbour, and then its place in given
		var given []float64
		for node := from; node < to; node++ {
			neighbours, weights, n := g.Neighbours(node), g.Weights(node), 0
			keys, given = keys[:0], append(given[:0], weights...)
			for k, other := range neighbours {
				if int(other) != node {
					keys = append(keys, uint64(other)<<32|uint64(k))
				}
			}
			slices.Sort(keys)
			for _, key := range keys {
				if other, weight := int32(key>>32), given[uint32(key)]; n == 0 || neighbours[n-1] != other {
					neighbours[n], weights[n] = other, weight
					n++
				} else if cmp.Less(weights[n-1], weight) {
					weights[n-1] = weight
				}
			}
			degrees[node] = n
		}
	})
	return degrees
}

// closeGaps cuts the list of each node down to its degree.
func (g *Graph) closeGaps(degrees []int) {
	var at int
	for node, degree := range degrees {
		if from := g.Start[node]; from > at {
			copy(g.Adjacent[at:], g.Adjacent[from:from+degree])
			copy(g.Weight[at:], g.Weight[from:from+degree])
		}
		g.Start[node], at = at, at+degree
	}
	g.Start[g.Nodes()], g.Adjacent, g.Weight = at, g.Adjacent[:at], g.Weight[:at]
}
