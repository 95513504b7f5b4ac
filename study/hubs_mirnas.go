package study

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

// explainByMiRNAs ranks the miRNAs behind each module, and gives their levels.
func (s *Hubs) explainByMiRNAs(ctx context.Context, job *Job, g *graph.Graph, modules []geneset.Set, list *load.EdgeList) error {
	if len(modules) == 0 {
		return nil
	}
	shared := sharedOnEdges(list, expr.NewIndex(geneset.Names(modules)))
	if s.Candidates != "" {
		pairs, err := job.Load.Into(g.Names).TargetPairs(ctx, s.Candidates)
		if err != nil {
			return err
		}
		shared = sharedCandidates(pairs)
	} else if cmp.Or(list.MiRNAs...) == "" {
		job.Notef("The network does not name its miRNAs: give --candidates to rank those behind each module.")
		return nil
	}
	table, modulesOf := job.Table("mirnas.tsv", "module", "mirna", "rank", "members", "share"), map[string]int{}
	for _, module := range modules {
		for rank, miRNA := range effects.MiRNAsBehind(module, shared) {
			table.Row(module.Name, miRNA.Name, rank+1, miRNA.Members, float64(miRNA.Members)/float64(len(module.Genes)-1))
			modulesOf[miRNA.Name]++
		}
	}
	miRNAs := slices.SortedFunc(maps.Keys(modulesOf), func(a, b string) int { return cmp.Or(modulesOf[b]-modulesOf[a], cmp.Compare(a, b)) })
	if len(miRNAs) == 0 {
		job.Warnf("No central gene shares a miRNA with its module: check that the miRNAs were given for this network's genes.")
		return nil
	}
	job.Findf("%s behind the modules; the most widespread is %s, in %d.", words.Count(len(miRNAs), "miRNA"), miRNAs[0], modulesOf[miRNAs[0]])
	if job.Load.Inputs.MiRNA == "" {
		return nil
	}
	return s.writeLevels(ctx, job, miRNAs, modulesOf)
}

// sharedOnEdges looks up the miRNAs that the edges of central genes name.
func sharedOnEdges(list *load.EdgeList, central expr.Index) func(a, b string) []string {
	named := map[[2]string][]string{}
	for i, miRNAs := range list.MiRNAs {
		a, b := list.Genes[list.Edges[i].A], list.Genes[list.Edges[i].B]
		for _, ends := range [][2]string{{a, b}, {b, a}} {
			if _, ok := central[ends[0]]; ok && miRNAs != "" {
				named[ends] = append(named[ends], strings.Split(miRNAs, ",")...)
			}
		}
	}
	return func(a, b string) []string {
		return stats.Distinct(named[[2]string{a, b}])
	}
}

// sharedCandidates looks up the miRNAs that two genes both have.
func sharedCandidates(pairs target.Table) func(a, b string) []string {
	of, binds := map[string][]string{}, map[target.Pair]bool{}
	for _, pair := range pairs {
		of[pair.Gene], binds[pair] = append(of[pair.Gene], pair.MiRNA), true
	}
	return func(a, b string) []string {
		return slices.DeleteFunc(slices.Clone(of[a]), func(miRNA string) bool { return !binds[target.Pair{MiRNA: miRNA, Gene: b}] })
	}
}

func (s *Hubs) writeLevels(ctx context.Context, job *Job, miRNAs []string, modulesOf map[string]int) error {
	levels, samples, err := miRNALevels(ctx, job.Load)
	if err != nil {
		return err
	}
	classes := expr.Groups{Names: []string{"all"}, Of: make([]int, len(levels.Samples))}
	if s.Label != "" {
		column, err := samples.Column(s.Label)
		if err != nil {
			return err
		}
		classes = column.Groups()
	}
	known, err := job.Load.Annotation(ctx)
	if err != nil {
		return err
	}
	names, rowOf := known.MiRNANames(levels.Genes), expr.NewIndex(levels.Genes)
	table := job.Table("mirna_levels.tsv", "mirna", "modules", "class", "samples", "mean", "sd", "z")
	var unmeasured []string
	for _, miRNA := range miRNAs {
		found := names.Find(miRNA)
		if len(found) == 0 {
			unmeasured = append(unmeasured, miRNA)
			continue
		}
		for _, cells := range classLevels(levels.Values.Row(rowOf[found[0]]), classes) {
			table.Row(append([]any{miRNA, modulesOf[miRNA]}, cells...)...)
		}
	}
	if len(unmeasured) > 0 {
		job.Notef("mirna_levels.tsv lacks %s that --mirna does not measure (%s).", words.Count(len(unmeasured), "miRNA"), words.List(unmeasured, 3))
	}
	return nil
}

// miRNALevels returns the expression of the miRNAs, with or without that of genes.
func miRNALevels(ctx context.Context, loader *load.Loader) (*expr.Matrix, *expr.SampleTable, error) {
	if inputs := loader.Inputs; !inputs.HasGenes() {
		inputs.Genes, inputs.MiRNA = []string{inputs.MiRNA}, ""
		loader = loader.Other(inputs)
	}
	cohort, err := loader.Cohort(ctx)
	if err != nil {
		return nil, nil, err
	}
	return cmp.Or(cohort.MiRNAs, cohort.Genes), cohort.Samples, nil
}
