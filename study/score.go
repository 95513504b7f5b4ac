package study

import (
	"cmp"
	"context"
	"math"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// Score scores modules in each sample.
type Score struct {
	Modules string
	enrich.Options
}

// DefaultScore returns the stage with its defaults.
func DefaultScore() *Score { return &Score{Options: enrich.DefaultOptions()} }

// Name returns "score".
func (*Score) Name() string { return "score" }

var scoreMethods = map[enrich.Method]string{enrich.OE: "overall expression", enrich.GSVA: "GSVA", enrich.SSGSEA: "ssGSEA"}

func (s *Score) check(*Job) error {
	c := changesFrom(DefaultScore(), s)
	return cmp.Or(
		asFlag(s.Check()),
		c.idleIf(s.Method != enrich.GSVA, "without --method gsva", "gsva-score"),
		c.idleIf(s.Method != enrich.SSGSEA, "without --method ssgsea", "rescale"))
}

// Run implements Stage.
func (s *Score) Run(ctx context.Context, job *Job) error {
	o := s.Options
	o.Seed, o.AsPublished = job.Seed, job.AsPublished
	loader := job.Load
	if o.Method == enrich.SSGSEA { // a gene has a rank in a sample, whether or not it varies
		inputs := loader.Inputs
		inputs.KeepConstant = true
		loader = loader.Other(inputs)
	}
	cohort, err := loader.Cohort(ctx)
	if err != nil {
		return err
	}
	modules, err := loader.GeneSets(ctx, s.Modules)
	if err != nil {
		return err
	}
	scored, err := enrich.Score(ctx, cohort.Genes, modules, o)
	if err != nil {
		return err
	}
	if len(modules) > 0 && len(scored.Scores.Genes) == 0 {
		return scantError{enrich.NoneScored(scored.Coverage, cohort.Genes.Genes)}
	}
	job.Matrix("scores.tsv", "module", scored.Scores)
	writeCoverage(job, "coverage.tsv", scored.Coverage)
	if len(modules) == 0 {
		job.Findf("Nothing was scored, as %s holds no modules.", s.Modules)
		return nil
	}
	job.Findf("Scored %s in %s by %s.", words.Count(len(scored.Scores.Genes), "module"), words.Count(len(cohort.Genes.Samples), "sample"), scoreMethods[o.Method])
	job.Findf("%s", describeCoverage(scored.Coverage))
	doubtScores(job, cohort.Genes, o.Method)
	return nil
}

func writeCoverage(job *Job, name string, coverage []enrich.Coverage) {
	table := job.Table(name, "module", "genes", "measured", "coverage", "scored", "reason", "missing")
	var thin []string
	for _, c := range coverage {
		table.Row(c.Set, c.Measured+len(c.Missing), c.Measured, c.Share(), c.Skipped == "", c.Skipped, c.Missing)
		if c.Skipped == "" && c.Share() < 0.5 {
			thin = append(thin, c.Set)
		}
	}
	if len(thin) > 0 {
		job.Warnf("Under half of the genes are measured in %s (%s), whose scores rest on the rest. See %s.", words.Count(len(thin), "module"), words.List(thin, 3), name)
	}
}

func describeCoverage(coverage []enrich.Coverage) string {
	var skipped int
	var shares []float64
	for _, c := range coverage {
		if shares = append(shares, c.Share()); c.Skipped != "" {
			skipped++
		}
	}
	sentence := words.Sprintf("On average %.0f%% of a module's genes are measured", 100*stats.Mean(shares))
	if skipped > 0 {
		sentence += words.Sprintf("; %s could not be scored", words.Count(skipped, "module"))
	}
	return sentence + "."
}

// doubtScores warns of data on which a method means less than it seems to.
func doubtScores(job *Job, genes *expr.Matrix, method enrich.Method) {
	const fewGenes, fewSamples = 200, 10
	if len(genes.Genes) < fewGenes {
		job.Warnf("A score compares a module with all other genes, and there are only %d: give the whole expression table if you can.", len(genes.Genes))
	}
	if method != enrich.SSGSEA && len(genes.Samples) < fewSamples {
		job.Warnf("Scores by %s are relative to the other samples, and there are only %d.", scoreMethods[method], len(genes.Samples))
	}
	for i := range genes.Genes {
		if mean, sd := stats.MeanSD(genes.Values.Row(i)); !(math.Abs(mean) <= sd/100) {
			return
		}
	}
	if method != enrich.GSVA {
		job.Notef("Every gene is centred already, so %s cannot take account of how highly a gene is expressed.", scoreMethods[method])
	}
}
