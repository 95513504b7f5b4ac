package cerna

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/target"
)

func infer(tb testing.TB, data Data, opt Options) *Network {
	tb.Helper()
	n, err := Infer(tb.Context(), data, opt)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func filtered(tb testing.TB, data Data) Data {
	tb.Helper()
	selection, err := Filter(tb.Context(), data, DefaultFilterOptions())
	if err != nil {
		tb.Fatal(err)
	}
	data.Selection, data.Regulators = selection, nil
	return data
}

func simulated(tb testing.TB, genes int) Data {
	tb.Helper()
	o := simulate.DefaultOptions()
	o.Samples, o.LncRNAs, o.MRNAs, o.MiRNAs, o.Modules, o.Decoys, o.ModuleSize = 120, genes/4, genes-genes/4, 70, 1, 1, 10
	study, err := simulate.New(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	data := Data{Cohort: study.Cohort, Targets: study.Targets}
	for i, pair := range study.Targets {
		data.Sites = append(data.Sites, target.Site{Pair: pair, Start: float64(i * 37 % 900), End: float64(i*37%900 + 20), Energy: -15})
	}
	return data
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	data := simulated(t, 2*blockGenes+10)
	for _, method := range Methods() {
		opt := DefaultOptions(method)
		if method.Permutes() {
			opt.MaxSharingP = 2e-4
		}
		var results []string
		for _, threads := range []int{1, 5} {
			if runtime.GOMAXPROCS(threads); method == Sponge {
				data = filtered(t, data)
			}
			n := infer(t, data, opt)
			if results = append(results, fmt.Sprint(n.Edges, n.NearMisses, n.Counts, n.PValues, n.MScors)); n.Counts.Tested == 0 {
				t.Errorf("%s tested nothing", method)
			}
		}
		if results[0] != results[1] {
			t.Errorf("%s depends on the threads", method)
		}
	}
}

func TestLimitsChooseFromWhatAllLists(t *testing.T) {
	data := simulated(t, 2*blockGenes+10)
	data.Regulators = data.Targets
	opt := DefaultOptions(Sponge)
	all, limited := infer(t, data, everyPair(opt)), infer(t, data, opt)
	sharedtest.Near(t, "adjusted p", each(all.Edges, pAdjOf), stats.BHAmong(each(all.Edges, pOf), all.Counts.Sharing), 1e-12)
	want := slices.DeleteFunc(slices.Clone(all.Edges), func(e Edge) bool { return all.Missed(e) != nil })
	if len(want) == 0 || fmt.Sprint(limited.Edges) != fmt.Sprint(want) {
		t.Errorf("got %d edges, which are not the %d within the limits", len(limited.Edges), len(want))
	}
	if len(limited.NearMisses) != nearMisses || slices.ContainsFunc(limited.NearMisses, func(e Edge) bool { return limited.Missed(e) == nil }) {
		t.Errorf("got %d near misses, want %d that each missed a limit", len(limited.NearMisses), nearMisses)
	}
}

func TestListedPairsMatchTheWholeSearch(t *testing.T) {
	data := simulated(t, 2*blockGenes+10)
	data.Regulators = data.Targets
	opt := everyPair(DefaultOptions(Sponge))
	whole := infer(t, data, opt)
	for _, e := range whole.Edges {
		data.Pairs = append(data.Pairs, [2]string{whole.Genes[e.B], whole.Genes[e.A]}, [2]string{whole.Genes[e.A], whole.Genes[e.B]})
	}
	data.Pairs = append(data.Pairs, [2]string{whole.Genes[0], whole.Genes[0]}, [2]string{whole.Genes[0], "unknown"})
	sharedtest.Near(t, "p", each(infer(t, data, opt).Edges, pOf), each(whole.Edges, pOf), 1e-9)
	if got := data.Unusable(); !slices.Equal(got, []string{"unknown"}) {
		t.Errorf("got %v as unusable", got)
	}
}

func TestRepeatedMiRNAIsPassedOver(t *testing.T) {
	data, opt := control{"planted", 50, 4, 5}.draw(0), everyPair(DefaultOptions(Sponge))
	miRNAs := data.Cohort.MiRNAs
	copy(miRNAs.Values.Row(1), miRNAs.Values.Row(0))
	repeated := infer(t, data, opt)
	data.Cohort.MiRNAs = miRNAs.PickGenes([]int{0, 2, 3})
	sharedtest.Near(t, "log p", each(repeated.Edges, logP), each(infer(t, data, opt).Edges, logP), 1e-6)
}

func logP(e Edge) float64 { return math.Log(e.P) }

func TestUntestablePairsSayWhy(t *testing.T) {
	crowded := control{"planted", 15, 13, 5}.draw(0)
	unregulated := crowded
	unregulated.Regulators = nil
	for want, data := range map[string]Data{"samples": crowded, "filter": unregulated} {
		n := infer(t, data, DefaultOptions(Sponge))
		if len(n.Edges) > 0 || len(n.NearMisses) == 0 || !slices.Equal(n.Missed(n.NearMisses[0]), []string{want}) {
			t.Errorf("want only near misses for %q, got %v and %v", want, n.Edges, n.NearMisses)
		}
	}
}

func TestNoTargetsGiveAnEmptyNetwork(t *testing.T) {
	data := simulated(t, 40)
	data.Targets = nil
	data = filtered(t, data)
	for _, method := range Methods() {
		if n := infer(t, data, DefaultOptions(method)); n.Counts != (Counts{}) {
			t.Errorf("%s counted %v", method, n.Counts)
		}
	}
}

func TestFTestKeepsMiRNAsOfEitherSign(t *testing.T) {
	data := control{"unrelated", 300, 6, 1}.draw(0)
	gene, miRNAs := data.Cohort.Genes.Values.Row(0), data.Cohort.MiRNAs.Values
	matrix.Axpy(-0.8, miRNAs.Row(1), gene)
	matrix.Axpy(0.8, miRNAs.Row(4), gene)
	data.Only = []string{"gene0"}
	for _, candidates := range []target.Table{data.Targets, {{MiRNA: "miR1", Gene: "gene0"}}} {
		data.Targets = candidates
		selection, err := Filter(t.Context(), data, FilterOptions{FTest: true})
		if err != nil {
			t.Fatal(err)
		}
		kept := slices.DeleteFunc(selection.Choices, func(c Choice) bool { return !c.Kept })
		var slopes []float64
		for _, c := range kept {
			slopes = append(slopes, c.Coefficient)
		}
		sharedtest.Near(t, "slopes", slopes, []float64{-0.8, 0.8}[:min(len(candidates), 2)], 0.2)
	}
}

func TestLedgerBeyondItsMemoryRoundsUpSlightly(t *testing.T) {
	var l ledger
	rng, p := random.New(1), []float64{0, 1, 1e-300}
	for range exactPValues / 1000 {
		p = append(p, math.Pow(rng.Float64(), 8))
	}
	for range 1001 { // repeats leave adjusted p-values as they are
		for _, v := range p {
			l.add(v)
		}
	}
	c := l.correction()
	for i, want := range stats.BH(p) {
		if got := c.adjust(p[i]); l.Exact != nil || got < want*(1-1e-12) || got > want*1.001 {
			t.Fatalf("p %v: got %v, want %v", p[i], got, want)
		}
	}
}

func TestJoinedLedgersEqualOne(t *testing.T) {
	const full = exactPValues
	for _, sizes := range [][]int{{5, 0, 7}, {full - 1, 1}, {full - 1, 2, 3}, {3, full + 1}} {
		var whole, joined ledger
		rng := random.New(1)
		for _, size := range sizes {
			var part ledger
			for range size {
				p := rng.Float64()
				whole.add(p)
				part.add(p)
			}
			joined.join(part)
		}
		if whole.Tests != joined.Tests || !slices.Equal(whole.Exact, joined.Exact) || !slices.Equal(whole.Counts, joined.Counts) {
			t.Errorf("ledgers of %v differ from one", sizes)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	data := simulated(t, 40)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range Methods() {
		if _, err := Infer(ctx, data, DefaultOptions(method)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}
