package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/spicule-bio/spicule/result"
)

const cohortFlags = " --lncrna in/lncrna.tsv --mrna in/mrna.tsv --mirna in/mirna.tsv --targets in/targets.tsv"

// workspace is a folder with a simulated study in "in".
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T, size string) workspace {
	w := workspace{t, t.TempDir()}
	w.run("simulate %s -o in", size)
	return w
}

func (w workspace) command(format string, args ...any) *exec.Cmd {
	cmd := exec.CommandContext(w.Context(), "spicule", strings.Fields(fmt.Sprintf(format, args...))...)
	cmd.Dir = w.dir
	return cmd
}

func (w workspace) run(format string, args ...any) {
	w.Helper()
	cmd := w.command(format, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
}

// same requires two folders to have the same files and findings, and returns the second's manifest.
func (w workspace) same(a, b string) *result.Manifest {
	w.Helper()
	read := func(name string) (map[string]string, *result.Manifest) {
		tables, err := tablesIn(filepath.Join(w.dir, name))
		m, manifestErr := result.ReadManifest(filepath.Join(w.dir, name))
		if err != nil || manifestErr != nil {
			w.Fatal(err, manifestErr)
		}
		return tables, m
	}
	want, wanted := read(a)
	got, m := read(b)
	if diff := cmp.Diff([]any{want, wanted.Findings, wanted.Values, wanted.Fingerprint}, []any{got, m.Findings, m.Values, m.Fingerprint}); diff != "" {
		w.Fatalf("%s and %s differ:\n%s", a, b, diff)
	}
	return m
}

func TestShardsMergeToTheSameTables(t *testing.T) {
	all := newWorkspace(t, "--samples 80 --lncrnas 60 --mrnas 340 --mirnas 40 --modules 2 --decoys 1 --module-size 16 --candidates 3")
	datasets := ""
	for seed := range 4 {
		all.run("simulate --samples 40 --lncrnas 30 --mrnas 100 --mirnas 30 --modules 2 --decoys 1 --module-size 16 --seed %d -o d%[1]d", seed)
		datasets += fmt.Sprintf(" --dataset d%d/mrna.tsv", seed)
	}
	const pathways = "pathways --network in/network.tsv --annotation in/annotation.tsv --gene-sets in/pathways.gmt --min-size 5 --permutations 300"
	for name, c := range map[string]struct {
		line, task string // the merge must have nothing left of the task
		counts     []int
	}{
		"sponge":           {"network" + cohortFlags, "Testing pairs of genes", []int{1, 3, 7}},
		"triplets":         {"network --triplets --all --seed 5" + cohortFlags, "Testing pairs of genes", []int{3}},
		"published":        {"network --as-published --min-cor 0.6" + cohortFlags, "Testing pairs of genes", []int{3}},
		"sppc":             {"network --method sppc" + cohortFlags, "Finding genes that share miRNAs", []int{3}},
		"homology":         {"network --method homology --targets in/targets.tsv", "Finding genes that share miRNAs", []int{3}},
		"hermes":           {"network --method hermes --lncrna-mrna" + cohortFlags, "Shuffling samples", []int{1, 3, 7}},
		"ppc":              {"network --method ppc" + cohortFlags, "Shuffling samples", []int{7}},
		"hermes-published": {"network --method hermes --as-published --lncrna-mrna" + cohortFlags, "Shuffling samples", []int{3}},
		"cnc":              {"cnc --min-support 2 --max-padj 1 --top-partners 0.05" + datasets, "Correlating data sets", []int{1, 3, 7}},
		"pathways":         {pathways + " --query in/truth_modules.gmt", "Scoring pathways", []int{1, 3, 7}},
		"each":             {pathways + " --each", "Scoring pathways", []int{3}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := workspace{t, all.dir}
			w.run("%s -o %s", c.line, name)
			if _, timed := w.same(name, name).Seconds[c.task]; !timed {
				t.Fatalf("there is no task %q", c.task)
			}
			for _, n := range c.counts {
				for i := 1; i <= n; i++ {
					w.run("%s --shard %d/%d -o %s-%[3]d/%[2]d", c.line, i, n, name)
				}
				w.run("merge %s-%d -o %[1]s-merged", name, n)
				if _, timed := w.same(name, name+"-merged").Seconds[c.task]; timed {
					t.Errorf("the merge of %d shards repeated %q", n, c.task)
				}
			}
		})
	}
}

// killAfterASave kills a command as soon as it has saved more progress in a folder.
// It reports whether the command had resumed, and whether it ended by itself.
func (w workspace) killAfterASave(line, folder string) (resumed, ended bool) {
	saved := func() (files []string) {
		paths, _ := filepath.Glob(filepath.Join(w.dir, folder, ".spicule-progress", "*", "*.part"))
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				files = append(files, fmt.Sprint(path, info.ModTime()))
			}
		}
		return files
	}
	var out bytes.Buffer
	before, cmd, exit := saved(), w.command("%s", line), make(chan error, 1)
	cmd.Env, cmd.Stderr = append(os.Environ(), "SPICULE_SAVE_EVERY=10ms"), &out
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	go func() { exit <- cmd.Wait() }()
	for killed := false; ; {
		select {
		case err := <-exit:
			if err != nil && !killed {
				w.Fatalf("%s: %v\n%s", line, err, &out)
			}
			return strings.Contains(out.String(), "Resuming"), err == nil
		case <-time.After(2 * time.Millisecond):
			if now := saved(); len(now) > 0 && !slices.Equal(now, before) {
				killed = true
				_ = cmd.Process.Kill() // it may just have ended
			}
		}
	}
}

func TestKilledStagesResumeFromTheirCheckpoints(t *testing.T) {
	all := newWorkspace(t, "--samples 150 --lncrnas 300 --mrnas 900 --mirnas 60 --modules 2 --decoys 1 --module-size 20 --candidates 6")
	const genes = " --lncrna in/lncrna.tsv --mrna in/mrna.tsv"
	for name, c := range map[string]struct{ line, stage string }{
		"filter": {"network" + cohortFlags, ""},
		"pairs":  {"network --candidates in/targets.tsv --triplets --min-cor 0" + cohortFlags, ""},
		"hermes": {"network --method hermes --lncrna-mrna --min-shared 4" + cohortFlags, ""},
		"sgfa":   {"coexpress --method sgfa --sweeps 100" + genes, ""},
		"run":    {"run --set coexpress.method=sgfa --set coexpress.sweeps=100" + genes, "coexpress"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, broken := workspace{t, all.dir}, name+"-broken"
			w.run("%s -o %s", c.line, name)
			line, folder := c.line+" -o "+broken, filepath.Join(broken, c.stage)
			w.killAfterASave(line+" --seed 2", folder)
			if resumed, _ := w.killAfterASave(line, folder); resumed {
				t.Fatal("it resumed from the progress of another seed")
			}
			resumptions := 0
			for range 12 {
				resumed, ended := w.killAfterASave(line, folder)
				if ended {
					break
				}
				if resumed {
					resumptions++
				}
			}
			if resumptions == 0 {
				t.Error("it was never killed after resuming")
			}
			if _, err := result.ReadManifest(filepath.Join(w.dir, broken)); err != nil {
				w.run("%s", line)
			}
			w.same(name, broken)
		})
	}
}

func TestProgressIsNotResumedForChangedInputs(t *testing.T) {
	w := newWorkspace(t, "--samples 150 --lncrnas 300 --mrnas 900 --mirnas 60 --candidates 6")
	const line = "network -o out" + cohortFlags
	if _, ended := w.killAfterASave(line, "out"); ended {
		t.Fatal("it ended before it saved any progress")
	}
	w.run("simulate --samples 150 --lncrnas 300 --mrnas 900 --mirnas 60 --candidates 6 --seed 2 -o in")
	if resumed, _ := w.killAfterASave(line, "out"); resumed {
		t.Error("it resumed from the progress of other inputs")
	}
}

func TestAKilledShardGoesOnFromTheSharedFilter(t *testing.T) {
	w := newWorkspace(t, "--samples 150 --lncrnas 300 --mrnas 900 --mirnas 60 --candidates 6")
	const line = "network --shard 1/1 --threads 1" + cohortFlags
	w.run("%s --filter-only -o filter", line)
	if _, ended := w.killAfterASave(line+" -o pairs", "pairs"); ended {
		t.Fatal("it ended before it saved any progress")
	}
	w.run("%s --filtered filter -o pairs", line)
	w.run("merge pairs -o merged")
	w.run("merge filter -o whole")
	w.same("whole", "merged")
}
