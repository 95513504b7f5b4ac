package effects

import (
	"errors"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// The reasons to withhold a call.
const (
	fewModuleGenes = "too few of the modules' genes are measured"
	fewOtherGenes  = "too few genes are measured to compare the modules with"
	offScale       = "not on the training scale"
)

// screen says of each sample whether the model applies to it, and fails if most get no call.
func (m *Model) screen(p *Prediction, genes *expr.Matrix, o PredictOptions) error {
	var members []string
	for _, module := range m.Modules {
		members = append(members, module.Genes...)
	}
	members = stats.Distinct(members)
	ofModules, ofAll := countMeasured(genes, members), countMeasured(genes, m.Reference.Genes)
	var each []float64
	each, p.Shift = distances(m.Reference, genes)
	var withheld []int
	for j := range genes.Samples {
		call := Call{GeneShare: float64(ofModules[j]) / float64(len(members)), Distance: each[j]}
		switch alone := o.Standardise == ByModel; {
		case !(call.GeneShare >= o.MinCoverage):
			call.Withheld = fewModuleGenes
		case alone && float64(ofAll[j]) < o.MinCoverage*float64(len(m.Reference.Genes)):
			call.Withheld = fewOtherGenes
		case alone && call.Distance > m.MaxDistance:
			call.Withheld = offScale
		}
		if p.Samples = append(p.Samples, call); call.Withheld != "" {
			withheld = append(withheld, j)
		}
	}
	if 2*len(withheld) <= len(genes.Samples) {
		return nil
	}

	const retrain = "train on the genes of this file with 'classify --genes-of FILE'"
	j := withheld[0]
	problem := words.Sprintf("no call can be made for %d of %s: ", len(withheld), words.Count(len(genes.Samples), "sample"))
	switch p.Samples[j].Withheld {
	case fewModuleGenes:
		problem += words.Sprintf("too few genes are measured. %s has %d of the %d in the model's modules (it lacks %s; the data has %s). "+
			"Give --annotation if the IDs differ in kind, %s, or lower --min-coverage",
			genes.Samples[j], ofModules[j], len(members), words.List(unmeasured(genes, j, members), 2), words.List(genes.Genes, 2), retrain)
	case fewOtherGenes:
		problem += words.Sprintf("too few genes are measured. Scores compare a module with all other genes, and %s has %d of the model's %d (it lacks %s). "+
			"Give the whole expression table, %s, use --standardise cohort, or lower --min-coverage",
			genes.Samples[j], ofAll[j], len(m.Reference.Genes), words.List(unmeasured(genes, j, m.Reference.Genes), 2), retrain)
	default:
		problem += words.Sprintf("the data is not on the training scale. The genes of %s lie %.1f standard deviations from their training means, and the limit is %.1f. "+
			"Process the samples as the training cohort was, in the same units. For another platform, give %d or more of its samples as --reference, or classify that many together with --standardise cohort",
			genes.Samples[j], each[j], m.MaxDistance, LeastCohort)
	}
	return errors.New(problem)
}

// unmeasured returns those of the named genes that a sample has no value for.
func unmeasured(genes *expr.Matrix, sample int, names []string) []string {
	rows := expr.NewIndex(genes.Genes)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		i, ok := rows[name]
		return ok && !math.IsNaN(genes.Values.At(i, sample))
	})
}

// countMeasured returns how many of the named genes each sample has a value for.
func countMeasured(genes *expr.Matrix, names []string) []int {
	counts := make([]int, len(genes.Samples))
	rows, _ := expr.NewIndex(genes.Genes).Find(names)
	parallel.Briefly(len(counts), 1+len(counts)/parallel.Workers(), func(from, to int) {
		part := make([]int, to-from)
		for _, i := range rows {
			for j, v := range genes.Values.Row(i)[from:to] {
				if !math.IsNaN(v) {
					part[j]++
				}
			}
		}
		copy(counts[from:], part)
	})
	return counts
}

// distances returns the mean size of the genes' z-scores in each sample, and in the
// samples' mean. No gene counts for more than 5, so a few wild ones do not decide.
func distances(r *enrich.Reference, genes *expr.Matrix) (each []float64, ofMean float64) {
	measured, each := expr.NewIndex(genes.Genes), make([]float64, len(genes.Samples))
	rows, means := make([][]float64, len(r.Genes)), make([][]float64, len(r.Genes))
	parallel.Briefly(len(r.Genes), 1+len(r.Genes)/parallel.Workers(), func(from, to int) {
		for g := from; g < to; g++ {
			if i, ok := measured[r.Genes[g]]; ok && r.SDs[g] > 0 {
				rows[g], means[g] = genes.Values.Row(i), []float64{stats.Mean(genes.Values.Row(i))}
			}
		}
	})
	parallel.Briefly(len(each), 1+len(each)/parallel.Workers(), func(from, to int) { copy(each[from:], columnDistances(r, rows, from, to)) })
	return each, columnDistances(r, means, 0, 1)[0]
}

// columnDistances returns the distances of some columns. Each gene of the reference has a row, or nil.
func columnDistances(r *enrich.Reference, rows [][]float64, from, to int) []float64 {
	const farthest = 5
	sums, counts := make([]float64, to-from), make([]float64, to-from)
	for g, row := range rows {
		if row == nil {
			continue
		}
		mean, sd := r.Means[g], r.SDs[g]
		for j, v := range row[from:to] {
			if !math.IsNaN(v) {
				sums[j] += min(math.Abs(v-mean)/sd, farthest)
				counts[j]++
			}
		}
	}
	for j, count := range counts {
		sums[j] /= count
	}
	return sums
}

// maxDistance returns the limit for new samples: half as far again as nearly all
// training samples lie, and at least twice as far as normal data would.
func maxDistance(r *enrich.Reference, training *expr.Matrix) float64 {
	const least = 1.6
	each, _ := distances(r, training)
	slices.Sort(each)
	if limit := 1.5 * stats.Quantile(each, 0.95); limit > least {
		return limit
	}
	return least
}
