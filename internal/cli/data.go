package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spicule-bio/spicule/catalogue"
)

func init() { commands = append(commands, dataCommand) }

func dataCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "data", GroupID: groupFiles,
		Short: "List and fetch public reference files",
		Long: `Fetches public reference files, pinned by checksum, into your cache (or the
folder that SPICULE_DATA names). Any command then takes NAME or NAME:PART in
place of a file. No command but 'data get' uses the network.`,
		Example: `  spicule data get brca
  spicule run --lncrna brca --mrna brca --mirna brca --targets brca`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the reference files, with their credits", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { a.listData() },
	}, dataGetCommand(a))
	return cmd
}

func (a *app) listData() {
	for _, e := range catalogue.Entries() {
		state := "not fetched"
		if e.Fetched() {
			state = "fetched"
		}
		fmt.Fprintf(a.stdout, "%s (%d kB, %s)\n  %s.\n", e.Name, (e.Bytes+500)/1000, state, e.Holds)
		if e.Parts != nil {
			fmt.Fprintf(a.stdout, "  Parts: %s.\n", strings.Join(e.PartNames(), ", "))
		}
		fmt.Fprintf(a.stdout, "  %s\n", credit(e))
	}
}

func credit(e catalogue.Entry) string {
	return fmt.Sprintf("Credit: %s. From github.com/%s (%s); the data keeps its owners' terms.", e.Credit, e.Repository, e.Licence)
}

func dataGetCommand(a *app) *cobra.Command {
	var host string
	cmd := &cobra.Command{
		Use: "get NAME...", Short: "Fetch reference files into the cache",
		Example: "  spicule data get lncpath gdcrnatools",
		Args:    cobra.MatchAll(needs("the names of files from 'spicule data list'", many), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, names []string) error {
			for _, name := range names {
				e, _ := catalogue.Find(name)
				if !e.Fetched() {
					if err := e.Fetch(cmd.Context(), host); err != nil {
						return err
					}
				}
				file, _ := e.File()
				a.console.say(fmt.Sprintf("%s is in %s.\n%s", name, file, credit(e)))
			}
			return nil
		},
	}
	for _, e := range catalogue.Entries() {
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
	}
	cmd.Long = "Fetches reference files into the cache: " + strings.Join(cmd.ValidArgs, ", ") + "."
	cmd.Flags().StringVar(&host, "mirror", catalogue.PublicHost, "`address` that serves REPOSITORY/COMMIT/PATH")
	return cmd
}
