//go:build unix

package cli_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// process is the program at work in a folder.
type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

func newProcess(t *testing.T, dir, arguments string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // so that a hang fails
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, "spicule", strings.Fields(arguments)...)}
	p.Dir, p.Stderr = dir, &p.stderr
	return p
}

// want checks how the process ends, and starts it first if need be.
func (p *process) want(t *testing.T, status int, message string) {
	t.Helper()
	if p.Process == nil {
		_ = p.Start()
	}
	err := p.Wait()
	if p.ProcessState.ExitCode() != status || !strings.Contains(p.stderr.String(), message) {
		t.Fatalf("%s ended with %v, want status %d and %q:\n%s", p, err, status, message, &p.stderr)
	}
}

// stalled starts a run that holds the folder out, and waits for input that never comes.
func stalled(t *testing.T, dir string) *process {
	p := newProcess(t, dir, "coexpress --genes - -o out")
	stdin, err := p.StdinPipe()
	if err == nil {
		err = p.Start()
	}
	if err == nil {
		// This is more than a pipe holds with any size of page, so it returns only once the run is reading.
		_, err = stdin.Write([]byte("gene\tsample" + strings.Repeat("1", 1<<21)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAStoppedRunKeepsEarlierResultsAndFreesItsFolder(t *testing.T) {
	const coexpress = "coexpress --genes sim/mrna.tsv -o out"
	dir := t.TempDir()
	newProcess(t, dir, "simulate -o sim --samples 30 --lncrnas 50 --mrnas 200 --modules 1 --decoys 0 --pathways 3").want(t, 0, "")
	newProcess(t, dir, coexpress).want(t, 0, "")

	for _, stop := range []struct {
		signal  os.Signal
		status  int
		message string
	}{{os.Interrupt, 1, "interrupted"}, {os.Kill, -1, ""}} {
		manifest := filepath.Join(dir, "out", "manifest.json")
		before, _ := os.ReadFile(manifest)
		first := stalled(t, dir)
		newProcess(t, dir, coexpress).want(t, 1, "another run is writing to out")
		_ = first.Process.Signal(stop.signal)
		first.want(t, stop.status, stop.message)
		if after, err := os.ReadFile(manifest); err != nil || !bytes.Equal(before, after) {
			t.Errorf("after %v the earlier manifest differs: %v", stop.signal, err)
		}
		newProcess(t, dir, coexpress).want(t, 0, "Results are in out")
	}
}
