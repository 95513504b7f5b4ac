package study

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/graph/cluster"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// Cluster finds modules in a network. Without a Method, it takes the one that suits the network.
type Cluster struct {
	Network string
	cluster.Options
	MinSize int
	OptionalLimits
}

// DefaultCluster returns the stage with its defaults.
func DefaultCluster() *Cluster {
	s := &Cluster{Options: cluster.DefaultOptions(), MinSize: 4}
	s.Method = ""
	return s
}

// Name returns "cluster".
func (*Cluster) Name() string { return "cluster" }

// Run implements Stage.
func (s *Cluster) Run(ctx context.Context, job *Job) error {
	keep, tell := s.filter(job, s.Network)
	g, err := job.Load.Network(ctx, s.Network, keep)
	if err != nil {
		return err
	}
	tell()
	classes, err := nodeClasses(ctx, job, g.Names)
	if err != nil {
		return err
	}
	options := s.Options
	if options.Seed, options.Method = job.Seed, s.askedMethod(job); options.Method == "" {
		if options.Method = cluster.Suited(g, acrossClasses(classes)); options.Method != cluster.MCL {
			job.Notef("The edges run between two sides, such as lncRNAs and mRNAs, which MCL would part: so the method is Leiden.")
		}
	}
	job.Manifest.Settings["method"] = string(options.Method)
	found, err := cluster.Find(ctx, g, options)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Network, err)
	}
	job.Value("modularity", found.Modularity)
	modules := s.write(job, g, found, classes)
	s.describe(job, g, options.Method, found, modules, classes != nil)
	return nil
}

// askedMethod returns the method that the settings name or imply, if any.
func (s *Cluster) askedMethod(job *Job) cluster.Method {
	switch c := changesFrom(DefaultCluster(), s); {
	case s.Method != "":
		return s.Method
	case job.AsPublished || c["inflation"]:
		return cluster.MCL
	case c["resolution"]:
		return cluster.Leiden
	}
	return ""
}

// acrossClasses returns a test for a lncRNA and an mRNA, or nil if no class is known.
func acrossClasses(classes []expr.Class) func(a, b int) bool {
	if classes == nil {
		return nil
	}
	return func(a, b int) bool {
		return classes[a] != classes[b] && classes[a] != expr.Unclassified && classes[b] != expr.Unclassified
	}
}

func (s *Cluster) check(job *Job) error {
	c, options := changesFrom(DefaultCluster(), s), s.Options
	options.Method = cmp.Or(s.askedMethod(job), cluster.MCL)
	return cmp.Or(
		require(s.Network != "", "cluster needs a network: give --network"),
		require(s.MinSize >= 2, "--min-size is %d: it must be 2 or more", s.MinSize),
		s.inRange(),
		asFlag(options.Check()),
		c.idleIf(options.Method != cluster.MCL, "on louvain and leiden, which take --resolution", "inflation"),
		c.idleIf(options.Method == cluster.MCL, "on mcl, which takes --inflation", "resolution"),
		checkInputs(job.Load.Inputs, false))
}

// nodeClasses returns the class of each gene, or nil if none is known.
func nodeClasses(ctx context.Context, job *Job, genes []string) ([]expr.Class, error) {
	classes, err := job.Load.Classes(ctx, genes)
	if err != nil || cmp.Or(classes...) != expr.Unclassified {
		return classes, err
	}
	if in := job.Load.Inputs; len(genes) > 0 && (in.Annotation != nil || in.LncRNA != "" || in.MRNA != "") {
		job.Warnf("No gene of the network, such as %s, is known as a lncRNA or an mRNA: check that the files use the same kind of ID.", genes[0])
	}
	return nil, nil
}

// write returns the clusters that count as modules.
func (s *Cluster) write(job *Job, g *graph.Graph, found *cluster.Partition, classes []expr.Class) (modules []geneset.Set) {
	table := job.Table("clusters.tsv", "cluster", "module", "genes", "lncrnas", "mrnas", "edges_within", "edges_out", "hub", "missed")
	labels := make([]int, len(found.Clusters))
	for c, nodes := range found.Clusters {
		var name, missed string
		var lncRNACount, mRNACount any
		if classes != nil {
			lncRNAs, mRNAs := (&expr.Cohort{Classes: classes}).ByClass(nodes)
			if lncRNACount, mRNACount = len(lncRNAs), len(mRNAs); min(len(lncRNAs), len(mRNAs)) < 2 {
				missed = "fewer than 2 lncRNAs or 2 mRNAs"
			}
		}
		if len(nodes) < s.MinSize {
			missed = "too few genes"
		}
		if missed == "" {
			labels[c], name = len(modules)+1, fmt.Sprint("M", len(modules)+1)
			modules = append(modules, geneset.Set{Name: name, Genes: stats.Pick(g.Names, nodes)})
		}
		shape := found.Shape(g, c)
		table.Row(c+1, name, len(nodes), lncRNACount, mRNACount, shape.Within, shape.Out, g.Names[shape.Hub], missed)
	}
	job.GeneSets("modules.gmt", modules)
	genes := job.Table("labels.tsv", "gene", "module", "cluster")
	for v, c := range found.Of {
		genes.Row(g.Names[v], labels[c], c+1)
	}
	return modules
}

func (s *Cluster) describe(job *Job, g *graph.Graph, method cluster.Method, found *cluster.Partition, modules []geneset.Set, classified bool) {
	if g.Size() == 0 {
		job.Findf("No module was found: the network has no edges, or none within the limits.")
		return
	}
	name := map[cluster.Method]string{cluster.MCL: "MCL", cluster.Louvain: "Louvain", cluster.Leiden: "Leiden"}[method]
	rule := words.Sprintf("at least %d genes", s.MinSize)
	if classified {
		rule += ", including 2 lncRNAs and 2 mRNAs as in the LMSM paper"
	}
	if len(modules) == 0 {
		job.Findf("No module was found: none of the clusters has %s.", rule)
	} else {
		assigned := 0
		for _, module := range modules {
			assigned += len(module.Genes)
		}
		job.Findf("%d of %d genes fall into %s of the network; the largest has %d genes.",
			assigned, g.Nodes(), words.Count(len(modules), "module"), len(modules[0].Genes))
	}
	job.Findf("%s divided %s into %s (modularity %.2f). A module is a cluster with %s.",
		name, words.Count(g.Size(), "edge"), words.Count(len(found.Clusters), "cluster"), found.Modularity, rule)
	if method == cluster.MCL && len(found.Clusters) > 1 && found.Modularity < 0.1 {
		job.Warnf("The clusters hold hardly more edges than chance would put in them: MCL does not suit this network, and --method leiden may.")
	}
	if !classified {
		job.Notef("The genes' classes are not known, so clusters need not hold 2 lncRNAs and 2 mRNAs: give --lncrna and --mrna, or --annotation, for that rule.")
	}
}
