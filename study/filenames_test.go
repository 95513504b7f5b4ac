package study

import (
	"strings"
	"testing"
)

func TestShortNames(t *testing.T) {
	for paths, want := range map[string]string{
		"db/mircode.tsv.gz|hallmark.v7.0.gmt|book.xlsx:Sheet 2|brca:targets|a,b.csv": "mircode|hallmark.v7.0|book:Sheet 2|brca:targets|a b",
		"run/lmsm/modules.gmt|modules.gmt|../edges.tsv|.hidden":                      "lmsm|modules|edges|.hidden",
		"/all/BRCA/network/edges.tsv|/all/LUAD/network/edges.tsv|pc/edges.tsv":       "BRCA|LUAD|pc",
		"a.csv|old/a.csv":                        "a|old/a",
		"a.csv|a.tsv":                            "a.csv|a.tsv",
		"db/targets.tsv|b.tsv|db/targets.tsv.gz": "targets.tsv|b|targets.tsv.gz",
		"a,b.tsv|a b.tsv":                        "a b|a b-2",
	} {
		if got := strings.Join(shortNames(strings.Split(paths, "|")), "|"); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}
