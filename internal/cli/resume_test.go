package cli_test

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spicule-bio/spicule/result"
)

// tablesIn returns the hash of every file under dir, but for those that hold paths and timings.
func tablesIn(dir string) (map[string]string, error) {
	sums := map[string]string{}
	return sums, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "manifest.json" && entry.Name() != "report.html" {
			sums[name], err = result.HashFile(filepath.Join(dir, name))
		}
		return err
	})
}

// sameTables is the script command that compares two result folders.
func sameTables(ts *testscript.TestScript, _ bool, dirs []string) {
	a, err := tablesIn(ts.MkAbs(dirs[0]))
	ts.Check(err)
	b, err := tablesIn(ts.MkAbs(dirs[1]))
	ts.Check(err)
	if diff := cmp.Diff(a, b); diff != "" || len(a) == 0 {
		ts.Fatalf("the %d files differ:\n%s", len(a), diff)
	}
}

func TestAKilledRunResumesToTheSameTables(t *testing.T) {
	dir := t.TempDir()
	// spicule reports whether the program ended within its time.
	spicule := func(limit time.Duration, line string) bool {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		cmd := exec.CommandContext(ctx, "spicule", strings.Fields(line)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SPICULE_SAVE_EVERY=10ms")
		out, err := cmd.CombinedOutput()
		if err != nil && ctx.Err() == nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return err == nil
	}
	spicule(time.Hour, "simulate --samples 60 --lncrnas 60 --mrnas 200 --mirnas 30 --modules 2 --decoys 1 --module-size 30 -o in")
	const run = "run --lncrna in/lncrna.tsv --mrna in/mrna.tsv --mirna in/mirna.tsv --targets in/targets.tsv --samples in/samples.tsv " +
		"--time time --event event --gene-sets in/pathways.gmt --cnc-network in/network.tsv --set pathways.permutations=2000 -o "
	began := time.Now()
	spicule(time.Hour, run+"unbroken")
	whole := time.Since(began)
	want, err := tablesIn(filepath.Join(dir, "unbroken"))
	if err != nil {
		t.Fatal(err)
	}

	rng := rand.New(rand.NewPCG(1, 1))
	for kills := 0; kills < 30; {
		spicule(time.Hour, run+"broken --seed 2") // so that every stage has older results to replace
		for longest := whole / 8; !spicule(time.Duration(rng.Int64N(int64(longest))), run+"broken"); longest += longest / 6 {
			kills++
		}
		got, err := tablesIn(filepath.Join(dir, "broken"))
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Fatalf("after %d kills (error %v):\n%s", kills, err, diff)
		}
	}
}
