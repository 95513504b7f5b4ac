package cli

import (
	"context"
	"path/filepath"
	"reflect"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spicule-bio/spicule/report"
	"github.com/spicule-bio/spicule/result"
	"github.com/spicule-bio/spicule/study"
)

// stageCommand describes a command that runs a stage and writes a result folder.
type stageCommand[S study.Stage] struct {
	group                string
	short, long, example string
	inputs               inputs   // the shared inputs that it reads
	required             []string // flags that must be given
	stage                func() S // with its defaults
	// flags binds the stage's own settings, with their present values as defaults.
	flags func(flags *pflag.FlagSet, stage S)
	// configure, if set, takes further settings from the flags once they are parsed.
	configure func(flags *pflag.FlagSet, stage S) error
}

// stageFlags binds the own flags of a stage, by the name of its command.
var stageFlags = map[string]func(*pflag.FlagSet, study.Stage){}

// register adds the command to the program.
func (c stageCommand[S]) register() {
	commands = append(commands, c.command)
	stageFlags[c.stage().Name()] = func(flags *pflag.FlagSet, stage study.Stage) { c.flags(flags, stage.(S)) }
}

func (c stageCommand[S]) command(a *app) *cobra.Command {
	stage := c.stage()
	var dir string
	var sharing study.Sharing
	cmd := &cobra.Command{
		Use: stage.Name(), GroupID: c.group, Short: c.short, Long: c.long, Example: c.example,
		Args: cobra.MatchAll(onlyFlags, func(cmd *cobra.Command, _ []string) error {
			if c.configure == nil {
				return nil
			}
			return c.configure(cmd.Flags(), stage)
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if sharing.Shard.Count > 0 && !cmd.Flags().Changed("output") {
				dir = filepath.Join(shardsFolder(dir, sharing), strconv.Itoa(sharing.Shard.Index))
			}
			return a.do(cmd.Context(), stage, sharing, dir)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.inputs.bind(flags, &a.study.Inputs)
	c.flags(flags, stage)
	refuseSecondFiles(flags)
	bindSharing(flags, stage, &sharing)
	flags.StringVarP(&dir, "output", "o", "spicule-"+stage.Name(), "result `folder`")
	for _, name := range c.required {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}

// do runs a stage, and closes with its findings.
func (a *app) do(ctx context.Context, stage study.Stage, sharing study.Sharing, dir string) (err error) {
	var manifest *result.Manifest
	if reflect.ValueOf(sharing).IsZero() {
		manifest, err = a.study.Do(ctx, stage, dir)
	} else {
		manifest, err = a.study.DoShard(ctx, stage, sharing, dir)
	}
	if err == nil {
		a.conclude(manifest, dir)
	}
	return err
}

func (a *app) conclude(manifest *result.Manifest, dir string) {
	a.console.say("")
	for _, finding := range manifest.Findings {
		a.console.say(finding)
	}
	switch {
	case manifest.Command == result.ShardCommand:
		a.console.say("It is in " + dir + ".")
	case manifest.Stages != nil:
		a.console.say("Results are in " + dir + "; open " + filepath.Join(dir, report.Page) + " in a browser.")
	default:
		a.console.say("Results are in " + dir + "; 'spicule report " + dir + "' draws them.")
	}
}
