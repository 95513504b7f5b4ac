package study_test

import (
	"os"
	"testing"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/study"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func do(t *testing.T, s study.Study, stage study.Stage, dir string) {
	t.Helper()
	s.Seed = 1
	if _, err := s.Do(t.Context(), stage, dir); err != nil {
		t.Fatal(err)
	}
}

func readTable(t *testing.T, path string) *tsv.Table {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	table, err := tsv.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return table
}
