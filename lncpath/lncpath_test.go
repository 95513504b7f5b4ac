package lncpath

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/stats"
)

const smallLncRNAs, smallGenes = 200, 300

func lnc(i int) string  { return fmt.Sprintf("L%03d", i) }
func gene(i int) string { return fmt.Sprintf("G%03d", i) }

// planted are the lncRNAs of the small network that neighbour pathway P0.
var planted = Query{Name: "planted", LncRNAs: []string{lnc(0), lnc(1), lnc(2), lnc(3), lnc(4), lnc(5)}}

// small returns an analysis of a random network with ten pathways of 20 genes, of
// which P1 is well connected. The last lncRNA and gene are cut off from the rest.
func small(tb testing.TB, set func(*Options)) *Analysis {
	tb.Helper()
	rng := random.New(1, "small")
	var edges graph.Builder
	for i := range smallGenes - 1 {
		for range map[bool]int{false: 2, true: 15}[i/20 == 1] {
			edges.Add(gene(i), gene(rng.IntN(smallGenes-1)), 1)
		}
	}
	for i := range smallLncRNAs - 1 {
		reach := smallGenes - 1
		if i < len(planted.LncRNAs) {
			reach = 20
		}
		for range 1 + (i+2)%5 {
			edges.Add(lnc(i), gene(rng.IntN(reach)), 1)
		}
	}
	edges.Add(lnc(smallLncRNAs-1), gene(smallGenes-1), 1)
	edges.Add("other", gene(50), 1)
	network := edges.Graph()
	classes := make([]expr.Class, network.Nodes())
	for node, name := range network.Names {
		classes[node] = map[byte]expr.Class{'L': expr.LncRNA, 'G': expr.MRNA}[name[0]]
	}
	pathways := make([]geneset.Set, 10)
	for i := range 200 {
		pathways[i/20] = geneset.Set{Name: fmt.Sprint("P", i/20), Genes: append(pathways[i/20].Genes, gene(i))}
	}
	o := DefaultOptions()
	if o.Permutations = 3000; set != nil {
		set(&o)
	}
	a, err := New(network, classes, pathways, o)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func mustRank(tb testing.TB, a *Analysis, q Query) *Ranking {
	tb.Helper()
	r, err := a.Rank(q)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func randomQuery(a *Analysis, n, size int) Query {
	return Query{LncRNAs: random.Choose(random.Nth(1, n, "query"), stats.Pick(a.network.Names, a.walk.lncRNAs), size)}
}

func TestWeightedWalkSolvesThePapersEquation(t *testing.T) {
	for _, restart := range []float64{0.1, 0.7, 0.95} {
		a := small(t, func(o *Options) { o.Restart = restart })
		g, n := a.network, a.network.Nodes()
		system, p := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
		for j := range n {
			system.Set(j, j, 1)
			for _, i := range g.Neighbours(j) {
				system.Set(int(i), j, -(1-restart)/float64(g.Degree(j)))
			}
		}
		q := Query{LncRNAs: []string{lnc(70), lnc(3)}, Weights: []float64{3, 1}}
		for i, name := range q.LncRNAs {
			node, _ := g.Find(name)
			p.SetVec(node, restart*q.Weights[i]/4)
		}
		if err := p.SolveVec(system, p); err != nil {
			t.Fatal(err)
		}
		r := mustRank(t, a, q)
		for rank, score := range r.Scores {
			sharedtest.Near(t, r.Gene(rank), []float64{score * score}, []float64{p.AtVec(int(r.nodes[rank]))}, 1e-10)
		}
	}
}

func TestEnrichmentIsThePeakOfTheWholeRunningSum(t *testing.T) {
	a := small(t, nil)
	r := mustRank(t, a, planted)
	for _, e := range mustTest(t, a, planted)[0].Pathways {
		inside := func(rank int) bool { return slices.Contains(a.Pathways[e.Index].Genes, r.Gene(rank)) }
		var total, sum, peak float64
		var passed, core []string
		for rank, score := range r.Scores {
			if inside(rank) {
				total += score
			}
		}
		for rank, score := range r.Scores {
			if inside(rank) {
				sum, passed = sum+score/total, append(passed, r.Gene(rank))
			} else {
				sum -= 1 / float64(smallGenes-e.Size)
			}
			if sum > peak {
				peak, core = sum, passed
			}
		}
		if math.Abs(e.ES-peak) > 1e-12 || !slices.Equal(e.Core, core) || !slices.Equal(r.core(passed), core) {
			t.Errorf("%s: got %v with %v, want %v with %v", e.Pathway, e.ES, e.Core, peak, core)
		}
	}
}

func TestRoughScoresFollowExactOnes(t *testing.T) {
	a := small(t, nil)
	for n := range 10 {
		q := randomQuery(a, n, 2+n)
		q.Weights = stats.Ranks(random.Normal(random.Nth(1, n), make([]float64, 2+n)))
		from, _ := a.sourcesOf(q)
		rough, err := a.roughScores(t.Context(), []sources{from}, stats.Indices(10), func(int) {})
		if err != nil {
			t.Fatal(err)
		}
		r, exact := mustRank(t, a, q), make([]float64, 10)
		for i := range exact {
			exact[i], _ = r.enrichment(r.ranksOf(i))
		}
		// A bin holds a few of the 300 genes.
		sharedtest.Near(t, "scores", rough.Row(0), exact, 5.0/smallGenes)
	}
}

func TestFindsThePlantedPathwayAndNotTheWellConnectedOne(t *testing.T) {
	result := mustTest(t, small(t, nil), planted)[0]
	hits := result.Significant()
	if len(hits) != 1 || hits[0].Pathway != "P0" || hits[0].Draws != 3000 || hits[0].Direct.PAdj > 1e-6 {
		t.Errorf("got %+v", hits)
	}
	if e := result.find("P1"); e.Draws != leastDraws || e.StdErr <= 0 {
		t.Errorf("an unpromising pathway: got %+v", e)
	}
}

func TestRandomQueriesFoolGeneLabelsButNotRandomLncRNAs(t *testing.T) {
	a := small(t, func(o *Options) { o.Permutations = 1000 })
	var queries []Query
	for n := range 100 {
		queries = append(queries, randomQuery(a, n, []int{1, 3, 12, 30}[n%4]))
	}
	var sound, published, low int
	for _, result := range mustTest(t, a, queries...) {
		sound += min(1, len(result.Significant()))
		if result.find("P1").GeneLabels.PAdj < 0.05 {
			published++
		}
		for _, e := range result.Pathways {
			if e.P <= 0.1 {
				low++
			}
		}
	}
	if sound > 7 || published < 15 || low < 70 || low > 130 {
		t.Errorf("of 100 queries, %d have a pathway and %d by gene labels; %d of 1,000 p-values are at most 0.1", sound, published, low)
	}
}

func TestLncRNAsThatShareTheirNeighboursDoNotFavourRandomGenes(t *testing.T) {
	const lncRNAs, genes, clump = 400, 2000, 30
	rng := random.New(1, "clump")
	var edges graph.Builder
	var q Query
	for i := range genes {
		edges.Add(gene(i), gene((i+1)%genes), 1)
		edges.Add(gene(i), gene(rng.IntN(genes)), 1)
	}
	for i := range lncRNAs {
		reach := genes
		if i < 25 {
			reach, q.LncRNAs = clump, append(q.LncRNAs, lnc(i))
		}
		for range 5 {
			edges.Add(lnc(i), gene(rng.IntN(reach)), 1)
		}
	}
	network := edges.Graph()
	classes := slices.Concat(slices.Repeat([]expr.Class{expr.MRNA}, genes), slices.Repeat([]expr.Class{expr.LncRNA}, lncRNAs))
	sets := make([]geneset.Set, 40)
	for i := range sets {
		sets[i] = geneset.Set{Name: fmt.Sprint(i), Genes: random.Choose(rng, slices.Clone(network.Names[:genes]), 100)}
	}
	o := DefaultOptions()
	o.Permutations = 1000
	a, err := New(network, classes, sets, o)
	if err != nil {
		t.Fatal(err)
	}
	result := mustTest(t, a, q)[0]
	unusual := slices.DeleteFunc(slices.Clone(result.Pathways), func(e Enrichment) bool { return e.P > 0.005 })
	if len(unusual) < 10 || len(result.Significant()) > 0 {
		t.Errorf("%d random sets beat random lncRNAs, and %d are significant", len(unusual), len(result.Significant()))
	}
}

func TestASingleLncRNAIsComparedWithEveryOne(t *testing.T) {
	a := small(t, func(o *Options) { o.SkipLabels = true })
	var p []float64
	for _, result := range mustTest(t, a, a.each()...) {
		e := result.find("P3")
		if p = append(p, e.P); e.Draws != smallLncRNAs || e.StdErr != 0 {
			t.Fatalf("got %+v", e)
		}
	}
	slices.Sort(p)
	for i, v := range p {
		if share := float64(i+1) / smallLncRNAs; v < share || v > share+0.02 {
			t.Fatalf("p-value %d is %v, want %v or, with ties, a little more", i, v, share)
		}
	}
}

func TestAWalkThatReachesNoPathwayFindsNone(t *testing.T) {
	for _, e := range mustTest(t, small(t, nil), Query{LncRNAs: []string{lnc(smallLncRNAs - 1)}})[0].Pathways {
		if e.ES != 0 || e.P != 1 || e.GeneLabels.P != 1 || len(e.Core) != 0 {
			t.Errorf("got %+v", e)
		}
	}
}

func TestRandomSetsHaveTheQuerysDegreesAndWeights(t *testing.T) {
	a := small(t, nil)
	lncRNAs := make([]int32, smallLncRNAs)
	for i := range lncRNAs {
		lncRNAs[i] = int32(i)
	}
	query := sources{{0, 0.5}, {1, 0.3}, {smallLncRNAs - 1, 0.2}}
	for n := range 100 {
		for _, one := range a.recipeFor(query).draw(random.Nth(1, n), lncRNAs) {
			if degree := a.walk.degrees[one.row]; one.weight == 0.2 && degree != 1 || one.weight != 0.2 && degree < 4 {
				t.Fatalf("weight %v went to a lncRNA of degree %d", one.weight, degree)
			}
		}
	}
	crowd, _ := a.sourcesOf(Query{LncRNAs: stats.Pick(a.network.Names, a.walk.lncRNAs[150:])})
	if r := a.recipeFor(crowd); len(r) != 1 || r[0].to-r[0].from != smallLncRNAs || len(r[0].weights) != 50 {
		t.Errorf("a query that fills its strata: got %v", r)
	}
}

func TestAResultDependsOnNeitherThreadsNorOtherQueries(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	a := small(t, nil)
	twin := Query{LncRNAs: []string{lnc(50), lnc(51), lnc(52), lnc(53), lnc(54), lnc(55)}}
	queries := []Query{twin, planted, randomQuery(a, 1, 1), randomQuery(a, 2, 40)}
	together := mustTest(t, a, queries...)
	runtime.GOMAXPROCS(1)
	for i, q := range queries {
		q.LncRNAs = slices.Clone(q.LncRNAs)
		slices.Reverse(q.LncRNAs)
		if alone := mustTest(t, small(t, nil), q)[0]; fmt.Sprint(alone.Pathways) != fmt.Sprint(together[i].Pathways) {
			t.Errorf("query %d alone: %v\ntogether: %v", i, alone, together[i])
		}
	}
}

func TestExplanationsAddUp(t *testing.T) {
	q := Query{LncRNAs: append(slices.Clone(planted.LncRNAs), lnc(smallLncRNAs-1))}
	a := small(t, nil)
	_, explanations, err := a.Explain(t.Context(), q, mustTest(t, a, q)[0].Pathways)
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range explanations {
		peak := x.Genes[len(x.Core)-1]
		sharedtest.Near(t, x.Pathway, []float64{peak.After, float64(peak.Rank), 7 * stats.Mean(x.Shares), x.Shares[6]}, []float64{x.ES, float64(x.PeakRank), 1, 0}, 1e-12)
		for _, step := range x.Genes[:len(x.Core)] {
			for _, g := range []*graph.Graph{a.network, x.Subnetwork} {
				if want := distance(g, q.LncRNAs, step.Gene); len(step.Path) != want+1 || step.Path[want] != step.Gene || !slices.Contains(q.LncRNAs, step.Path[0]) {
					t.Fatalf("%s is %d edges away, and has the path %v", step.Gene, want, step.Path)
				}
			}
		}
	}
}

func distance(g *graph.Graph, from []string, to string) (edges int) {
	for ; !slices.Contains(from, to) && edges < 10; edges++ {
		nodes, _ := expr.NewIndex(g.Names).Find(from)
		from = nil
		for _, node := range nodes {
			from = append(from, stats.Pick(g.Names, g.Neighbours(node))...)
		}
		from = stats.Distinct(from)
	}
	return edges
}

func TestRecallFallsAsEdgesAreDeleted(t *testing.T) {
	a, frail := small(t, nil), Query{LncRNAs: planted.LncRNAs[3:]} // which has six edges
	trials, err := a.Robustness(t.Context(), mustTest(t, a, frail, randomQuery(a, 1, 5)), 4)
	if err != nil || len(trials) != 4*len(deletions) {
		t.Fatal(trials, err)
	}
	recalled := map[float64]int{}
	for _, trial := range trials {
		recalled[trial.Deleted] += trial.Recalled
	}
	if recalled[0] != 4 || recalled[0.3] == 4 {
		t.Errorf("recalled %v", recalled)
	}
}

func TestRefusesBadQueriesAndStopsWhenAsked(t *testing.T) {
	a, one := small(t, nil), []string{lnc(1)}
	for _, q := range []Query{
		{}, {LncRNAs: []string{"absent"}}, {LncRNAs: []string{gene(1)}}, {LncRNAs: []string{lnc(1), lnc(1)}},
		{LncRNAs: one, Weights: []float64{1, 2}}, {LncRNAs: one, Weights: []float64{0}}, {LncRNAs: one, Weights: []float64{math.NaN()}},
	} {
		if _, err := a.Test(t.Context(), q); err == nil {
			t.Errorf("no error for %v", q)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := a.Test(ctx, planted); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
