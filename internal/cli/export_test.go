package cli

import (
	"github.com/spf13/cobra"

	"github.com/spicule-bio/spicule/progress"
)

// WatchWith makes the commands report their tasks to w, in place of the console.
func WatchWith(w progress.Watcher) {
	for i, command := range commands {
		commands[i] = func(a *app) *cobra.Command {
			cmd := command(a)
			cmd.PreRun = func(cmd *cobra.Command, _ []string) { cmd.SetContext(progress.Watch(cmd.Context(), w)) }
			return cmd
		}
	}
}
