package load

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/target"
)

// The files of these tests take many blocks, so threads share them and buffers are used again.

func onAnyThreads(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range []int{1, 3} {
		runtime.GOMAXPROCS(threads)
		t.Run(fmt.Sprint(threads, " threads"), test)
	}
}

func gzipped(tb testing.TB, path string) string {
	tb.Helper()
	var packed bytes.Buffer
	w := must(gzip.NewWriterLevel(&packed, gzip.HuffmanOnly))
	must(w.Write(must(os.ReadFile(path))))
	must(0, w.Close())
	must(0, os.WriteFile(path+".gz", packed.Bytes(), 0o666))
	return path + ".gz"
}

// A plain file is tidied in place, and a compressed one in a copy.
func TestEachGeneKeepsItsValues(t *testing.T) {
	const genes, samples = 1500, 300
	rng, want := random.New(1), map[string][]float64{}
	var text strings.Builder
	var order [2][]string
	text.WriteString("gene biotype")
	for j := range samples {
		fmt.Fprint(&text, " S", j)
	}
	for i := range genes {
		id, class, constant := ensemblID(i), rng.IntN(2), rng.IntN(10) == 0
		fmt.Fprint(&text, []string{"\n", "\n\n", "\n#~remark\n"}[rng.IntN(1+rng.IntN(3))], id, []string{" lncRNA", " protein_coding"}[class])
		for range samples {
			v := float64(rng.IntN(20_000)-5000) / 1000
			if constant {
				v = 1
			}
			want[id] = append(want[id], v)
			fmt.Fprint(&text, " ", v)
		}
		if !constant {
			order[class] = append(order[class], id)
		}
	}
	plain := write(t, text.String())
	packed := gzipped(t, plain)
	onAnyThreads(t, func(t *testing.T) {
		for _, path := range []string{plain, packed} {
			c, _ := cohortOf(t, Inputs{Genes: []string{path}})
			if !slices.Equal(c.Genes.Genes, slices.Concat(order[:]...)) || slices.Index(c.Classes, expr.MRNA) != len(order[0]) {
				t.Fatal(path, ": the genes are not the lncRNAs and then the mRNAs that vary")
			}
			for i, gene := range c.Genes.Genes {
				if !slices.Equal(c.Genes.Values.Row(i), want[gene]) {
					t.Fatal(path, ": the values are wrong for ", gene)
				}
			}
		}
	})
}

func TestLinesAreCountedOnlyInPlainText(t *testing.T) {
	path := write(t, strings.Repeat("G 1 / ", 100_000)+"G")
	same(t, "plain", sizeOf(t.Context(), path), "{400002 100001}")
	must(0, os.Truncate(path, 400_001))
	same(t, "without its last line end", sizeOf(t.Context(), path), "{400001 100001}")
	same(t, "compressed", sizeOf(t.Context(), gzipped(t, path)), "{0 0}")
}

func TestEachPairKeepsItsEnds(t *testing.T) {
	const rows = 80_000
	rng, edges, pairs := random.New(2), make([]edgeRow, rows), map[target.Pair]bool{}
	path := tableFile(t, []string{"mirna", "gene", "weight", "mscor", "p.adj", "mirnas"}, rows+1, func(i int) []any {
		if i == rows {
			return []any{"NA", "G", 1, 1, 1, "m"}
		}
		e := edgeRow{Edge{fmt.Sprint("hsa-miR-", rng.IntN(500)), ensemblID(rng.IntN(1 + i/10)), Evidence{float64(i), 1, 0}}, fmt.Sprint("m", i)}
		edges[i], pairs[target.Pair{MiRNA: e.A, Gene: e.B}] = e, true
		return []any{e.A, e.B, e.Weight, e.MScor, e.PAdj, e.miRNAs}
	})
	targets := tableFile(t, []string{"mirna", "gene"}, rows+1, func(i int) []any {
		if i == rows {
			return []any{"NA", "G"}
		}
		return []any{edges[i].A, edges[i].B}
	})
	onAnyThreads(t, func(t *testing.T) {
		l := &Loader{}
		var got []edgeRow
		list := must(l.Edges(t.Context(), path, nil))
		for i, e := range list.Edges {
			got = append(got, edgeRow{Edge{list.Genes[e.A], list.Genes[e.B], Evidence{e.Weight, 1, 0}}, list.MiRNAs[i]})
		}
		same(t, "edges", slices.Equal(got, edges), "true")
		says(t, l.TakeRecord().Notes, "left out 1 row without an ID")

		table, found := must(l.TargetPairs(t.Context(), targets)), map[target.Pair]bool{}
		for _, pair := range table {
			found[pair] = true
		}
		same(t, "targets", len(table) == len(pairs) && maps.Equal(found, pairs), "true")
		says(t, l.TakeRecord().Notes, "left out 1 row without an ID")
	})
}

func TestTheBestRefusedEdgeIsTheFirstOfItsEquals(t *testing.T) {
	path := tableFile(t, []string{"geneA", "geneB", "weight", "p.adj"}, 80_000, func(i int) []any {
		return []any{ensemblID(i), "G", min(i, 30_000), 0.5 - 0.25*float64(i%2)}
	})
	onAnyThreads(t, func(t *testing.T) {
		list := must((&Loader{}).Edges(t.Context(), path, func(Evidence) bool { return false }))
		same(t, "with none kept", *list.Best, "{"+ensemblID(30_001)+" G {30000 NaN 0.25}}")
		list = must((&Loader{}).Edges(t.Context(), path, func(e Evidence) bool { return e.Weight == 30_000 }))
		same(t, "with some kept", list.Best, "<nil>")
	})
}
