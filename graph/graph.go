// Package graph holds undirected networks of named genes.
package graph

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/stats"
)

// Graph is an undirected, weighted network with no loops and no repeated edges.
// Nodes are numbered in the order of their names, so the order in which edges
// were given never changes a result.
type Graph struct {
	Names []string
	// The neighbours of node i, in rising order, are Adjacent[Start[i]:Start[i+1]],
	// and the same range of Weight holds the weights of those edges.
	Start    []int
	Adjacent []int32
	Weight   []float64
}

// Edge joins two nodes.
type Edge struct {
	A, B   int32
	Weight float64
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.Names) }

// Size returns the number of edges.
func (g *Graph) Size() int { return len(g.Adjacent) / 2 }

// Degree returns the number of neighbours of a node.
func (g *Graph) Degree(node int) int { return g.Start[node+1] - g.Start[node] }

// Neighbours returns a view of a node's neighbours.
func (g *Graph) Neighbours(node int) []int32 { return g.Adjacent[g.Start[node]:g.Start[node+1]] }

// Weights returns a view of the weights of a node's edges.
func (g *Graph) Weights(node int) []float64 { return g.Weight[g.Start[node]:g.Start[node+1]] }

// Find returns the node of that name.
func (g *Graph) Find(name string) (node int, ok bool) { return slices.BinarySearch(g.Names, name) }

// Edges yields each edge once, with A < B.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for a := range g.Nodes() {
			for k, b := range g.Neighbours(a) {
				if a < int(b) && !yield(Edge{int32(a), b, g.Weights(a)[k]}) {
					return
				}
			}
		}
	}
}

// New returns the graph with the given edges between names, which are sorted.
// Loops are left out, and a repeated edge keeps its greatest weight.
// New reorders edges.
func New(names []string, edges []Edge) *Graph {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.A == e.B })
	for i, e := range edges {
		edges[i].A, edges[i].B = min(e.A, e.B), max(e.A, e.B)
	}
	byB := make([]Edge, len(edges))
	sortByEnd(byB, edges, len(names), func(e Edge) int32 { return e.B })
	sortByEnd(edges, byB, len(names), func(e Edge) int32 { return e.A })
	edges = uniteRepeats(edges)

	g := &Graph{names, make([]int, len(names)+1), make([]int32, 2*len(edges)), make([]float64, 2*len(edges))}
	for _, e := range edges {
		g.Start[e.A+1]++
		g.Start[e.B+1]++
	}
	for i := range names {
		g.Start[i+1] += g.Start[i]
	}
	next := slices.Clone(g.Start)
	for _, e := range edges {
		for _, ends := range [2][2]int32{{e.A, e.B}, {e.B, e.A}} {
			g.Adjacent[next[ends[0]]], g.Weight[next[ends[0]]] = ends[1], e.Weight
			next[ends[0]]++
		}
	}
	return g
}

// sortByEnd is a stable counting sort of src into dst.
func sortByEnd(dst, src []Edge, nodes int, end func(Edge) int32) {
	next := make([]int, nodes+1)
	for _, e := range src {
		next[end(e)+1]++
	}
	for i := range nodes {
		next[i+1] += next[i]
	}
	for _, e := range src {
		dst[next[end(e)]] = e
		next[end(e)]++
	}
}

func uniteRepeats(sorted []Edge) []Edge {
	distinct := sorted[:0]
	for _, e := range sorted {
		if last := len(distinct) - 1; last < 0 || distinct[last].A != e.A || distinct[last].B != e.B {
			distinct = append(distinct, e)
		} else if cmp.Less(distinct[last].Weight, e.Weight) {
			distinct[last] = e
		}
	}
	return distinct
}

// Builder collects edges by name. The zero value is ready to use.
type Builder struct {
	nodes intern.Table
	edges []Edge
}

// Add adds an edge.
func (b *Builder) Add(geneA, geneB string, weight float64) {
	if len(b.edges) == cap(b.edges) {
		b.edges = slices.Grow(b.edges, len(b.edges)) // append grows long slices by only a quarter
	}
	b.edges = append(b.edges, Edge{b.nodes.Number(geneA), b.nodes.Number(geneB), weight})
}

// Graph returns the graph of the edges added so far.
func (b *Builder) Graph() *Graph { return Named(b.nodes.Names, slices.Clone(b.edges)) }

// Named is New for names in any order. Nodes that have the same name become one.
func Named(names []string, edges []Edge) *Graph {
	sorted, renumbered := stats.Distinct(names), make([]int32, len(names))
	for i, name := range names {
		node, _ := slices.BinarySearch(sorted, name)
		renumbered[i] = int32(node)
	}
	for i, e := range edges {
		edges[i] = Edge{renumbered[e.A], renumbered[e.B], e.Weight}
	}
	return New(sorted, edges)
}
