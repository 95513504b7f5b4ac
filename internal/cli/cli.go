// Package cli is the command line: flags, progress and exit codes. It holds no science.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/study"
)

// Exit statuses.
const (
	done     = 0
	failed   = 1
	badUsage = 2
)

// The groups in which help lists the commands.
const (
	groupStart    = "start"
	groupModules  = "modules"
	groupNetworks = "networks"
	groupPatients = "patients"
	groupPathways = "pathways"
	groupFiles    = "files"
)

// app is the state of one invocation.
type app struct {
	study   study.Study
	threads int
	console console
	stdout  io.Writer
	started bool // whether the command line was understood
}

// commands holds the maker of each command. Every command's file registers its own.
var commands []func(*app) *cobra.Command

// Main runs the program and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	a := &app{stdout: stdout, console: console{out: stderr, interrupted: func() bool { return ctx.Err() != nil }}}
	a.study.Arguments, a.study.Log = args, a.console.say
	root := a.root()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := execute(progress.Watch(ctx, a.console.watch), root)
	a.console.close()
	switch {
	case err == nil:
		return done
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "spicule: interrupted; finished results and saved progress are kept")
		return failed
	case !a.started || errors.As(err, new(study.UsageError)) || errors.As(err, new(load.SettingError)):
		fmt.Fprintf(stderr, "spicule: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		return badUsage
	}
	fmt.Fprintln(stderr, "spicule:", err)
	return failed
}

// grace is how long an interrupted command has to stop and tidy up.
const grace = 700 * time.Millisecond

// execute runs a command, and abandons it if it outlasts ctx, as a read from a
// stalled pipe or disk would. That is safe, since result folders survive a kill.
func execute(ctx context.Context, root *cobra.Command) (*cobra.Command, error) {
	var cmd *cobra.Command
	ended := make(chan error, 1)
	go func() {
		var err error
		cmd, err = root.ExecuteContextC(ctx)
		ended <- err
	}()
	select {
	case err := <-ended:
		return cmd, err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return cmd, err
	case <-time.After(grace):
		return root, ctx.Err()
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "spicule",
		Short: "Find out what long non-coding RNAs do",
		Long: `Spicule finds miRNA sponge modules, ceRNA networks and the pathways that
lncRNAs influence. Try it with 'spicule demo'.`,
		Version:           study.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	flags := root.PersistentFlags()
	flags.Uint64Var(&a.study.Seed, "seed", 1, "seed of all random draws")
	flags.IntVar(&a.threads, "threads", 0, "threads to use; results do not depend on it (default all)")
	flags.BoolVar(&a.study.AsPublished, "as-published", false, "test as the papers' authors did, which finds discoveries in noise")
	flags.BoolVarP(&a.console.quiet, "quiet", "q", false, "print only errors")
	root.AddGroup(
		&cobra.Group{ID: groupStart, Title: "The whole analysis:"},
		&cobra.Group{ID: groupModules, Title: "Sponge modules (LMSM):"},
		&cobra.Group{ID: groupNetworks, Title: "ceRNA networks (SPONGE, spongEffects):"},
		&cobra.Group{ID: groupPatients, Title: "Patients:"},
		&cobra.Group{ID: groupPathways, Title: "Pathways (LncRNAs2Pathways):"},
		&cobra.Group{ID: groupFiles, Title: "Files:"},
	)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return root
}

// start checks and applies the settings that all commands share.
func (a *app) start(cmd *cobra.Command, _ []string) error {
	if err := errors.Join(missingFlags(cmd), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	if a.threads < 0 {
		return fmt.Errorf("--threads is %d: give a positive number", a.threads)
	}
	if text := os.Getenv("SPICULE_SAVE_EVERY"); text != "" {
		if a.study.SaveEvery, _ = time.ParseDuration(text); a.study.SaveEvery <= 0 {
			return fmt.Errorf("SPICULE_SAVE_EVERY is %q: give a time, such as 30s or 5m", text)
		}
	}
	runtime.GOMAXPROCS(a.threads)
	memory.Guard()
	a.started = true
	return nil
}
