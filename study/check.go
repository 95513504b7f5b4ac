package study

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/load"
)

// A stage's check lists its rules, made of the functions here, in a cmp.Or, which returns the first fault.

// UsageError is a fault in the settings, as opposed to one in the data.
type UsageError struct{ error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// scantError says that a stage's inputs are sound, but leave it too little to work on.
type scantError struct{ error }

func scantf(format string, args ...any) error { return scantError{fmt.Errorf(format, args...)} }

// require returns a UsageError unless a condition is met.
func require(met bool, format string, args ...any) error {
	if met {
		return nil
	}
	return usagef(format, args...)
}

// oneOf returns a UsageError unless a setting has one of the allowed values.
func oneOf[T ~string](flag string, value T, allowed ...T) error {
	return require(slices.Contains(allowed, value), "--%s %q is not known: choose from %q", flag, value, allowed)
}

// asFlag makes a UsageError of any error from a method's Check, which starts with the name of the setting.
func asFlag(err error) error { return require(err == nil, "--%w", err) }

// changes is the set of a stage's flags whose settings are not the defaults.
type changes map[string]bool

func changesFrom[S any](defaults, stage S) changes {
	usual, _ := settingsOf(defaults)
	settings, _ := settingsOf(stage) // which newJob has read already
	changed := changes{}
	for flag, value := range settings {
		changed[flag] = !reflect.DeepEqual(value, usual[flag])
	}
	return changed
}

// idleIf refuses a change to any of some flags if they would have no effect. when completes the message.
func (c changes) idleIf(idle bool, when string, flags ...string) error {
	for _, flag := range flags {
		if idle && c[flag] {
			return usagef("--%s has no effect %s: leave it out", flag, when)
		}
	}
	return nil
}

// checkInputs refuses settings for the reading of expression that is not there.
func checkInputs(in load.Inputs, otherExpression bool) error {
	c := changesFrom(load.Inputs{Orientation: "auto", Transform: expr.Auto}, in)
	if err := c.idleIf(in.MiRNA == "", "without --mirna", "mirna-transform"); err != nil {
		return err
	}
	return c.idleIf(!in.HasGenes() && !otherExpression, "without the expression of genes",
		"mirna", "samples", "where", "covariates", "orientation", "transform", "min-expression", "min-detected", "most-variable")
}
