package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const many = math.MaxInt

// needs requires from one to most arguments, and says what they are.
func needs(what string, most int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) > most {
			return errors.New("give " + what)
		}
		return nil
	}
}

// onlyFlags refuses an argument, such as the second of some files that a wildcard put after one flag.
func onlyFlags(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%q follows no flag: give each file or value a flag of its own, as in --targets a.tsv --targets b.tsv", args[0])
	}
	return nil
}

// missingFlags names each required flag that was not given, with what it is for.
func missingFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Annotations[cobra.BashCompOneRequiredFlag] != nil && !f.Changed {
			_, usage := pflag.UnquoteUsage(f)
			err = errors.Join(err, fmt.Errorf("%s needs --%s: %s", cmd.Name(), f.Name, usage))
		}
	})
	return err
}

// refuseSecondFiles makes it an error to repeat a flag that takes one file. The first would be dropped unseen.
func refuseSecondFiles(flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(f); kind == "file" && !repeatable(f) {
			f.Value = oneFile{f.Value, f}
		}
	})
}

type oneFile struct {
	pflag.Value
	flag *pflag.Flag
}

func (v oneFile) Set(path string) error {
	if v.flag.Changed && path != v.String() {
		return fmt.Errorf("it takes one file, and has %s already: join them, or choose one", v)
	}
	return v.Value.Set(path)
}
