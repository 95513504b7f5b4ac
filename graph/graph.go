// Package graph holds undirected networks of named genes.
package graph

import (
	"iter"
	"slices"

	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/parallel"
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

// Named is New for names in any order. Nodes that have the same name become one. It overwrites edges.
func Named(names []string, edges []Edge) *Graph {
	sorted, renumbered := stats.Distinct(names), make([]int32, len(names))
	parallel.Briefly(len(names), 1<<10, func(from, to int) {
		for i := from; i < to; i++ {
			node, _ := slices.BinarySearch(sorted, names[i])
			renumbered[i] = int32(node)
		}
	})
	parallel.Briefly(len(edges), 1<<16, func(from, to int) {
		for i, e := range edges[from:to] {
			edges[from+i] = Edge{renumbered[e.A], renumbered[e.B], e.Weight}
		}
	})
	return New(sorted, edges)
}
