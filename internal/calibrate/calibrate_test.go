package main

import (
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/internal/sharedtest"
)

func run(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := calibrate(t.Context(), args, &out); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
	return out.String()
}

// Each test meets the controls that have the best chance to catch it out.
func TestDefaultsHoldTheirLevelAndTheirPower(t *testing.T) {
	for _, c := range [][4]string{
		{"sppc", "zero mscor$|noisy|40 unrelated|36%", "100", "6"},
		{"sppc", "noisy", "500", "20"},
		{"pc", "noisy|zero-inflated", "100", "30"},
		{"ppc|hermes", "40 unrelated|zero-inflated|lifts", "60", "3"},
		{"homology|enrichment", "", "20", "10"},
		{"lmsm-.*", "zero SCC", "20", "8"},
		{"lmsm-cca", "noisy", "100", "5"},
		{"lmsm-cca", "pure noise, the paper", "20", "3"},
		{"survival", "co-expressed|old batch|departure", "100", "10"},
		{"risk-groups", "co-expressed", "40", "120"},
		{"specificity", "rare|apart|0.8", "30", "20"},
		{"classification", "equal|0.8", "30", "4"},
		{"classify", "equal", "20", "10"},
		{"diffexp", "rare", "20,100", "40"},
		{"pathways|neighbours", "", "20", "20"},
		{"wgcna", "noisy", "20", "25"},
		{"wgcna", "in pairs of samples$", "20", "2"},
		{"lmsm-after-nmf", "zero SCC", "30", "6"},
		{"cnc.*", "heavy|zero-inflated|0.8", "20", "4"},
		{"subgroups", "heavy|zero-inflated", "40", "20"},
		{"lmsm-sharing", "some miRNAs|each", "20", "4"},
		{"mean-accuracy", "equal", "20", "20"},
		{"sponge", "1 of 4", "50", "1"},
	} {
		t.Run(c[0], func(t *testing.T) {
			run(t, "-test", "^("+c[0]+")$", "-scenario", c[1], "-samples", c[2], "-trials", c[3])
		})
	}
}

// Where no published procedure runs, the level could be held by finding nothing.
func TestPlantedModulesAreFoundAndCalled(t *testing.T) {
	for _, c := range [][2]string{{"^nmf", "at 0.5$"}, {"lmsm-after-sgfa", "80%"}} {
		if table := run(t, "-test", c[0], "-scenario", c[1], "-samples", "60", "-trials", "2"); !strings.Contains(table, "| 100 (") {
			t.Errorf("a planted module was missed:\n%s", table)
		}
	}
}

func TestShuffledRealDataHoldsTheLevel(t *testing.T) {
	run(t, "-data", filepath.Dir(sharedtest.Path(t, "data/scanb")), "-test", "sppc|lmsm-rv|survival|diffexp", "-scenario", "real data", "-samples", "40", "-trials", "8")
}

func TestThePublishedProceduresWouldFail(t *testing.T) {
	for _, c := range [][2]string{{"survival", "co-expressed"}, {"ppc", "40 unrelated"}, {"diffexp", "rare class; zero"}, {"enrichment", "95%"}} {
		p, err := parse(t.Context(), []string{"-test", "^" + c[0], "-scenario", c[1], "-samples", "100", "-trials", "4"})
		if err != nil {
			t.Fatal(err)
		}
		faults := 0
		for _, test := range tests() {
			rows, err := p.run(t.Context(), test)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range rows {
				for _, outcomes := range r.cells {
					for k, o := range outcomes {
						outcomes[k].byDefault = o.published
					}
				}
				faults += len(r.faults())
			}
		}
		if faults == 0 {
			t.Errorf("%s passes as published", c[0])
		}
	}
}

func TestThreadsChangeNothingAndSeedsDo(t *testing.T) {
	args := []string{"-test", "diffexp", "-scenario", "equal|0.6", "-samples", "20", "-trials", "4"}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := run(t, args...)
	if runtime.GOMAXPROCS(3); run(t, args...) != one || run(t, append(args, "-seed", "2")...) == one {
		t.Error("the tables depend on the threads, or not on the seed")
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for _, args := range [][]string{{"-test", "absent"}, {"-trials", "-1"}, {"survival"}, {"-data", t.TempDir()}} {
		if err := calibrate(t.Context(), args, &strings.Builder{}); err == nil {
			t.Errorf("no error for %q", args)
		}
	}
}

// The wanted interval is that of R's prop.test(5, 100, correct = FALSE).
func TestIntervalsAreWilsonsAndWidenForCohortsThatMoveTogether(t *testing.T) {
	low, high := rate{0.05, 100}.bounds(z95)
	sharedtest.Near(t, "interval", []float64{low, high}, []float64{0.02154, 0.11175}, 1e-5)
	all, none := []verdict{{p: 0}, {p: 0}, {p: 0}}, []verdict{{p: 1}, {p: 1}, {p: math.NaN()}}
	r := errorRate([][]verdict{all, none, none, none})
	sharedtest.Near(t, "share and items", []float64{r.share, r.items}, []float64{0.25, 4}, 1e-12)
}

func TestMatchedPowerCutsAtFivePercentOfTheNulls(t *testing.T) {
	var verdicts []verdict
	for k := range 20 {
		verdicts = append(verdicts, verdict{evidence: float64(k / 2)}) // two tie at 9, and one may pass
	}
	for _, evidence := range []float64{10, 9, 8.5, math.NaN()} {
		verdicts = append(verdicts, verdict{planted: true, evidence: evidence})
	}
	sharedtest.Near(t, "power", []float64{matchedPower(verdicts)}, []float64{1.5 / 4}, 1e-12)
}
