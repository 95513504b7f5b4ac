package main

import (
	"regexp"
	"strings"
	"testing"
)

// Every job's command must still be one that Spicule takes, on inputs that it accepts.
func TestEveryJobRunsAtTheSmallSize(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the program and runs every command")
	}
	var names []string
	for _, j := range jobs {
		if j.inputs[small] != nil && j.name != "demo" { // which is slow
			names = append(names, j.name)
		}
	}
	var table strings.Builder
	args := []string{"-jobs", strings.Join(names, "|"), "-sizes", "small", "-threads", "2", "-peers", "none", "-runs", "1"}
	if err := run(t.Context(), args, &table); err != nil {
		t.Fatal(err)
	}
	for _, name := range append(names, "predict", "report") {
		if !regexp.MustCompile(`(?m)^\| ` + name + ` \| [^|]+ \| [\d.]+ \|`).MatchString(table.String()) {
			t.Errorf("%s has no time in\n%s", name, &table)
		}
	}
}

func TestPeersMayTimeThemselvesOrBeAbsent(t *testing.T) {
	if c, err := measure(t.Context(), t.TempDir(), []string{"sh", "-c", "echo chatter; echo timed 1234.5"}); !absent(err) && c.wall != 1234.5 {
		t.Errorf("a timed step: got %v, %v", c, err)
	}
	if _, err := measure(t.Context(), t.TempDir(), []string{"sh", "-c", "exit 127"}); !absent(err) {
		t.Errorf("a missing package: got %v", err)
	}
	if _, err := measure(t.Context(), t.TempDir(), []string{"go", "no-such-command"}); err == nil || absent(err) {
		t.Errorf("a failure: got %v", err)
	}
}
