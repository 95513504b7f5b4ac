package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/stats"
)

// writeMemberLevels gives the level in each class of the genes of the most important modules.
func writeMemberLevels(job *Job, train *effects.Labelled, modules []geneset.Set, ranked []string) {
	table := job.Table("member_levels.tsv", "module", "gene", "class", "samples", "mean", "sd", "z")
	moduleOf, rowOf := expr.NewIndex(geneset.Names(modules)), expr.NewIndex(train.Genes.Genes)
	for _, name := range ranked[:min(topModules, len(ranked))] {
		rows, _ := rowOf.Find(modules[moduleOf[name]].Genes)
		for _, i := range rows {
			for _, cells := range classLevels(train.Genes.Values.Row(i), train.Classes) {
				table.Row(append([]any{name, train.Genes.Genes[i]}, cells...)...)
			}
		}
	}
}

// classLevels returns for each class its name, size, mean and standard deviation, and the z-score of that mean.
func classLevels(levels []float64, classes expr.Groups) (rows [][]any) {
	overall, spread := stats.MeanSD(levels)
	for class, name := range classes.Names {
		members := classes.Members(class)
		mean, sd := stats.MeanSD(stats.Pick(levels, members))
		rows = append(rows, []any{name, len(members), mean, sd, (mean - overall) / spread})
	}
	return rows
}

// otherRankings reads the files of --compare: classify's modules by importance, or hubs' miRNAs by their number of modules.
func (s *Classify) otherRankings(ctx context.Context, job *Job) (rankings []effects.Ranking, err error) {
	for _, path := range s.Compare {
		t, err := job.Load.Table(ctx, path, "ranking")
		if err != nil {
			return nil, err
		}
		has := func(a, b string) bool { return slices.Contains(t.Header, a) && slices.Contains(t.Header, b) }
		switch {
		case has("module", "importance"):
			rankings = append(rankings, effects.Ranking{Features: effects.Modules, Names: t.Texts("module"), Importance: t.Numbers("importance")})
		case !has("mirna", "modules"):
			return nil, fmt.Errorf("%s: it is no ranking: give the importance.tsv of classify, or the mirna_levels.tsv of hubs", path)
		case job.Load.Inputs.MiRNA == "":
			return nil, usagef("%s ranks miRNAs, which only a model of miRNA levels can be compared with: give --mirna", path)
		default:
			rankings = append(rankings, effects.Ranking{Features: effects.MiRNAs, Names: slices.Compact(t.Texts("mirna"))})
		}
	}
	return rankings, nil
}

// writeComparisons sets each other ranking against that of the first model of the same features.
func (s *Classify) writeComparisons(job *Job, own, others []effects.Ranking) {
	if len(others) == 0 {
		return
	}
	table := job.Table("compared.tsv", "file", "features", "in_both", "top", "shared", "by_chance", "names")
	for k, other := range others {
		like := slices.IndexFunc(own, func(r effects.Ranking) bool { return r.Features == other.Features })
		if like < 0 {
			job.Notef("Left %s out of the comparison, as no model of miRNA levels could be trained.", s.Compare[k])
			continue
		}
		r := own[like]
		both, _ := expr.NewIndex(r.Names).Find(other.Names)
		shared, byChance := r.Overlap(other, topModules), r.ChanceOverlap(other, topModules)
		top := min(topModules, len(r.Names))
		table.Row(s.Compare[k], string(r.Features), len(both), top, len(shared), byChance, shared)
		job.Findf("Its top %d and those of %s have %d in common, where chance gives %.1f.", top, s.Compare[k], len(shared), byChance)
	}
}
