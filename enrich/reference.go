package enrich

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// Reference is what a method knows of a cohort: summaries of each gene, and no
// sample's own values.
type Reference struct {
	Method    Method    `json:"method"`
	GSVAScore GSVAScore `json:"gsva_score"`
	Genes     []string  `json:"genes"` // the background
	Means     []float64 `json:"means"`
	SDs       []float64 `json:"sds"`
	Bins      []int     `json:"bins,omitempty"`   // OE: each gene's level of expression, from 0
	Curves    []Curve   `json:"curves,omitempty"` // GSVA: each gene's distribution
}

// Fit learns a reference from a cohort. For GSVA it leaves out constant genes.
func Fit(ctx context.Context, m *expr.Matrix, o Options) (*Reference, error) {
	return FitOn(ctx, m, stats.Indices(len(m.Samples)), o)
}

// FitOn is Fit for some of a cohort's samples, such as those outside a fold. It makes no copy of them.
func FitOn(ctx context.Context, m *expr.Matrix, samples []int, o Options) (*Reference, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if len(samples) < 2 && o.Method != SSGSEA {
		return nil, fmt.Errorf("%s compares samples with each other, so it needs at least two: for a single sample use ssgsea, or predict with a model", o.Method)
	}
	rows := stats.Indices(len(m.Genes))
	if o.Method == GSVA {
		rows = slices.DeleteFunc(rows, func(i int) bool {
			row := m.Values.Row(i)
			return !slices.ContainsFunc(samples, func(j int) bool { return row[j] != row[samples[0]] })
		})
	}
	r := &Reference{
		Method: o.Method, GSVAScore: o.GSVAScore, Genes: stats.Pick(m.Genes, rows),
		Means: make([]float64, len(rows)), SDs: make([]float64, len(rows)),
	}
	if o.Method == GSVA {
		r.Curves = make([]Curve, len(rows))
	}
	err := parallel.Blocks(ctx, len(rows), 128, func(from, to int) error {
		x := make([]float64, len(samples))
		for g := from; g < to; g++ {
			row := m.Values.Row(rows[g])
			for k, j := range samples {
				x[k] = row[j]
			}
			r.Means[g], r.SDs[g] = stats.MeanSD(x)
			if o.Method == GSVA {
				r.Curves[g] = fitCurve(x, r.SDs[g]*bandwidth)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if o.Method == OE {
		r.Bins = binByMean(r.Means)
	}
	return r, nil
}

// Check returns an error unless the parts of a reference, such as one that was
// read from a file, fit together.
func (r *Reference) Check() error {
	if err := (Options{Method: r.Method, GSVAScore: r.GSVAScore, MinSize: 1}).Check(); err != nil {
		return err
	}
	n := len(r.Genes)
	switch {
	case len(r.Means) != n || len(r.SDs) != n:
		return errors.New("not every gene has a mean and a standard deviation")
	case r.Method == OE && (len(r.Bins) != n || slices.ContainsFunc(r.Bins, func(b int) bool { return b < 0 || b >= mostBins })):
		return errors.New("not every gene has a bin")
	case r.Method == GSVA && (len(r.Curves) != n || slices.ContainsFunc(r.Curves, Curve.broken)):
		return errors.New("not every gene has a distribution")
	}
	return nil
}

// Score scores sets in new samples. A sample's scores depend neither on the other
// samples, nor on the other sets, nor on genes that the reference lacks. They are
// NaN for a set that holds none, or all, of the genes that m and r share.
func (r *Reference) Score(ctx context.Context, m *expr.Matrix, sets []geneset.Set) (*expr.Matrix, error) {
	scores, err := r.score(ctx, r.align(m, sets))
	if err != nil {
		return nil, err
	}
	return &expr.Matrix{Genes: geneset.Names(sets), Samples: m.Samples, Values: scores}, nil
}

func (r *Reference) score(ctx context.Context, data *aligned) (scores matrix.Dense, err error) {
	job := fmt.Sprintf("scoring %d sets in %d samples", len(data.sets), data.samples)
	if err := memory.Check(8*data.samples*(len(data.sets)+len(data.rows)), job, "give fewer sets or samples"); err != nil {
		return scores, err
	}
	switch r.Method {
	case OE:
		scores, err = r.oe(ctx, data)
	case GSVA:
		scores, err = r.gsva(ctx, data)
	default:
		scores, err = r.ssGSEA(ctx, data)
	}
	for s, members := range data.sets {
		if len(members) == 0 || len(members) == len(data.rows) {
			copy(scores.Row(s), slices.Repeat([]float64{math.NaN()}, data.samples))
		}
	}
	return scores, err
}

// aligned is expression cut down to the genes of a reference, in its order.
type aligned struct {
	samples int
	rows    [][]float64
	known   []int   // each row's position in the reference
	sets    [][]int // the rows of each set
}

func (r *Reference) align(m *expr.Matrix, sets []geneset.Set) *aligned {
	data := &aligned{samples: len(m.Samples), sets: make([][]int, len(sets))}
	measured, rowOf := expr.NewIndex(m.Genes), make(expr.Index, len(r.Genes))
	for g, gene := range r.Genes {
		if i, ok := measured[gene]; ok {
			rowOf[gene] = len(data.rows)
			data.rows, data.known = append(data.rows, m.Values.Row(i)), append(data.known, g)
		}
	}
	for s, set := range sets {
		data.sets[s], _ = rowOf.Find(set.Genes)
	}
	return data
}
