package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

// Targets merges tables of miRNA targets, votes on their pairs, and counts their overlaps.
type Targets struct {
	MinSources int // that must have a pair
}

// DefaultTargets keeps every pair.
func DefaultTargets() *Targets { return &Targets{MinSources: 1} }

// Name implements Stage.
func (*Targets) Name() string { return "targets" }

func (s *Targets) check(job *Job) error {
	paths := job.Load.Inputs.Targets
	return cmp.Or(
		require(len(paths) > 0, "no miRNA targets were given: give --targets"),
		require(s.MinSources >= 1 && s.MinSources <= len(paths), "--min-sources is %d: give a number from 1 to %d, the number of --targets files", s.MinSources, len(paths)),
		require(!hasRepeats(paths), "--targets names one file twice, which would give it two votes: name each once"))
}

// Run implements Stage.
func (s *Targets) Run(ctx context.Context, job *Job) error {
	paths := job.Load.Inputs.Targets
	tables, err := job.Load.TargetSources(ctx)
	if err != nil {
		return err
	}
	merged, err := target.Merge(ctx, tables)
	if err != nil {
		return err
	}
	classes, err := job.Load.Classes(ctx, merged.Genes)
	if err != nil {
		return err
	}
	names, overlaps, kept := shortNames(paths), merged.Overlaps(classes), 0
	s.writePairs(job, merged, names)
	classified := slices.ContainsFunc(classes, func(c expr.Class) bool { return c != expr.Unclassified })
	table := job.Table("overlap.tsv", "sources", "votes", "pairs", "lncrna_pairs", "mrna_pairs")
	for _, o := range overlaps {
		var lncRNA, mRNA any
		if classified {
			lncRNA, mRNA = o.ByClass[expr.LncRNA], o.ByClass[expr.MRNA]
		}
		if table.Row(stats.Pick(names, o.Sources), len(o.Sources), o.Pairs, lncRNA, mRNA); len(o.Sources) >= s.MinSources {
			kept += o.Pairs
		}
	}
	s.state(job, names, tables, overlaps, kept, len(merged.Votes))
	return nil
}

func (s *Targets) writePairs(job *Job, merged *target.Merged, names []string) {
	voters := make([]string, len(merged.Sources))
	for k, sources := range merged.Sources {
		voters[k] = strings.Join(stats.Pick(names, sources), ",")
	}
	job.Table("targets.tsv", "mirna", "gene", "votes", "sources").Rows(len(merged.Votes), func(table *tsv.Writer, i int) {
		v := merged.Votes[i]
		if votes := len(merged.Sources[v.Sources]); votes >= s.MinSources {
			table.Row(merged.MiRNAs[v.MiRNA], merged.Genes[v.Gene], votes, voters[v.Sources])
		}
	})
}

// state writes sources.tsv, and says what the vote left.
func (s *Targets) state(job *Job, names []string, tables []target.Table, overlaps []target.Overlap, kept, all int) {
	own, everywhere := make([]int, len(names)), 0
	for _, o := range overlaps {
		if len(o.Sources) == 1 {
			own[o.Sources[0]] = o.Pairs
		}
		if len(o.Sources) == len(names) {
			everywhere = o.Pairs
		}
	}
	table := job.Table("sources.tsv", "source", "file", "pairs", "only_here")
	for i, name := range names {
		table.Row(name, job.Load.Inputs.Targets[i], len(tables[i]), own[i])
		if len(names) > 1 && own[i] == len(tables[i]) {
			job.Warnf("%s shares no pair with another source. If its genes or miRNAs have another kind of ID, give --annotation to translate them.", name)
		}
	}
	switch {
	case kept == 0:
		job.Findf("None of the %s is in %d or more sources: the vote left nothing. Lower --min-sources.", words.Count(all, "pair"), s.MinSources)
	case s.MinSources > 1:
		job.Findf("%d of the %s of a miRNA and a gene are in %d or more of the %d sources.", kept, words.Count(all, "pair"), s.MinSources, len(names))
	default:
		job.Findf("Found %s of a miRNA and a gene in %s.", words.Count(all, "pair"), words.Count(len(names), "source"))
	}
	if len(names) > 1 {
		job.Findf("All sources agree on %s (%.1f%%).", words.Count(everywhere, "pair"), 100*float64(everywhere)/float64(max(all, 1)))
	}
}
