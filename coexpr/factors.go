package coexpr

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/numeric/gfa"
	"github.com/spicule-bio/spicule/stats"
)

// FactorOptions are the settings of SGFA and NMF.
type FactorOptions struct {
	Factors int // to fit; 0 picks the number from the data
	Chains  int // independent runs, whose modules are compared
	Sweeps  int // of each chain; 0 means 500 in SGFA, and at most 5,000 in NMF
	// MinLoading is the least loading of a member: the part of the gene's standard
	// deviation that the factor accounts for. 0 means 0.4.
	MinLoading float64
	MinSize    int
	Seed       uint64
}

// DefaultFactorOptions returns the default settings of SGFA and NMF.
func DefaultFactorOptions() FactorOptions {
	return FactorOptions{Chains: 8, MinSize: 20, Seed: 1}
}

// Check reports settings that are out of range.
func (o FactorOptions) Check() error {
	switch {
	case o.Factors < 0:
		return fmt.Errorf("factors is %d: it must be positive, or 0 to pick one", o.Factors)
	case o.Chains < 1:
		return fmt.Errorf("chains is %d: it must be 1 or more", o.Chains)
	case o.Sweeps != 0 && o.Sweeps < gfa.LeastSweeps:
		return fmt.Errorf("sweeps is %d: it must be %d or more", o.Sweeps, gfa.LeastSweeps)
	case !(o.MinLoading >= 0 && o.MinLoading <= 1):
		return fmt.Errorf("min-loading is %g: it must be from 0 to 1", o.MinLoading)
	case o.MinSize < 2:
		return fmt.Errorf("min-size is %d: it must be 2 or more", o.MinSize)
	}
	return nil
}

// Factor is a pattern over the samples that some genes follow.
type Factor struct {
	Name     string    // M1, M2, ... for modules, and C1, C2, ... for other candidates
	Members  []int     // rows of the genes, by falling size of loading
	Loadings []float64 // of every gene
	// Certainty that each gene belongs: the posterior probability in SGFA, and one
	// minus the adjusted p-value of its correlation with the factor in NMF.
	Certainty  []float64
	Scores     []float64 // of every sample
	Recurrence float64   // the share of chains that found it; NaN if there is only one
	Fault      Fault     // why it is no module; empty for a module
}

// Fault is a reason why a factor is no module.
type Fault string

// The faults.
const (
	TooSmall     Fault = "too few genes"
	OneSided     Fault = "fewer than 2 lncRNAs or 2 mRNAs"
	Outliers     Fault = "driven by one or two samples"
	NotRecurrent Fault = "found by too few chains"
	ByChance     Fault = "no tighter than shuffled genes"
)

// The limits that a module must meet, besides those in FactorOptions.
const (
	usualLoading  = 0.4
	minCertainty  = 0.95
	minSamples    = 3    // effective
	minRecurrence = 0.75 // of chains
	sameModule    = 0.5  // Jaccard index
)

// mostStrong is the most principal components that are compared with noise.
const mostStrong = 100

// Samples returns the effective number of samples that carry the factor,
// (Σx²)²/Σx⁴ for scores x: m if m samples carry it equally, and about a third of
// the cohort if the scores are normal.
func (f Factor) Samples() float64 {
	var squares, fourths float64
	for _, x := range f.Scores {
		squares, fourths = squares+x*x, fourths+x*x*x*x
	}
	return squares * squares / fourths
}

// FactorResult holds the modules that SGFA or NMF found, and how. Modules may overlap.
type FactorResult struct {
	GeneModules
	Factors []Factor // those of the modules, and then the other candidates
	Fitted  int      // the number of factors that each chain started with
	// Traces hold the share of the sum of squares that is fitted, by chain and sweep.
	Traces    [][]float64
	RHat      float64 // see gfa.Result; NaN for NMF
	Converged bool
}

// standardise returns a copy of the genes' values with mean 0 and variance 1, and
// the most factors that they can hold.
func standardise(genes *expr.Matrix, o FactorOptions) (y matrix.Dense, most int, err error) {
	if err := o.Check(); err != nil {
		return y, 0, err
	}
	samples, err := usableSamples(genes)
	if err != nil {
		return y, 0, err
	}
	if most = min(samples, len(genes.Genes)) - 1; o.Factors > most {
		return y, 0, fmt.Errorf("%d genes in %d samples hold at most %d factors, not %d", len(genes.Genes), samples, most, o.Factors)
	}
	y = genes.Values.Clone()
	for j := range y.Rows {
		stats.Standardise(y.Row(j))
	}
	return y, most, nil
}

// checkFactorMemory allows for the copies of the data and for each chain's loadings.
func checkFactorMemory(y matrix.Dense, factors, chains int) error {
	return memory.Check(8*y.Rows*(7*y.Cols+7*factors*chains), fmt.Sprintf("fitting %d factors to %d genes", factors, y.Rows),
		"keep fewer genes, such as the most variable, or run fewer chains")
}

// newFactor moves the scale of the scores into the loadings, since the data fix
// only their product.
func newFactor(loadings, scores, certainty []float64, o FactorOptions) Factor {
	f := Factor{Loadings: slices.Clone(loadings), Certainty: certainty, Scores: slices.Clone(scores)}
	_, sd := stats.Standardise(f.Scores)
	floats.Scale(sd, f.Loadings)
	f.pickMembers(cmp.Or(o.MinLoading, usualLoading), minCertainty)
	return f
}

func (f *Factor) pickMembers(minLoading, minCertainty float64) {
	for j, loading := range f.Loadings {
		if math.Abs(loading) >= minLoading && f.Certainty[j] >= minCertainty {
			f.Members = append(f.Members, j)
		}
	}
	slices.SortStableFunc(f.Members, func(a, b int) int { return cmp.Compare(math.Abs(f.Loadings[b]), math.Abs(f.Loadings[a])) })
}

func (f Factor) fault(o FactorOptions) Fault {
	switch {
	case len(f.Members) < o.MinSize:
		return TooSmall
	case f.Samples() < minSamples:
		return Outliers
	case f.Recurrence < minRecurrence:
		return NotRecurrent
	}
	return ""
}

// keepConsensus makes modules of the factors that the chains agree on, if chance does not explain them.
// Chains can agree on noise, as they all fit the same noise.
func (r *FactorResult) keepConsensus(ctx context.Context, chains [][]Factor, genes *expr.Matrix, o FactorOptions) error {
	factors, unit := consensus(chains, o), corr.Unit(genes.Values)
	var candidates []*Factor
	var members [][]int
	for k, f := range factors {
		if f.Fault == "" {
			candidates, members = append(candidates, &factors[k]), append(members, f.Members)
		}
	}
	modules, err := summarise(ctx, unit, members)
	if err != nil {
		return err
	}
	kept, err := beyondChance(ctx, unit, genes.Covariates, modules, o.Seed)
	if err != nil {
		return err
	}
	for k, f := range candidates {
		if !slices.Contains(kept, k) {
			f.Fault = ByChance
		}
	}
	return r.keep(ctx, factors, genes)
}

// keep orders and names the factors that have members, and makes modules of the faultless.
func (r *FactorResult) keep(ctx context.Context, factors []Factor, genes *expr.Matrix) error {
	factors = slices.DeleteFunc(factors, func(f Factor) bool { return len(f.Members) == 0 })
	slices.SortStableFunc(factors, func(a, b Factor) int { return len(b.Members) - len(a.Members) })
	var others []Factor
	for _, f := range factors {
		if f.Fault != "" {
			f.Name = fmt.Sprint("C", len(others)+1)
			others = append(others, f)
			continue
		}
		f.Name = fmt.Sprint("M", len(r.Modules)+1)
		r.Factors, r.Modules = append(r.Factors, f), append(r.Modules, geneset.Set{Name: f.Name, Genes: stats.Pick(genes.Genes, f.Members)})
	}
	r.Labels = make([]int, len(genes.Genes))
	members := make([][]int, len(r.Factors))
	for k, f := range r.Factors {
		members[k] = f.Members
		for _, j := range f.Members {
			if label := r.Labels[j]; label == 0 || math.Abs(f.Loadings[j]) > math.Abs(r.Factors[label-1].Loadings[j]) {
				r.Labels[j] = k + 1
			}
		}
	}
	r.Factors = append(r.Factors, others...)
	modules, err := summarise(ctx, corr.Unit(genes.Values), members)
	r.Eigengenes = &expr.Matrix{Genes: geneset.Names(r.Modules), Samples: genes.Samples, Values: modules.eigengenes}
	r.Explained = modules.explained
	return err
}
