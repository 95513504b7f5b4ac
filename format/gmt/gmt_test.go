package gmt_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/format/gmt"
	"github.com/spicule-bio/spicule/geneset"
)

func TestReadTidiesLines(t *testing.T) {
	got, err := gmt.Read(strings.NewReader("```\nA\tfirst\tx\t y \tx\tNA\t\r\n\n \nB\t\tx\nC\t\n```"))
	want := []geneset.Set{{Name: "A", Description: "first", Genes: []string{"x", "y"}}, {Name: "B", Genes: []string{"x"}}, {Name: "C", Genes: []string{}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReadNamesTheFaultyLine(t *testing.T) {
	for text, want := range map[string]string{
		"A\tna\tx\nB na y\n":       "line 2 has no tab",
		"A\tna\tx\n\nA\tna\ty\n":   `line 3 repeats the name "A" of line 1`,
		"A\tna\tx\n\tna\ty\tz\r\n": "line 2 has no name",
	} {
		if _, err := gmt.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSetsSurviveARoundTrip(t *testing.T) {
	long := strings.Repeat("g", 100_000)
	var out strings.Builder
	if err := gmt.Write(&out, []geneset.Set{{Name: "=A", Genes: []string{"-x", "a\tb", long}}}); err != nil || !strings.HasPrefix(out.String(), "'=A\tna\t'-x\t") {
		t.Fatalf("got %.20q, %v", out.String(), err)
	}
	got, err := gmt.Read(strings.NewReader(out.String()))
	if err != nil || len(got) != 1 || got[0].Name != "=A" || !slices.Equal(got[0].Genes, []string{"-x", "a b", long}) {
		t.Errorf("got %.20q, %v", got, err)
	}
}
