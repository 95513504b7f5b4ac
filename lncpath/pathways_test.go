package lncpath

import (
	"reflect"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

func TestDrawsGoOnUntilThirtyHits(t *testing.T) {
	score := func(draw int) float64 { return float64(draw % 100) }
	chances, err := sequential(t.Context(), matrix.Wrap(1, 3, []float64{50, 99, 100}), 5000, func(r round) error {
		for i := range r.es.Data {
			r.es.Data[i] = score(r.first*blockDraws + i/r.es.Cols)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	first := make([]float64, leastDraws)
	for draw := range first {
		first[draw] = score(draw)
	}
	mean, sd := stats.MeanSD(first)
	for i, want := range []struct{ es, hits, draws float64 }{{50, 500, 1000}, {99, 30, 3000}, {100, 0, 5000}} {
		c := chances[0][i]
		sharedtest.Near(t, "draws, p, NES and z", []float64{float64(c.Draws), c.P, c.NES, c.Z},
			[]float64{want.draws, (want.hits + 1) / (want.draws + 1), want.es / mean, (want.es - mean) / sd}, 1e-12)
	}
}

func TestTopNeverHidesASignificantPathway(t *testing.T) {
	for maxPAdj, least := range map[float64]int{0.05: 1, 1: 3} {
		all := mustTest(t, small(t, func(o *Options) { o.MaxPAdj = maxPAdj }), planted)[0]
		top := mustTest(t, small(t, func(o *Options) { o.MaxPAdj, o.Top = maxPAdj, 2 }), planted)[0]
		if hits := len(all.Significant()); hits < least || len(top.Pathways) != max(2, hits) {
			t.Errorf("at FDR %g, %d pathways are significant and %d listed", maxPAdj, hits, len(top.Pathways))
		}
	}
}

func TestAsPublishedGoesByGeneLabelsAlone(t *testing.T) {
	usual := mustTest(t, small(t, nil), planted)[0]
	for _, e := range mustTest(t, small(t, func(o *Options) { o.AsPublished = true }), planted)[0].Pathways {
		if want := usual.find(e.Pathway).GeneLabels; e.Chance != want {
			t.Errorf("%s: got %+v, want %+v", e.Pathway, e.Chance, want)
		}
	}
}

func TestPathwaysAreSizedByTheirCodingGenesInTheNetwork(t *testing.T) {
	a, o := small(t, nil), DefaultOptions()
	o.MinSize, o.MaxSize = 2, 3
	a, err := New(a.network, a.classes, []geneset.Set{
		{Name: "small", Genes: []string{gene(0), lnc(0), "other", "absent"}},
		{Name: "right", Genes: []string{gene(0), gene(1), gene(2), lnc(0)}},
		{Name: "large", Genes: []string{gene(0), gene(1), gene(2), gene(3)}},
	}, o)
	if err != nil || !slices.Equal(a.Skipped, []string{"small", "large"}) || len(a.Pathways[0].Genes) != 3 {
		t.Errorf("tests %v and skips %v: %v", a.Pathways, a.Skipped, err)
	}
}

func TestTheBaselineCountsTheQuerysCodingNeighbours(t *testing.T) {
	a, q := small(t, nil), Query{LncRNAs: []string{lnc(0), lnc(1), lnc(52), lnc(57)}}
	var near []string
	for _, name := range q.LncRNAs {
		node, _ := a.network.Find(name)
		near = append(near, stats.Pick(a.network.Names, a.network.Neighbours(node))...)
	}
	near = stats.Distinct(near)
	for _, e := range mustTest(t, a, q)[0].Pathways {
		inside, _ := expr.NewIndex(near).Find(a.Pathways[e.Index].Genes)
		if e.Direct.Neighbours != len(inside) || e.Direct.P != dist.OverlapUpper(len(inside), len(near), e.Size, smallGenes) {
			t.Errorf("%s has %d of %d neighbours: got %+v", e.Pathway, len(inside), len(near), e.Direct)
		}
	}
}

func TestSharesFollowTheWeightedWalksToTheCoreGenes(t *testing.T) {
	a, q := small(t, nil), Query{LncRNAs: []string{lnc(1), lnc(0)}, Weights: []float64{3, 1}}
	_, explained, err := a.Explain(t.Context(), q, mustTest(t, a, q)[0].Pathways[:1])
	if err != nil {
		t.Fatal(err)
	}
	x, alone := explained[0], mustRank(t, a, Query{LncRNAs: q.LncRNAs[:1]})
	var own, total float64
	for _, step := range x.Genes[:len(x.Core)] {
		node, _ := a.network.Find(step.Gene)
		score := alone.Scores[alone.rank[a.walk.gene(node)]]
		own, total = own+0.75*score*score/step.Score, total+step.Score
	}
	sharedtest.Near(t, "shares", x.Shares, []float64{own / total, 1 - own/total}, 1e-9)
}

func TestSharedListsCommonPathwaysWithTheirCommonCore(t *testing.T) {
	a := []Enrichment{{Pathway: "x"}, {Pathway: "y", Core: []string{"A", "B", "C"}}}
	b := []Enrichment{{Pathway: "y", Core: []string{"D", "B"}}, {Pathway: "z"}}
	if got, want := Shared(a, b), []SharedPathway{{a[1], b[0], []string{"B"}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
