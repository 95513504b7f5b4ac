package cli

import (
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/study"
)

func init() {
	stageCommand[*study.Cluster]{
		group: groupModules,
		short: "Find modules in a network",
		long: `Divides a network into clusters of closely linked genes, by Markov clustering
(MCL), Louvain or Leiden. MCL parts the two sides of a bipartite network, such as
one whose edges join lncRNAs to mRNAs, so there the default is Leiden, unless
--as-published is given.

If --lncrna and --mrna, or --annotation, give the genes' classes, only clusters
with 2 lncRNAs and 2 mRNAs are kept, as in the LMSM paper.
Any network falls into clusters, even a random one: test them with lmsm or evaluate.`,
		example: `  spicule cluster --network spicule-network/edges.tsv --lncrna lncrna.tsv --mrna mrna.tsv
  spicule cluster --network edges.tsv --method leiden --weighted`,
		inputs:   geneInputs,
		required: []string{"network"},
		stage:    study.DefaultCluster,
		flags: func(f *pflag.FlagSet, s *study.Cluster) {
			f.StringVar(&s.Network, "network", "", "`file` of edges")
			f.StringVar((*string)(&s.Method), "method", string(s.Method), "how to cluster: mcl, louvain or leiden (default mcl, or leiden for a bipartite network)")
			f.Float64Var(&s.Inflation, "inflation", s.Inflation, "of mcl; higher gives smaller clusters")
			f.Float64Var(&s.Resolution, "resolution", s.Resolution, "of louvain and leiden; higher gives smaller clusters")
			f.BoolVar(&s.Weighted, "weighted", s.Weighted, "use the edges' weight, or else their mscor")
			f.IntVar(&s.MinSize, "min-size", s.MinSize, "least number of genes in a module")
			f.Func("max-padj", "use only edges with a smaller adjusted `p`-value, if the network has one (default 0.05, or 1 with --as-published)", setNumber(&s.MaxPAdj))
			f.Func("min-mscor", "use only edges with a larger `mscor`, if the network has one", setNumber(&s.MinMScor))
		},
	}.register()
}
