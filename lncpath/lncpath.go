// Package lncpath finds the pathways that a set of lncRNAs influences, by the
// method LncRNAs2Pathways (Han et al. 2017, Scientific Reports 7:46566).
//
// The paper has three steps:
//
//  1. [Coexpression] and [Integrate] build a network of coding and non-coding genes.
//  2. [Analysis.Rank] walks that network from the lncRNAs, and ranks the coding genes by closeness.
//  3. [Analysis.Test] scores each pathway on the ranking, and compares the score with chance.
//
// Unlike the authors' package LncPath, it counts a repeated edge once, ranks every
// coding gene once whether or not the walk reaches it, and gives no p-value of 0.
package lncpath

import (
	"errors"
	"fmt"
	"math"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
)

// Options are the settings of an analysis.
type Options struct {
	Restart          float64 // chance at each step that the walk returns to the query
	MinSize, MaxSize int     // limits on a pathway's coding genes in the network
	Permutations     int     // the most draws of each null
	MatchDegree      bool    // whether random lncRNAs have about the degrees of the query's
	// SkipLabels leaves out the test of shuffled gene labels for a single lncRNA, which does not need it.
	SkipLabels bool `json:"-"`
	// MaxPAdj is the false discovery rate below which a pathway is significant.
	MaxPAdj float64
	// Top, unless 0, limits a result to that many pathways, or to its significant ones if they are more.
	Top int
	// AsPublished takes p-values from shuffled gene labels alone, as LncPath does.
	// That finds pathways for nearly any lncRNAs.
	AsPublished bool
	Seed        uint64
}

// DefaultOptions returns the paper's settings, with enough draws for a lone pathway to be significant.
func DefaultOptions() Options {
	return Options{Restart: 0.7, MinSize: 15, MaxSize: 500, Permutations: 100_000, MatchDegree: true, MaxPAdj: 0.05, Seed: 1}
}

// Check reports a setting that is out of range.
func (o Options) Check() error {
	switch {
	case !(o.Restart >= 0.05 && o.Restart <= 0.95):
		return fmt.Errorf("restart is %g: give a probability from 0.05 to 0.95", o.Restart)
	case o.MinSize < 1 || o.MaxSize < o.MinSize:
		return fmt.Errorf("min-size is %d and max-size %d: give 1 <= min-size <= max-size", o.MinSize, o.MaxSize)
	case o.Permutations < 1:
		return fmt.Errorf("permutations is %d: give a positive number", o.Permutations)
	case !(o.MaxPAdj > 0 && o.MaxPAdj <= 1):
		return fmt.Errorf("max-padj is %g: give a rate above 0 and at most 1", o.MaxPAdj)
	case o.Top < 0:
		return fmt.Errorf("top is %d: give a positive number, or 0 for all", o.Top)
	}
	return nil
}

// Analysis is a network with pathways, ready for queries. It keeps what queries
// can share, and is not safe for concurrent use.
type Analysis struct {
	// Pathways are those of a size to test, cut down to the network's coding genes.
	Pathways []geneset.Set
	// Skipped names the pathways that are too small or too large.
	Skipped []string

	options Options
	network *graph.Graph
	classes []expr.Class
	walk    *walk
	members [][]int32 // the genes of each pathway, as positions in walk.genes
	singles singles
	// landmarks is the panel by which screens judge ranks, once one has needed it.
	landmarks *panel
}

// New prepares an analysis. Classes has the class of each node. The walk passes
// through every node and ignores the weights of edges.
func New(network *graph.Graph, classes []expr.Class, pathways []geneset.Set, o Options) (*Analysis, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if len(classes) != network.Nodes() {
		return nil, fmt.Errorf("%d classes for %d nodes", len(classes), network.Nodes())
	}
	a := &Analysis{options: o, network: network, classes: classes, walk: newWalk(network, classes, o.Restart)}
	for _, pathway := range pathways {
		kept, members := geneset.Set{Name: pathway.Name, Description: pathway.Description}, []int32(nil)
		for _, gene := range pathway.Genes {
			if node, ok := network.Find(gene); ok && classes[node] == expr.MRNA {
				kept.Genes, members = append(kept.Genes, gene), append(members, a.walk.gene(node))
			}
		}
		// A pathway of every gene has nothing to stand out from.
		if size := len(members); size < o.MinSize || size > o.MaxSize || size == len(a.walk.genes) {
			a.Skipped = append(a.Skipped, pathway.Name)
			continue
		}
		a.Pathways, a.members = append(a.Pathways, kept), append(a.members, members)
	}
	return a, nil
}

// Query is a set of lncRNAs of the network.
type Query struct {
	Name    string
	LncRNAs []string
	// Weights, which are positive, say how often the walk restarts at each lncRNA. Nil means equally.
	Weights []float64
}

func (q Query) weight(i int) float64 {
	if q.Weights == nil {
		return 1
	}
	return q.Weights[i]
}

// sourcesOf checks a query, and returns where its walk starts.
func (a *Analysis) sourcesOf(q Query) (sources, error) {
	if len(q.LncRNAs) == 0 || q.Weights != nil && len(q.Weights) != len(q.LncRNAs) {
		return nil, fmt.Errorf("query %q has %d lncRNAs and %d weights", q.Name, len(q.LncRNAs), len(q.Weights))
	}
	from, seen := make(sources, len(q.LncRNAs)), map[int]bool{}
	for i, name := range q.LncRNAs {
		var err error
		node, ok := a.network.Find(name)
		switch w := q.weight(i); {
		case !ok || a.classes[node] != expr.LncRNA:
			err = errors.New("is not a lncRNA of the network")
		case seen[node]:
			err = errors.New("is repeated")
		case !(w > 0) || math.IsInf(w, 0):
			err = fmt.Errorf("has weight %g: give a positive number", w)
		}
		if err != nil {
			return nil, fmt.Errorf("query %q: %s %w", q.Name, name, err)
		}
		from[i], seen[node] = source{a.walk.row[node], q.weight(i)}, true
	}
	return from.normalised(), nil
}
