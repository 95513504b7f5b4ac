// Package coexpr finds modules of co-expressed genes.
package coexpr

import (
	"context"
	"fmt"
	"math"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/numeric/hclust"
	"github.com/spicule-bio/spicule/stats"
)

// Cut is a way to cut the tree of genes into modules.
type Cut string

// The two dynamic cuts. LMSM uses the first, and WGCNA usually the second.
const (
	TreeCut   Cut = "tree"
	HybridCut Cut = "hybrid"
)

// WGCNAOptions are the settings of WGCNA.
type WGCNAOptions struct {
	Power   int  // of the adjacency; 0 picks it by the scale-free fit
	Signed  bool // whether negatively correlated genes count as far apart
	Cut     Cut
	MinSize int
	// DeepSplit makes the cut finer: 0 or 1 for TreeCut, 0 to 4 for HybridCut.
	// A negative value stands for R's defaults, which are 0 and 1.
	DeepSplit int
	// MergeHeight unites modules whose eigengenes are closer than this in 1 - r. 0 merges none.
	MergeHeight float64
	// AsPublished picks the first power that fits, even if the degree distribution
	// rises or the power leaves the genes with next to no connections. It also keeps
	// modules that are no tighter than shuffled genes give.
	AsPublished bool
	Seed        uint64 // of that shuffle
}

// DefaultWGCNAOptions returns the settings of the LMSM paper.
func DefaultWGCNAOptions() WGCNAOptions {
	return WGCNAOptions{Cut: TreeCut, MinSize: 20, DeepSplit: -1}
}

// Check reports settings that are out of range.
func (o WGCNAOptions) Check() error {
	switch {
	case o.Power < 0 || o.Power > maxPower:
		return fmt.Errorf("power is %d: it must be from 1 to %d, or 0 to pick one", o.Power, maxPower)
	case o.Cut != TreeCut && o.Cut != HybridCut:
		return fmt.Errorf("cut %q is not known: choose %s or %s", o.Cut, TreeCut, HybridCut)
	case o.MinSize < 2:
		return fmt.Errorf("min-size is %d: it must be 2 or more", o.MinSize)
	case o.DeepSplit > hclust.MaxDeepSplit || o.Cut == TreeCut && o.DeepSplit > 1:
		return fmt.Errorf("deep-split is %d: the tree cut takes 0 or 1, and the hybrid cut 0 to %d", o.DeepSplit, hclust.MaxDeepSplit)
	case !(o.MergeHeight >= 0 && o.MergeHeight <= 1):
		return fmt.Errorf("merge-height is %g: it must be from 0 to 1", o.MergeHeight)
	}
	return nil
}

// GeneModules is what every method finds.
type GeneModules struct {
	Labels  []int         // of each gene: k for module Mk (of several, that where it loads most), 0 for none
	Modules []geneset.Set // M1, M2, ... by falling size
	// Eigengenes has a row for each module: its first principal component.
	Eigengenes *expr.Matrix
	Explained  []float64 // the share of each module's variance in its eigengene
}

// WGCNAResult holds the modules that WGCNA found, and how.
type WGCNAResult struct {
	Fits      []ScaleFreeFit // for each power tried
	Power     int
	ScaleFree bool // whether the network is so at that power
	Tree      hclust.Tree
	ByChance  int // branches that were set aside, as shuffled genes give groups about as tight
	GeneModules
}

const (
	// MinSamples is the least number of samples, less covariates, that WGCNA takes.
	MinSamples = 4
	// doubleLimit is the most genes whose overlap is computed in double precision.
	doubleLimit = 4000
)

// WGCNA finds modules by weighted correlation network analysis (Langfelder and
// Horvath 2008). The adjacency of two genes is a = |r|^power, or ((1+r)/2)^power
// if signed. Genes are clustered by average linkage on their topological overlap,
// and the tree is cut dynamically. All genes are clustered together, never in blocks.
func WGCNA(ctx context.Context, genes *expr.Matrix, o WGCNAOptions) (*WGCNAResult, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	samples, err := usableSamples(genes)
	if err != nil {
		return nil, err
	}
	unit := corr.Unit(genes.Values)
	cluster := clusterGenes[float64]
	if unit.Rows > doubleLimit {
		cluster = clusterGenes[float32]
	}
	r, err := cluster(ctx, unit, samples, o)
	if err != nil {
		return nil, err
	}
	modules, err := mergeClose(ctx, unit, groupsOf(r.Labels), o.MergeHeight)
	if err != nil {
		return nil, err
	}
	if !o.AsPublished {
		kept, err := beyondChance(ctx, unit, genes.Covariates, modules, o.Seed)
		if err != nil {
			return nil, err
		}
		r.ByChance, modules = len(modules.members)-len(kept), modules.pick(kept)
	}
	r.Labels = hclust.Label(unit.Rows, modules.members)
	for k, members := range modules.members {
		r.Modules = append(r.Modules, geneset.Set{Name: fmt.Sprint("M", k+1), Genes: stats.Pick(genes.Genes, members)})
	}
	r.Eigengenes = &expr.Matrix{Genes: geneset.Names(r.Modules), Samples: genes.Samples, Values: modules.eigengenes}
	r.Explained = modules.explained
	return r, nil
}

// usableSamples returns the number of samples less covariates, or an error if the data are too few.
func usableSamples(genes *expr.Matrix) (int, error) {
	samples := genes.FreeSamples()
	if samples < MinSamples || len(genes.Genes) < 2 {
		return 0, fmt.Errorf("co-expression needs at least 2 genes, and %d samples beyond the covariates; there are %d and %d",
			MinSamples, len(genes.Genes), samples)
	}
	return samples, nil
}

// clusterGenes goes from the soft threshold to the cut, in one precision.
func clusterGenes[T matrix.Float](ctx context.Context, unit matrix.Dense, samples int, o WGCNAOptions) (*WGCNAResult, error) {
	if err := memory.Check(overlapBytes[T](unit, o.Cut), fmt.Sprintf("clustering %d genes", unit.Rows),
		"keep fewer genes, such as the most variable"); err != nil {
		return nil, err
	}
	net := newNetwork[T](unit, o.Signed)
	r := new(WGCNAResult)
	connectivity, err := net.pickPower(ctx, r, samples, o)
	if err != nil {
		return nil, err
	}
	// Well-connected genes merge first, and linkage is quickest if those come last.
	order := stats.Order(connectivity)
	net.rows = net.rows.PickRows(order)
	overlap, err := net.overlap(ctx, r.Power, stats.Pick(connectivity, order))
	if err != nil {
		return nil, err
	}
	kept := overlap
	if o.Cut == HybridCut {
		kept = overlap.Clone() // linkage overwrites it
	}
	if r.Tree, err = hclust.Average(ctx, overlap); err != nil {
		return nil, err
	}
	r.Tree.Rename(order)
	if o.Cut == TreeCut {
		r.Labels = r.Tree.TreeCut(o.MinSize, o.DeepSplit > 0)
		return r, nil
	}
	if o.DeepSplit < 0 {
		o.DeepSplit = 1
	}
	place := make([]int, len(order))
	for at, gene := range order {
		place[gene] = at
	}
	r.Labels = r.Tree.HybridCut(func(i, j int) float64 { return 1 - float64(kept.At(place[i], place[j])) }, o.MinSize, o.DeepSplit)
	return r, nil
}

// groupsOf returns the items that have label 1, 2, ...
func groupsOf(labels []int) (groups [][]int) {
	for item, label := range labels {
		for len(groups) < label {
			groups = append(groups, nil)
		}
		if label > 0 {
			groups[label-1] = append(groups[label-1], item)
		}
	}
	return groups
}

// network gives adjacencies on demand: each is a power of the inner product of two rows.
type network[T matrix.Float] struct{ rows matrix.Of[T] }

func newNetwork[T matrix.Float](unit matrix.Dense, signed bool) network[T] {
	if !signed {
		return network[T]{matrix.Convert[T](unit)}
	}
	// With a column of ones, and scaled, the inner product is (1+r)/2.
	rows := matrix.NewOf[T](unit.Rows, unit.Cols+1)
	for i := range rows.Rows {
		for j, v := range append(unit.Row(i), 1) {
			rows.Set(i, j, T(v/math.Sqrt2))
		}
	}
	return network[T]{rows}
}
