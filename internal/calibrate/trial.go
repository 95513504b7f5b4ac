package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
)

const (
	fewestSamples = 20
	plantedEvery  = 4 // items of a positive control; the rest are its nulls
)

// The usual numbers of samples.
var (
	negativeSamples = []int{20, 100, 1000}
	positiveSamples = []int{20, 50, 100, 200, 500}
	noSamples       = []int{0} // for a test that reads no expression
)

// A test is a procedure that reports p-values, with the controls that it must pass.
type test struct {
	name               string
	item               string // what one p-value is about, in the plural
	negative, positive effort
	scenarios          []scenario
	run                runner
}

// A runner returns the outcome of each of a cell's trials.
type runner func(ctx context.Context, c cell) ([]outcome, error)

// effort is the work for one cell of a table.
type effort struct {
	samples []int
	trials  int
	items   int // in each trial
	// published, unless 0, is the number of first trials that also run the published procedure.
	published int
}

// unpublished stands for no trials at all, where there is no published procedure.
const unpublished = -1

// A scenario is a way to draw cohorts. With an effect it is a positive control.
type scenario struct {
	name   string
	truth  truth
	noise  noise
	size   int // of an item: a pair's miRNAs, a module's genes or a query's lncRNAs
	effect float64
	effort effort // what is not set is the test's
	// limit marks a row that is shown but not judged, as docs/trust.md explains under Limits.
	limit bool
}

// truth names how the values of an item are related. Each family of tests has its own.
type truth int

func (s scenario) positive() bool { return s.effect > 0 }

// A cell is a scenario at one number of samples.
type cell struct {
	scenario
	samples int
	seed    uint64
	data    *realData
}

// A trial is one cohort of a cell.
type trial struct {
	cell
	number int
	rng    *rand.Rand
}

func (c cell) trial(number int) trial {
	t := trial{c, number, random.Nth(c.seed, number, c.name, strconv.Itoa(c.samples))}
	t.seed = t.rng.Uint64()
	return t
}

func (t trial) planted(item int) bool { return t.positive() && (t.number+item)%plantedEvery == 0 }

// effectOn returns the strength of what is planted in an item.
func (t trial) effectOn(item int) float64 {
	if t.planted(item) {
		return t.effect
	}
	return 0
}

// A verdict is what a procedure said of one item.
type verdict struct {
	planted  bool
	p        float64 // NaN if it was not tested
	evidence float64 // by which the procedure ranks items, the highest first; NaN is last
	called   bool    // after the correction for many tests, and any other limit
}

func (t trial) verdict(item int, p float64, called bool) verdict {
	return verdict{t.planted(item), p, -p, called}
}

// call is the verdict of a procedure that gives no p-value.
func call(planted, called bool, evidence float64) verdict {
	if called {
		return verdict{planted, 0, evidence, true}
	}
	return verdict{planted, 1, math.NaN(), false}
}

// outcome holds both procedures' verdicts on the same items.
type outcome struct{ byDefault, published []verdict }

// A judge runs one of the two procedures on a cohort that was drawn.
type judge func(asPublished bool) ([]verdict, error)

// eachTrial makes a test's run of a function that draws one cohort.
func eachTrial(draw func(context.Context, trial) (judge, error)) runner {
	return func(ctx context.Context, c cell) ([]outcome, error) {
		return parallel.Map(ctx, c.effort.trials, func(number int) (o outcome, err error) {
			judge, err := draw(ctx, c.trial(number))
			if err == nil {
				o.byDefault, err = judge(false)
			}
			if err == nil && number < c.effort.published {
				o.published, err = judge(true)
			}
			return o, err
		})
	}
}

// sparing runs a quarter of the trials, and not the published procedure, in a null cell of 1,000 samples or more.
func (run runner) sparing() runner {
	return func(ctx context.Context, c cell) ([]outcome, error) {
		if c.samples >= 1000 && !c.positive() {
			c.effort.trials, c.effort.published = (c.effort.trials+3)/4, unpublished
		}
		return run(ctx, c)
	}
}

// run returns a row for each chosen scenario of a test.
func (p *plan) run(ctx context.Context, t test) (rows []row, err error) {
	for _, s := range t.scenarios {
		if !p.test.MatchString(t.name) || !p.scenario.MatchString(s.name) || s.noise.real && p.data == nil {
			continue
		}
		s.effort = p.effortOf(t, s)
		r := row{scenario: s, cells: map[int][]outcome{}}
		for _, samples := range s.effort.samples {
			if s.noise.real && samples > mostRealSamples {
				continue
			}
			if r.cells[samples], err = t.run(ctx, cell{s, samples, p.seed, p.data}); err != nil {
				return nil, fmt.Errorf("%s, %s, %d samples: %w", t.name, s.name, samples, err)
			}
		}
		if s.positive() && s.effort.published != unpublished {
			r.lead, r.leadStdErr = lead(r.all())
		}
		if len(r.cells) > 0 {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func (p *plan) effortOf(t test, s scenario) effort {
	e, usual := s.effort, t.negative
	if s.positive() {
		usual = t.positive
	}
	if e.samples == nil {
		e.samples = usual.samples
	}
	if p.samples != nil && e.samples[0] > 0 {
		e.samples = p.samples
	}
	e.trials, e.items = cmp.Or(p.trials, e.trials, usual.trials), cmp.Or(e.items, usual.items)
	e.published = cmp.Or(e.published, usual.published, e.trials)
	return e
}
