// Calibrate runs negative and positive controls through every test that Spicule
// reports, by default and as published, and prints the tables of docs/trust.md.
// It fails if a default exceeds its level, or finds less than the published procedure.
//
//	go run ./internal/calibrate -data ../shared/data
//	go run ./internal/calibrate -test '^lmsm-cca$' -scenario heavy -samples 30,60 -trials 100
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func tests() []test {
	return slices.Concat(networkTests(), coexpressTests(), moduleTests(), chainTests(), patientTests(), []test{subgroupTest(), enrichmentTest()}, cncTests(), pathwayTests())
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := calibrate(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		os.Exit(1)
	}
}

// plan says which controls to run.
type plan struct {
	test, scenario regexp.Regexp
	samples        []int // nil for each scenario's own
	trials         int   // 0 for each scenario's own
	seed           uint64
	data           *realData // nil leaves out the scenarios that need it
}

func calibrate(ctx context.Context, args []string, out io.Writer) error {
	p, err := parse(ctx, args)
	if err != nil {
		return err
	}
	var faults []error
	ran := false
	for _, t := range tests() {
		rows, err := p.run(ctx, t)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			continue
		}
		if _, err := io.WriteString(out, markdown(t, rows)); err != nil {
			return err
		}
		for _, r := range rows {
			for _, fault := range r.faults() {
				faults = append(faults, fmt.Errorf("%s, %s: %s", t.name, r.name, fault))
			}
		}
		ran = true
	}
	if !ran {
		return errors.New("no control matches -test and -scenario: docs/trust.md has their names, and those on real data need -data")
	}
	return errors.Join(faults...)
}

func parse(ctx context.Context, args []string) (*plan, error) {
	p, flags := &plan{}, flag.NewFlagSet("calibrate", flag.ContinueOnError)
	flags.TextVar(&p.test, "test", regexp.MustCompile(""), "run the tests whose names match this `regexp`")
	flags.TextVar(&p.scenario, "scenario", regexp.MustCompile(""), "run the scenarios whose names match this `regexp`")
	flags.IntVar(&p.trials, "trials", 0, "cohorts for each cell of a table (default: each scenario's own)")
	flags.Uint64Var(&p.seed, "seed", 1, "seed of every draw")
	flags.Func("samples", "sizes of the cohorts, as a `list` such as 20,100 (default: each scenario's own)", func(list string) error {
		for word := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(word)
			if err != nil || n < fewestSamples {
				return fmt.Errorf("give whole numbers from %d up", fewestSamples)
			}
			p.samples = append(p.samples, n)
		}
		return nil
	})
	flags.Func("data", "`folder` with tcga-brca-paired, scanb and cnc, for the controls on real data", func(folder string) (err error) {
		p.data, err = readRealData(ctx, folder)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if p.trials < 0 || flags.NArg() > 0 {
		return nil, errors.New("give only flags, and a positive number of -trials")
	}
	return p, nil
}
