package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/spicule-bio/spicule/report"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand(a *app) *cobra.Command {
	options := report.Options{Warn: func(message string) { a.console.say("Warning: " + message) }}
	cmd := &cobra.Command{
		Use: "report DIR", GroupID: groupStart,
		Short: "Draw a result folder as a web page and figures",
		Long: `Report draws the result folder of any command. It writes into that folder
report.html, one page that opens in a browser with no network, and each
figure as SVG in figures/. 'spicule run' does this by itself.`,
		Example: `  spicule report spicule-run
  spicule report spicule-run --figures png,pdf`,
		Args: cobra.MatchAll(needs("one result folder", 1), func(*cobra.Command, []string) error { return options.Check() }),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := report.Write(cmd.Context(), args[0], options); err != nil {
				return err
			}
			a.console.say("The report is " + filepath.Join(args[0], report.Page))
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&options.Formats, "figures", nil, "also write the figures in these `formats`: png, pdf")
	return cmd
}
