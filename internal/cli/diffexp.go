package cli

import (
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/study"
)

func init() {
	stageCommand[*study.Diffexp]{
		group: groupPathways,
		short: "Find the genes that differ between two groups of samples",
		long: `Compares two groups by Welch's test on the log scale, with fold changes and a
false discovery rate. If every patient is in both, the test is paired.
The table is a --query for 'spicule pathways'.`,
		example: `  spicule diffexp --lncrna lncrna.tsv --mrna mrna.tsv --samples samples.tsv --label tissue
  spicule diffexp --genes genes.tsv --samples samples.tsv --label subtype --case Basal`,
		inputs:   geneInputs,
		required: []string{"label"},
		stage:    study.DefaultDiffexp,
		flags: func(f *pflag.FlagSet, s *study.Diffexp) {
			bindContrast(f, &s.Contrast)
			f.Float64Var(&s.MaxPAdj, "max-padj", s.MaxPAdj, "false discovery rate of a differential gene")
			f.Float64Var(&s.MinLFC, "min-lfc", s.MinLFC, "log2 fold change, up or down, that a differential gene exceeds")
		},
	}.register()
}

func bindContrast(f *pflag.FlagSet, c *study.Contrast) {
	f.StringVar(&c.Label, "label", c.Label, "`column` of --samples that has the groups to compare")
	f.StringVar(&c.Case, "case", c.Case, "`group` in which a positive fold change is higher; needed if there are over two")
	f.StringVar(&c.Control, "control", c.Control, "`group` to compare it with (default all other samples)")
}
