package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/spicule-bio/spicule/diffexp"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// The usual limits for a differential gene.
const (
	differentialPAdj = 0.05
	differentialLFC  = 1
)

// Diffexp finds the genes that differ between two groups of samples.
type Diffexp struct {
	Contrast
	MaxPAdj float64
	MinLFC  float64
}

// DefaultDiffexp returns the stage with its defaults.
func DefaultDiffexp() *Diffexp { return &Diffexp{MaxPAdj: differentialPAdj, MinLFC: differentialLFC} }

// Name returns "diffexp".
func (*Diffexp) Name() string { return "diffexp" }

func (s *Diffexp) check(*Job) error {
	return cmp.Or(
		require(s.Label != "", "no groups were named: give a column of --samples with --label"),
		checkMaxPAdj(s.MaxPAdj),
		require(s.MinLFC >= 0, "--min-lfc is %g: give a change of 0 or more", s.MinLFC))
}

// Run implements Stage.
func (s *Diffexp) Run(ctx context.Context, job *Job) error {
	c, err := s.compare(ctx, job)
	if err != nil {
		return err
	}
	order := stats.Indices(len(c.genes))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(-c.genes[j].P, -c.genes[i].P) }) // NaN last
	table := job.Table("diffexp.tsv", "gene", "class", "mean_case", "mean_control", "log2_fold_change", "t", "p", "p_adj", "differential")
	var up, down, lncRNAs, significant int
	for _, i := range order {
		g, class := c.genes[i], c.cohort.Classes[i]
		differs := g.Differs(s.MaxPAdj, s.MinLFC)
		table.Row(g.Name, class, g.MeanCase, g.MeanControl, g.Log2FoldChange, g.T, g.P, g.PAdj, differs)
		if g.PAdj < s.MaxPAdj {
			significant++
		}
		if differs && class == expr.LncRNA {
			lncRNAs++
		}
		if differs && g.Log2FoldChange > 0 {
			up++
		} else if differs {
			down++
		}
	}
	limits := words.Sprintf("FDR < %g, fold change over %.3g", s.MaxPAdj, math.Exp2(s.MinLFC))
	switch best := c.genes[order[0]]; {
	case up+down > 0:
		job.Findf("Of %s, %d are higher and %d lower in %s (%s).", words.Count(len(order), "gene"), up, down, c, limits)
		if slices.Contains(c.cohort.Classes, expr.LncRNA) {
			job.Findf("They include %s. diffexp.tsv is a --query for 'spicule pathways'.", words.Count(lncRNAs, "lncRNA"))
		}
	case significant > 0:
		job.Findf("No gene is higher or lower in %s (%s): %d passed the test, but all change too little.", c, limits, significant)
	default:
		job.Findf("No gene is higher or lower in %s (%s): none passed the test. The nearest, which is not significant, is %s (FDR %.2g).", c, limits, best.Name, best.PAdj)
	}
	return nil
}

// Contrast chooses two groups of samples.
type Contrast struct {
	Label         string // a column of the sample table
	Case, Control string // values in it; with only two, neither is needed
}

// comparison is the outcome of a Contrast.
type comparison struct {
	cohort                *expr.Cohort
	genes                 []diffexp.Gene
	caseName, controlName string
	cases, controls       []int
}

func (c *comparison) String() string {
	return words.Sprintf("%s (%d samples) than in %s (%d)", c.caseName, len(c.cases), c.controlName, len(c.controls))
}

func (s Contrast) compare(ctx context.Context, job *Job) (*comparison, error) {
	cohort, err := job.Load.Cohort(ctx)
	if err != nil {
		return nil, err
	}
	column, err := cohort.Samples.Column(s.Label)
	if err != nil {
		return nil, fmt.Errorf("--label: %w", err)
	}
	c := &comparison{cohort: cohort}
	if c.caseName, c.controlName, err = s.choose(column.Groups().Names); err != nil {
		return nil, err
	}
	for i, cell := range column.Cells {
		switch {
		case cell == "":
			job.Drop("sample", job.Load.Inputs.Samples, "no value of "+column.Name, cohort.Genes.Samples[i])
		case cell == c.caseName:
			c.cases = append(c.cases, i)
		case cell == c.controlName || c.controlName == "":
			c.controls = append(c.controls, i)
		}
	}
	c.controlName = cmp.Or(c.controlName, "the rest")
	test := diffexp.Test
	if !job.AsPublished {
		if test = diffexp.GuardedTest; c.byPatient(job) {
			test = diffexp.PairedTest
			job.Value("pairs", float64(len(c.cases)))
			job.Notef("Each of the %d patients is in both groups, so the test is paired.", len(c.cases))
		}
	}
	job.Manifest.Phrases["contrast"] = c.String()
	job.Notef("A positive fold change means higher in %s.", c)
	if c.genes, err = test(ctx, cohort.Genes, c.cases, c.controls); err != nil {
		return nil, fmt.Errorf("--label %s: %w", s.Label, err)
	}
	if fewest := min(len(c.cases), len(c.controls)); fewest < 5 {
		job.Warnf("With %d samples in a group, a t-test misses most changes. DESeq2, edgeR and limma do better there, and their tables are queries too.", fewest)
	}
	return c, nil
}

// byPatient leaves a patient one sample in each group: a further one is no further evidence, and
// would make false discoveries. It reports whether the groups are then pairs, in matching order.
func (c *comparison) byPatient(job *Job) (paired bool) {
	chosen := choose(job, c.cohort, "differential genes")
	patients, groups := chosen.patients, make([]string, len(chosen.patients))
	chosen.samples = slices.Concat(c.cases, c.controls)
	if len(stats.Distinct(stats.Pick(patients, chosen.samples))) == 1 {
		return false // an experiment on one donor's cells, whose replicates are what varies
	}
	for _, i := range c.cases {
		groups[i] = c.caseName
	}
	chosen.leaveOutRepeats(samePatient, groups)
	cases := slices.IndexFunc(chosen.samples, func(i int) bool { return groups[i] == "" })
	c.cases, c.controls = chosen.samples[:cases], chosen.samples[cases:]
	partners, single := expr.NewIndex(stats.Pick(patients, c.controls)).Find(stats.Pick(patients, c.cases))
	if paired = len(single) == 0 && len(c.cases) == len(c.controls); paired {
		c.controls = stats.Pick(c.controls, partners)
	}
	return paired
}

var controlWords = regexp.MustCompile(`(?i)normal|control|ctrl|healthy|adjacent|untreated|vehicle|mock|wild.?type|^wt$`)

// choose returns the two groups. No control means all other samples.
func (s Contrast) choose(groups []string) (caseName, controlName string, err error) {
	for _, name := range []string{s.Case, s.Control} {
		if name != "" && !slices.Contains(groups, name) {
			return "", "", fmt.Errorf("no sample has %q in the column %s: choose from %s", name, s.Label, words.List(groups, 10))
		}
	}
	switch {
	case len(groups) < 2:
		return "", "", fmt.Errorf("the column %s has %s among the samples: choose one with two", s.Label, words.Count(len(groups), "group"))
	case s.Case != "" && s.Case == s.Control:
		return "", "", usagef("--case and --control are both %q: name two groups", s.Case)
	case len(groups) > 2 && s.Case == "":
		return "", "", usagef("the column %s has %d groups (%s): name one with --case, and another with --control unless it is to meet all the rest",
			s.Label, len(groups), words.List(groups, 10))
	case len(groups) > 2:
		return s.Case, s.Control, nil
	case s.Case == groups[0] || s.Control == groups[1],
		s.Case+s.Control == "" && controlWords.MatchString(groups[1]) && !controlWords.MatchString(groups[0]):
		return groups[0], groups[1], nil
	}
	return groups[1], groups[0], nil
}
