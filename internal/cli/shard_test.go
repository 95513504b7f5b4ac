package cli_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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

// run returns what the program said.
func (w workspace) run(format string, args ...any) string {
	w.Helper()
	cmd := w.command(format, args...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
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
