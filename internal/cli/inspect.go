package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/spicule-bio/spicule/load"
)

func init() { commands = append(commands, inspectCommand) }

func inspectCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "inspect FILE...", GroupID: groupFiles,
		Short: "Say what files are, and how their samples and IDs match",
		Long: `Says what each file is, from its content: its layout, size, kind of IDs and
scale. Then it counts the samples, genes and miRNAs that each pair of files
has in common, through any annotation among them.`,
		Example: `  spicule inspect genes.tsv.gz mirna.csv targets.xlsx clinical.txt
  spicule inspect cohort.RData cohort.RData:counts --json`,
		Args: needs("the files to look at", many),
		RunE: func(cmd *cobra.Command, paths []string) error {
			loader := load.Loader{Inputs: a.study.Inputs}
			inspection, err := loader.Inspect(cmd.Context(), paths)
			if err != nil {
				return err
			}
			var failures []error
			for _, d := range inspection.Files {
				if d.Error != "" {
					failures = append(failures, fmt.Errorf("%s: %s", d.Path, d.Error))
				}
			}
			if asJSON {
				out := json.NewEncoder(a.stdout)
				out.SetIndent("", "  ")
				failures = append(failures, out.Encode(inspection))
			} else {
				printInspection(a.stdout, inspection)
			}
			return errors.Join(failures...)
		},
	}
	annotationInput.bind(cmd.Flags(), &a.study.Inputs)
	bindOrientation(cmd.Flags(), &a.study.Inputs)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printInspection(out io.Writer, inspection *load.Inspection) {
	for _, d := range inspection.Files {
		if d.Error != "" {
			continue
		}
		fmt.Fprintf(out, "%s: %s\n  %s.\n", d.Path, d.Kind, d.Summary)
		for _, note := range d.Notes {
			fmt.Fprintln(out, " ", note)
		}
	}
	if len(inspection.Matches) > 0 {
		fmt.Fprintln(out)
	}
	for _, m := range inspection.Matches {
		fmt.Fprintln(out, m)
	}
}
