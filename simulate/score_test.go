package simulate_test

import (
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/simulate"
)

func TestScoreTellsPlantedCallsFromDecoysAndOthers(t *testing.T) {
	truth := simulate.Truth{
		Modules: []simulate.Module{
			{Name: "one", MRNAs: strings.Fields("a b c d"), Pathway: "near"},
			{Name: "two", MRNAs: strings.Fields("e f g")},
		},
		Decoys:        []simulate.Module{{Name: "decoy", MRNAs: strings.Fields("x y z")}},
		DecoyPathways: []string{"far"},
	}
	got := truth.Score(simulate.Calls{
		Modules: []geneset.Set{
			{Name: "most", Genes: strings.Fields("a b c q")},
			{Name: "half", Genes: strings.Fields("e f q")},
			{Name: "wrong", Genes: strings.Fields("x y")},
			{Name: "stray", Genes: strings.Fields("q r")},
		},
		Edges:    [][2]string{{"a", "b"}, {"e", "g"}, {"x", "z"}, {"a", "e"}, {"a", "q"}},
		Pathways: map[string][]string{"most": {"near", "far"}, "half": {"near"}},
	})
	want := simulate.Score{
		Modules:  simulate.Recovery{Planted: 2, Found: 1, Decoys: 1, Others: 2},
		Edges:    simulate.Recovery{Planted: 9, Found: 2, Decoys: 1, Others: 2},
		Pathways: simulate.Recovery{Planted: 1, Found: 1, Decoys: 1, Others: 1},
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
