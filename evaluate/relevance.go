package evaluate

import (
	"context"
	"errors"
	"math"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/svm"
	"github.com/spicule-bio/spicule/stats"
)

// binaryRelevance trains a support vector machine for each subtype against the
// rest, with e1071's defaults: cost 1, and a radial kernel on standardised genes.
type binaryRelevance struct {
	classes expr.Groups
	folds   int
	foldOf  []int
	// byFold standardises the genes anew on each training fold. Otherwise one
	// kernel, which no label enters, serves all folds.
	byFold bool
	platt  bool // makes the evidence the log odds of Platt's probability, as in utiml
	seed   uint64
}

// crossValidate returns the evidence of each sample for each subtype, from
// machines that did not train on it. It is positive where a machine says yes.
func (b binaryRelevance) crossValidate(ctx context.Context, x matrix.Dense) (evidence matrix.Dense, converged bool, err error) {
	evidence = matrix.New(x.Cols, len(b.classes.Names))
	var kernel matrix.Dense
	for fold := range b.folds {
		train, test := stats.Split(b.foldOf, fold)
		if b.byFold {
			kernel = radialKernel(standardisedOn(x, train))
		} else if fold == 0 {
			kernel = radialKernel(x)
		}
		for class, name := range b.classes.Names {
			labels := b.labels(train, class)
			machine, err := svm.Train(ctx, kernel, labels, svm.DefaultOptions())
			if errors.Is(err, svm.ErrOneClass) { // the fold holds all the patients of the class, or of the others
				for _, i := range test {
					evidence.Set(i, class, float64(labels[train[0]]))
				}
				continue
			}
			if err != nil || !machine.Converged {
				return evidence, false, err
			}
			sigmoid := svm.Sigmoid{Slope: 1}
			if b.platt {
				if sigmoid, err = svm.Calibrate(ctx, kernel, labels, svm.DefaultOptions(), random.Nth(b.seed, fold, "Platt", name)); err != nil {
					return evidence, false, err
				}
			}
			for _, i := range test {
				evidence.Set(i, class, sigmoid.Slope*machine.Decisions[i]+sigmoid.Intercept)
			}
		}
	}
	return evidence, true, nil
}

func (b binaryRelevance) labels(train []int, class int) []svm.Label {
	labels := make([]svm.Label, len(b.foldOf))
	for _, i := range train {
		if labels[i] = svm.Negative; b.classes.Of[i] == class {
			labels[i] = svm.Positive
		}
	}
	return labels
}

// standardisedOn returns x in units of each gene's standard deviation among some
// samples. A gene that does not vary among them becomes zeros.
func standardisedOn(x matrix.Dense, samples []int) matrix.Dense {
	scaled := matrix.New(x.Rows, x.Cols)
	for j := range x.Rows {
		if _, sd := stats.Standardise(stats.Pick(x.Row(j), samples)); sd > 0 {
			matrix.Axpy(1/sd, x.Row(j), scaled.Row(j))
		}
	}
	return scaled
}

// radialKernel returns exp(-|a - b|²/genes) for each two samples a and b.
func radialKernel(x matrix.Dense) matrix.Dense {
	samples := x.T()
	kernel, squares := matrix.MulT(samples, samples), make([]float64, x.Cols)
	for a := range squares {
		row := kernel.Row(a)
		squares[a] = row[a]
		for b, product := range row[:a+1] {
			row[b] = math.Exp((2*product - squares[a] - squares[b]) / float64(x.Rows))
			kernel.Set(b, a, row[b])
		}
	}
	return kernel
}
