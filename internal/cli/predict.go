package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/study"
)

func init() { commands = append(commands, predictCommand) }

// predictCommand is a stage command that takes the model as an argument.
func predictCommand(a *app) *cobra.Command {
	stage := study.DefaultPredict()
	cmd := stageCommand[*study.Predict]{
		group: groupPatients,
		short: "Score and classify new samples, down to one",
		long: `Applies the model.spicule that classify wrote. By default each sample is measured
against the training cohort, so its scores and call do not depend on who else is
in the file. It must then be in the same units, with most of the same genes.

A sample from another platform is measured against ten or more others from there,
given as --reference. Or that many are standardised among themselves, with
--standardise cohort. Either way, their mix of classes must be like the training
cohort's.`,
		example: `  spicule predict spicule-classify/model.spicule --genes patient.tsv
  spicule predict model.spicule --genes array.tsv --reference earlier_arrays.tsv
  spicule predict model.spicule --genes arrays.tsv --standardise cohort`,
		inputs: geneInputs,
		stage:  func() *study.Predict { return stage },
		flags: func(f *pflag.FlagSet, s *study.Predict) {
			f.StringVar((*string)(&s.Standardise), "standardise", string(s.Standardise), "against the training cohort (model), or the new samples (cohort)")
			f.StringArrayVar(&s.Reference, "reference", nil, "`file` of a cohort from the samples' own platform, to measure each against; repeatable")
			f.Float64Var(&s.MinCoverage, "min-coverage", s.MinCoverage, "least `share` of the model's genes that must be measured")
		},
	}.command(a)
	cmd.Use += " MODEL"
	cmd.Args = cobra.MatchAll(needs("one model: the model.spicule that classify wrote, or its folder", 1), func(_ *cobra.Command, args []string) error {
		stage.Model = args[0]
		return nil
	})
	return cmd
}
