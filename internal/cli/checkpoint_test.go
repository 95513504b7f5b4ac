package cli_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spicule-bio/spicule/internal/cli"
	"github.com/spicule-bio/spicule/progress"
)

const doomedStatus = 137

// doom is a step of a task. Unlike a kill from outside, it comes neither sooner nor later on a faster machine.
type doom struct {
	task string
	step int
}

// doomedMain is the program, but it dies at the doom that its first two arguments give.
func doomedMain() {
	step, _ := strconv.Atoi(os.Args[2])
	cli.WatchWith(func(name string, _ int) progress.Task { return &doomedTask{doom: doom{os.Args[1], step}, name: name} })
	os.Exit(cli.Main(os.Args[3:], os.Stdout, os.Stderr))
}

type doomedTask struct {
	doom
	name  string
	calls atomic.Int64
}

func (t *doomedTask) Done() {}

func (t *doomedTask) Add(int) {
	if t.name == t.task && int(t.calls.Add(1)) >= t.step {
		os.Exit(doomedStatus)
	}
}

// dies runs a command that saves every step, until it meets its doom. It returns what the command said.
func (w workspace) dies(d doom, line string) string {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "doomed-spicule", append([]string{d.task, strconv.Itoa(d.step), "--threads=2"}, strings.Fields(line)...)...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "SPICULE_SAVE_EVERY=1ns")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != doomedStatus {
		w.Fatalf("%s did not die at %v: %v\n%s", line, d, err, out)
	}
	return string(out)
}

func resumed(output string) bool { return strings.Contains(output, "Resuming") }

const checkpointSize = "--samples 150 --lncrnas 300 --mrnas 900 --mirnas 60 --modules 2 --decoys 1 --module-size 20 --candidates 6"

var inFilter = doom{"Finding the miRNAs that regulate each gene", 30}

func TestKilledStagesResumeFromTheirCheckpoints(t *testing.T) {
	all := newWorkspace(t, checkpointSize)
	const genes = " --lncrna in/lncrna.tsv --mrna in/mrna.tsv"
	for name, c := range map[string]struct {
		line string
		doom doom
	}{
		"filter": {"network" + cohortFlags, inFilter},
		"pairs":  {"network --candidates in/targets.tsv --triplets --min-cor 0" + cohortFlags, doom{"Testing pairs of genes", 10}},
		"hermes": {"network --method hermes --lncrna-mrna --min-shared 4" + cohortFlags, doom{"Shuffling samples", 20}},
		"sgfa":   {"coexpress --method sgfa --sweeps 20" + genes, doom{"Sampling factors", 30}},
		"run":    {"run --set coexpress.method=sgfa --set coexpress.sweeps=20" + genes, doom{"Sampling factors", 30}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, broken := workspace{t, all.dir}, name+"-broken"
			w.run("%s -o %s", c.line, name)
			line := c.line + " -o " + broken
			w.dies(c.doom, line+" --seed 2")
			if resumed(w.dies(c.doom, line)) {
				t.Fatal("it resumed from the progress of another seed")
			}
			for _, output := range []string{w.dies(c.doom, line), w.dies(c.doom, line), w.run("%s", line)} {
				if !resumed(output) {
					t.Errorf("it began again:\n%s", output)
				}
			}
			w.same(name, broken)
		})
	}
}

func TestProgressIsNotResumedForChangedInputs(t *testing.T) {
	w := newWorkspace(t, checkpointSize)
	const line = "network -o out" + cohortFlags
	if w.dies(inFilter, line); !resumed(w.dies(inFilter, line)) {
		t.Fatal("it saved no progress")
	}
	w.run("simulate %s --seed 2 -o in", checkpointSize)
	if resumed(w.dies(inFilter, line)) {
		t.Error("it resumed from the progress of other inputs")
	}
}

func TestAKilledShardGoesOnFromTheSharedFilter(t *testing.T) {
	w := newWorkspace(t, checkpointSize)
	const line = "network --shard 1/1" + cohortFlags
	w.run("%s --filter-only -o filter", line)
	w.dies(inFilter, line+" -o pairs")
	w.run("%s --filtered filter -o pairs", line)
	w.run("merge pairs -o merged")
	w.run("merge filter -o whole")
	w.same("whole", "merged")
}
