package cerna_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

func TestConsensusMatchesAPlainCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var ballot cerna.Ballot
	rng, plain := random.New(1), map[[2]string]cerna.SharedEdge{}
	for network := range cerna.MaxVoters {
		genes, edges, named := make([]string, 300+3*network), make([]graph.Edge, map[int]int{0: 25_000, 1: 25_000, 63: 25_000}[network]), []string(nil)
		for i := range genes {
			genes[i] = fmt.Sprint(rng.IntN(len(genes))) // with repeats
		}
		for i := range edges {
			edges[i] = graph.Edge{A: int32(rng.IntN(len(genes))), B: int32(rng.IntN(len(genes)))}
			var miRNAs []string
			if network != 1 {
				miRNAs = random.Choose(rng, []string{"x", "y", "z"}, rng.IntN(3))
				named = append(named, strings.Join(miRNAs, ","))
			}
			if a, b := genes[edges[i].A], genes[edges[i].B]; a != b {
				a, b = min(a, b), max(a, b)
				e := plain[[2]string{a, b}]
				plain[[2]string{a, b}] = cerna.SharedEdge{A: a, B: b, Networks: stats.Distinct(append(e.Networks, network)), MiRNAs: stats.Distinct(append(e.MiRNAs, miRNAs...))}
			}
		}
		ballot.Add(genes, edges, named)
	}
	var want []cerna.SharedEdge
	overlaps := map[string]int{}
	for _, e := range plain {
		if overlaps[fmt.Sprint(e.Networks)]++; len(e.Networks) >= 2 {
			want = append(want, e)
		}
	}
	slices.SortFunc(want, func(x, y cerna.SharedEdge) int {
		return cmp.Or(len(y.Networks)-len(x.Networks), strings.Compare(x.A, y.A), strings.Compare(x.B, y.B))
	})
	got, err := ballot.Count(t.Context(), 2)
	if err != nil || got.Len() != len(want) || len(got.Overlaps) != 7 {
		t.Fatalf("got %d edges and %v, want %d: %v", got.Len(), got.Overlaps, len(want), err)
	}
	for i, e := range want {
		if fmt.Sprint(got.Edge(i)) != fmt.Sprint(e) {
			t.Fatalf("edge %d is %v, want %v", i, got.Edge(i), e)
		}
	}
	for i, o := range got.Overlaps {
		if o.Edges != overlaps[fmt.Sprint(o.Networks)] || i > 0 && o.Edges > got.Overlaps[i-1].Edges {
			t.Errorf("got %v, want %v by falling size", got.Overlaps, overlaps)
		}
	}
}
