package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/checkpoint"
	"github.com/spicule-bio/spicule/study"
)

func init() { commands = append(commands, mergeCommand) }

func mergeCommand(a *app) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use: "merge DIR...", GroupID: groupFiles,
		Short: "Join the shards of network, cnc or pathways",
		Long: `Joins the folders that a command wrote with --shard, corrects for multiple
testing over all of them, and writes the tables that it would have written
without shards. Name each shard's folder, or the folder that holds them.

Merge reads the input files again, so run it where the shards were run.`,
		Example: `  spicule network --genes genes.tsv --mirna mirna.tsv --targets targets.tsv --shard 1/2 -o shards/1
  spicule network --genes genes.tsv --mirna mirna.tsv --targets targets.tsv --shard 2/2 -o shards/2
  spicule merge shards -o network`,
		Args: cobra.MatchAll(needs("the folders of the shards", many), func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("seed") || cmd.Flags().Changed("as-published") {
				return errors.New("merge takes --seed and --as-published from the shards: leave them out")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, folders []string) error {
			manifest, err := a.study.Merge(cmd.Context(), folders, dir)
			if err == nil {
				a.conclude(manifest, dir)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "spicule-merge", "result `folder`")
	return cmd
}

// bindSharing adds the flags that divide a stage, if it can be divided.
func bindSharing(f *pflag.FlagSet, stage study.Stage, s *study.Sharing) {
	if !study.CanShard(stage) {
		return
	}
	f.Func("shard", "do only share `i/n` of the work, for 'spicule merge'", func(text string) (err error) {
		s.Shard, err = checkpoint.ParseShard(text)
		return err
	})
	if _, filters := stage.(*study.Network); filters {
		f.BoolVar(&s.FilterOnly, "filter-only", false, "with --shard: do a share of the filter, and stop")
		f.StringArrayVar(&s.Filtered, "filtered", nil, "with --shard: `folder` that holds the shards of --filter-only, so that no shard repeats the filter")
	}
}

// shardsFolder returns where shards go by default, given where whole results would.
func shardsFolder(whole string, s study.Sharing) string {
	if s.FilterOnly {
		return "spicule-filter-shards"
	}
	return whole + "-shards"
}
