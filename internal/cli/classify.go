package cli

import (
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/study"
)

func init() {
	stageCommand[*study.Classify]{
		group: groupPatients,
		short: "Train and test a subtype model on module scores",
		long: `Trains a classifier on the modules' scores, and writes it as model.spicule for
predict. Its accuracy comes from samples that no step of training saw, and stands
beside that of the largest class, of random modules and of the central genes.

A test cohort may come from another platform: it is standardised within itself,
and then the cohorts swap parts. With --mirna, a classifier on miRNA levels is
compared too. Each class is also searched for a hidden subgroup.

If the samples that you will predict have far fewer genes, name their file in
--genes-of.`,
		example: `  spicule classify --genes genes.tsv --samples samples.tsv --label subtype \
    --modules spicule-hubs/modules.gmt
  spicule classify --genes tcga.tsv --samples tcga_samples.tsv --label pam50 \
    --modules modules.gmt --model forest,svm,boost \
    --test-genes scanb.tsv --test-samples scanb_samples.tsv`,
		inputs:   geneInputs | miRNAInput,
		required: []string{"modules", "label"},
		stage:    study.DefaultClassify,
		flags: func(f *pflag.FlagSet, s *study.Classify) {
			f.StringVar(&s.Modules, "modules", "", "GMT `file` of modules")
			f.StringVar(&s.Label, "label", "", "`column` of --samples that holds the classes")
			f.StringSliceVar(&s.Models, "model", s.Models, "forest, svm or boost; of several `kinds`, all are compared and the first is kept")
			bindScoring(f, &s.Method, &s.GSVAScore, &s.MinSize, &s.MaxSize)
			f.IntVar(&s.Folds, "folds", s.Folds, "of the cross-validation")
			f.IntVar(&s.Repeats, "repeats", s.Repeats, "of the cross-validation")
			f.IntVar(&s.Trees, "trees", s.Trees, "in a forest")
			f.IntSliceVar(&s.ModuleCounts, "module-counts", nil, "also try only the first modules, in these `numbers` (default a quarter and a half)")
			f.StringArrayVar(&s.GenesOf, "genes-of", nil, "`file` of the expression of samples to be predicted: train only on genes that it has; repeatable")
			f.StringArrayVar(&s.TestGenes, "test-genes", nil, "`file` of a test cohort's gene expression; repeatable")
			f.StringVar(&s.TestSamples, "test-samples", "", "`file` that describes the test cohort (default --samples)")
			f.StringVar(&s.TestLabel, "test-label", "", "`column` that holds the test cohort's classes (default --label)")
			f.StringVar(&s.TestMiRNA, "test-mirna", "", "`file` of the test cohort's miRNA expression")
			f.StringArrayVar(&s.Compare, "compare", nil, "`file` whose top modules or miRNAs to compare: another model's importance.tsv, or hubs' mirna_levels.tsv; repeatable")
		},
	}.register()
}
