package study

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

// Simulate writes the input files of a study with planted truth.
type Simulate struct{ simulate.Options }

// DefaultSimulate returns the stage with its defaults.
func DefaultSimulate() *Simulate { return &Simulate{simulate.DefaultOptions()} }

// Name returns "simulate".
func (*Simulate) Name() string { return "simulate" }

func (s *Simulate) check(*Job) error { return asFlag(s.Check()) }

// Run implements Stage.
func (s *Simulate) Run(ctx context.Context, job *Job) error {
	made, err := s.make(ctx, job.Seed)
	if err != nil {
		return err
	}
	for _, write := range []func(*Job, *simulate.Study){writeSimulatedCohort, writeSimulatedKnowledge, writeTruth} {
		if write(job, made); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	job.Findf("Simulated %d lncRNAs, %d mRNAs and %d miRNAs in %d samples, with %s and %s.",
		s.LncRNAs, s.MRNAs, s.MiRNAs, s.Samples, words.Count(s.Modules, "sponge module"), words.Count(s.Decoys, "decoy"))
	return nil
}

func (s *Simulate) make(ctx context.Context, seed uint64) (*simulate.Study, error) {
	options := s.Options
	options.Seed = seed
	return simulate.New(ctx, options)
}

func writeSimulatedCohort(job *Job, made *simulate.Study) {
	cohort := made.Cohort
	lncRNAs, mRNAs := cohort.ByClass(stats.Indices(len(cohort.Classes)))
	job.Matrix("lncrna.tsv", "gene", cohort.Genes.PickGenes(lncRNAs))
	job.Matrix("mrna.tsv", "gene", cohort.Genes.PickGenes(mRNAs))
	job.Matrix("mirna.tsv", "mirna", cohort.MiRNAs)

	biotypes := map[expr.Class]string{expr.LncRNA: "lncRNA", expr.MRNA: "protein_coding"}
	annotation := job.Table("annotation.tsv", "gene", "biotype")
	for i, gene := range cohort.Genes.Genes {
		annotation.Row(gene, biotypes[cohort.Classes[i]])
	}
	traits := cohort.Samples.Columns
	samples := job.Table("samples.tsv", "sample", traits[0].Name, traits[1].Name, traits[2].Name)
	for i, sample := range cohort.Samples.Samples {
		samples.Row(sample, traits[0].Cells[i], traits[1].Cells[i], traits[2].Cells[i])
	}
}

func writeSimulatedKnowledge(job *Job, made *simulate.Study) {
	targets := job.Table("targets.tsv", "mirna", "gene")
	for _, pair := range made.Targets {
		targets.Row(pair.MiRNA, pair.Gene)
	}
	network := job.Table("network.tsv", "geneA", "geneB")
	for edge := range made.Network.Edges() {
		network.Row(made.Network.Names[edge.A], made.Network.Names[edge.B])
	}
	validated := job.Table("validated.tsv", "geneA", "geneB")
	for _, pair := range made.Validated {
		validated.Row(pair[0], pair[1])
	}
	job.GeneSets("pathways.gmt", made.Pathways)
	job.Matrix("centroids.tsv", "gene", made.Centroids)
	writeList(job.File("disease_genes.txt"), made.DiseaseGenes)
	if len(made.Truth.Modules) > 0 {
		writeList(job.File("query.txt"), made.Truth.Modules[0].LncRNAs)
	}
}

func writeList(out io.Writer, names []string) {
	_, _ = io.WriteString(out, strings.Join(names, "\n")+"\n") // the folder keeps any error
}

func writeTruth(job *Job, made *simulate.Study) {
	truth := made.Truth
	var sets []geneset.Set
	table := job.Table("truth.tsv", "name", "kind", "planted", "mirnas", "subtype", "pathway")
	for k, module := range slices.Concat(truth.Modules, truth.Decoys) {
		table.Row(module.Name, "module", k < len(truth.Modules), module.MiRNAs, module.Subtype, module.Pathway)
		sets = append(sets, geneset.Set{Name: module.Name, Genes: module.Genes()})
	}
	for _, name := range truth.DecoyPathways {
		table.Row(name, "pathway", false, nil, nil, nil)
	}
	job.GeneSets("truth_modules.gmt", sets)

	edges := job.Table("truth_edges.tsv", "geneA", "geneB")
	for _, set := range sets[:len(truth.Modules)] {
		for i, gene := range set.Genes {
			for _, other := range set.Genes[i+1:] {
				edges.Row(gene, other)
			}
		}
	}
}
