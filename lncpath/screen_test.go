package lncpath

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

// wide returns an analysis with three genes to each landmark, hubs and communities.
// Half of its pathways are communities.
func wide(tb testing.TB) *Analysis {
	tb.Helper()
	const genes, lncRNAs, community = 3 * mostLandmarks, 1000, 64
	rng := random.New(1, "wide")
	var edges graph.Builder
	for i := range genes {
		edges.Add(gene(i), gene(i/community*community+(i+1+rng.IntN(community-1))%community), 1)
		edges.Add(gene(i), gene(rng.IntN(1+rng.IntN(genes))), 1)
	}
	for i := range 3 * lncRNAs {
		edges.Add(lnc(i%lncRNAs), gene(rng.IntN(genes)), 1)
	}
	network, sets := edges.Graph(), make([]geneset.Set, 40)
	for i := range sets {
		sets[i] = geneset.Set{Name: fmt.Sprint(i), Genes: random.Choose(rng, slices.Clone(network.Names[:genes]), 15*i+15)}
		if i%2 == 1 {
			sets[i].Genes = nil
			for k := range community {
				sets[i].Genes = append(sets[i].Genes, gene(i*community+k))
			}
		}
	}
	classes := slices.Concat(slices.Repeat([]expr.Class{expr.MRNA}, genes), slices.Repeat([]expr.Class{expr.LncRNA}, lncRNAs))
	a, err := New(network, classes, sets, DefaultOptions())
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func TestTheScreenKeepsHighScoresAndSparesMostWalks(t *testing.T) {
	t.Run("generated", func(t *testing.T) { testScreen(t, wide(t)) })
	t.Run("paper", func(t *testing.T) { testScreen(t, paper(t, DefaultOptions())) })
}

// testScreen puts each pathway's bar where 1% of the draws reach it.
func testScreen(t *testing.T, a *Analysis) {
	const draws = 1000
	pathways := stats.Indices(len(a.Pathways))
	s, err := a.newScreen(t.Context(), pathways)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{2, 25} {
		q := randomQuery(a, size, size)
		q.Weights = stats.Ranks(random.Normal(random.Nth(1, size), make([]float64, size)))
		query, _ := a.sourcesOf(q)
		r := round{pathways: pathways, es: matrix.New(draws, len(pathways))}
		sets, _ := a.randomSets(t.Context(), a.recipeFor(query), r)
		walked, err := a.roughScores(t.Context(), sets, pathways, func(int) {})
		if err := errors.Join(err, s.bound(t.Context(), sets, r)); err != nil {
			t.Fatal(err)
		}
		var hits, missed, passed int
		for slot := range pathways {
			bar := slices.Sorted(slices.Values(walked.Col(slot)))[draws-draws/100]
			for draw, bound := range r.es.Col(slot) {
				if bound >= bar {
					passed++
				}
				if walked.At(draw, slot) >= bar {
					if hits++; bound < bar {
						missed++
					}
				}
			}
		}
		if missed > 0 || passed > 5*hits {
			t.Errorf("sets of %d: the screen passes %d scores, and misses %d of the %d that reach the bar", size, passed, missed, hits)
		}
	}
}

func TestScreenedDrawsGiveThePValuesOfWalkedOnes(t *testing.T) {
	a := small(t, nil)
	var queries []sources
	for n := range 20 {
		query, _ := a.sourcesOf(randomQuery(a, n, 3))
		queries = append(queries, query)
	}
	a.options.MatchDegree = false // so that they have one recipe
	got, err := a.testAlike(t.Context(), queries)
	if err != nil {
		t.Fatal(err)
	}
	observed, _ := a.roughScores(t.Context(), queries, stats.Indices(10), func(int) {})
	want, err := sequential(t.Context(), observed, a.options.Permutations, func(r round) error {
		sets, _ := a.randomSets(t.Context(), a.recipeFor(queries[0]), r)
		es, err := a.roughScores(t.Context(), sets, r.pathways, func(int) {})
		copy(r.es.Data, es.Data)
		return err
	})
	screened := slices.ContainsFunc(slices.Concat(got...), func(c Chance) bool { return c.Draws > 2*leastDraws && c.P > 0.002 })
	if err != nil || !screened || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v\nwant %v: %v", got, want, err)
	}
}

func TestRefusesANetworkThatCannotBeWalkedInMemory(t *testing.T) {
	a := wide(t)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(5 << 20))
	if _, err := a.Test(t.Context(), planted); err == nil || !strings.Contains(err.Error(), "lower --threads") {
		t.Errorf("got %v", err)
	}
}
