package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// Hubs makes a module of each central gene of a ceRNA network and its neighbours.
type Hubs struct {
	Network string
	EdgeLimits
	Centrality string // the column of centrality.tsv that ranks genes
	Alpha      float64
	Biotype    []string
	effects.HubOptions
	Candidates string // each gene's miRNAs, for a network that does not name them
	Label      string // the classes in which to give the miRNAs' levels
}

// The biotypes that stand for several.
const anyBiotype, lncRNABiotype = "any", "lncRNA"

var centralities = []string{"degree", "weighted_degree", "eigenvector", "betweenness", "page_rank"}

// DefaultHubs returns the stage with the paper's settings.
func DefaultHubs() *Hubs {
	return &Hubs{
		EdgeLimits: EdgeLimits{MaxPAdj: 0.05, MinMScor: 0.1}, Centrality: "weighted_degree", Alpha: 1,
		Biotype: []string{lncRNABiotype}, HubOptions: effects.DefaultHubOptions(),
	}
}

// Name returns "hubs".
func (*Hubs) Name() string { return "hubs" }

func (s *Hubs) check(job *Job) error {
	in := job.Load.Inputs
	return cmp.Or(
		asFlag(s.Check()),
		checkMaxPAdj(s.MaxPAdj),
		require(s.MinWeight >= 0, "--min-weight is %g: give 0 or more", s.MinWeight),
		require(s.Alpha >= 0 && s.Alpha <= 10, "--alpha is %g: give a number from 0 to 10", s.Alpha),
		require(len(s.Biotype) > 0, "--biotype is empty: give lncRNA, any, or biotypes of the annotation"),
		oneOf("centrality", s.Centrality, centralities...),
		changesFrom(DefaultHubs(), s).idleIf(in.MiRNA == "", "without --mirna", "label"),
		checkInputs(in, in.MiRNA != ""))
}

// Run implements Stage.
func (s *Hubs) Run(ctx context.Context, job *Job) error {
	filter := &edgeFilter{EdgeLimits: s.EdgeLimits}
	loader := job.Load.Into(nil)
	list, err := loader.Edges(ctx, s.Network, filter.keep)
	if err != nil {
		return err
	}
	g, err := loader.Graph(ctx, list)
	if err != nil {
		return err
	}
	if list.MiRNAs == nil {
		list.Edges = nil // the graph holds all that they say
	}
	biotypes, err := biotypesOf(ctx, job, g.Names)
	if err != nil {
		return err
	}
	wanted, err := s.wantedBiotypes(job, biotypes)
	if err != nil {
		return err
	}
	measures, err := centralityColumns(ctx, g, s.Alpha)
	if err != nil {
		return err
	}
	ranking := measures[slices.Index(centralities, s.Centrality)]
	modules, roles, err := effects.Hubs(g, ranking, func(node int) bool { return hasBiotype(biotypes[node], wanted) }, s.HubOptions)
	if err != nil {
		return err
	}

	table := job.Table("centrality.tsv", slices.Concat([]string{"gene"}, centralities, []string{"biotype", "role"})...)
	for _, node := range stats.OrderDown(ranking) {
		table.Row(g.Names[node], g.Degree(node), measures[1][node], measures[2][node], measures[3][node], measures[4][node], biotypes[node], string(roles[node]))
	}
	job.GeneSets("modules.gmt", modules)
	job.Value("edges", float64(g.Size()))
	if g.Size() == 0 {
		filter.explainEmpty(job, list.Best)
		return nil
	}
	s.state(job, g, modules, roles, wanted)
	return s.explainByMiRNAs(ctx, job, g, modules, list)
}

// biotypesOf looks up genes that may be spelled otherwise in the expression files.
func biotypesOf(ctx context.Context, job *Job, genes []string) ([]string, error) {
	names, err := job.Load.Names(ctx)
	if err != nil {
		return nil, err
	}
	spelled := make([]string, len(genes))
	for i, gene := range genes {
		spelled[i], _ = names.Find(gene)
	}
	return job.Load.Biotypes(ctx, spelled)
}

// wantedBiotypes lets any gene be central if nothing was given to tell lncRNAs by.
func (s *Hubs) wantedBiotypes(job *Job, biotypes []string) ([]string, error) {
	switch {
	case len(biotypes) == 0 || hasBiotype("", s.Biotype) || cmp.Or(biotypes...) != "":
		return s.Biotype, nil
	case len(job.Load.Inputs.Annotation) > 0:
		return nil, fmt.Errorf("--annotation gives no biotype for any gene of %s: give one with the network's kind of ID, or use --biotype any", s.Network)
	case !slices.Equal(s.Biotype, []string{lncRNABiotype}):
		return nil, usagef("--biotype %s needs the genes' biotypes: give --annotation", strings.Join(s.Biotype, ","))
	}
	job.Warnf("Nothing says which genes are lncRNAs, so any gene may be central. Give --annotation, or --lncrna and --mrna; or say --biotype any.")
	return []string{anyBiotype}, nil
}

// hasBiotype reports whether a biotype is wanted: lncRNA covers lincRNA and the like,
// mRNA is protein_coding, and pseudogene covers processed_pseudogene and the like.
func hasBiotype(biotype string, wanted []string) bool {
	class := annotation.ClassOf(biotype)
	return slices.ContainsFunc(wanted, func(w string) bool {
		return w == anyBiotype || class != expr.Unclassified && strings.EqualFold(w, class.String()) ||
			strings.HasSuffix(strings.ToLower("_"+biotype), strings.ToLower("_"+w))
	})
}

// centralityColumns returns the measures that centralities names.
func centralityColumns(ctx context.Context, g *graph.Graph, alpha float64) ([][]float64, error) {
	columns := [][]float64{effects.WeightedDegree(g, 0), effects.WeightedDegree(g, alpha)}
	for _, measure := range []func(context.Context) ([]float64, error){g.Eigenvector, g.Betweenness, g.PageRank} {
		column, err := measure(ctx)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func (s *Hubs) state(job *Job, g *graph.Graph, modules []geneset.Set, roles []effects.Role, wanted []string) {
	count := map[effects.Role]int{}
	for _, role := range roles {
		count[role]++
	}
	kind, central := "biotype "+strings.Join(wanted, " or "), g.Nodes()-count[""]
	if hasBiotype("", wanted) {
		kind = "any biotype"
	}
	var reasons []string
	if n := count[effects.TooSmall]; n > 0 {
		reasons = append(reasons, words.Sprintf("%s of under %d genes", words.Count(n, "module"), s.MinSize))
	}
	if n := count[effects.TooLarge]; n > 0 {
		reasons = append(reasons, words.Sprintf("%s of over %d genes", words.Count(n, "module"), s.MaxSize))
	}
	misfits := words.List(reasons, 2)
	switch {
	case central == 0:
		job.Findf("No module: none of the network's genes is of %s. Try --biotype any.", kind)
	case len(modules) == 0:
		job.Findf("No module is of the right size: central genes of %s make only %s. Change --min-size or --max-size; centrality.tsv ranks the genes.", kind, misfits)
	default:
		job.Findf("%s around central genes of %s, led by %s.", words.Count(len(modules), "module"), kind, words.List(geneset.Names(modules[:min(3, len(modules))]), 3))
		if len(modules) < central {
			job.Findf("That leaves out %s.", misfits)
		}
	}
	job.Findf("Within the limits the network has %s among %s.", words.Count(g.Size(), "edge"), words.Count(g.Nodes(), "gene"))
}
