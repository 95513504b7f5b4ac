package load

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/random"
)

func tableFile(tb testing.TB, header []string, rows int, row func(i int) []any) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "table.tsv")
	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	w := tsv.NewWriter(out, header...)
	for i := range rows {
		w.Row(row(i)...)
	}
	if err := out.Flush(); err != nil {
		tb.Fatal(err)
	}
	return path
}

func ensemblID(i int) string { return fmt.Sprintf("ENSG%011d", i) }

func matrixFile(tb testing.TB, genes, samples int) string {
	tb.Helper()
	header, values, rng := []string{"gene"}, make([]float64, samples), random.New(1)
	for j := range samples {
		header = append(header, fmt.Sprint("S", j))
	}
	return tableFile(tb, header, genes, func(i int) []any {
		for j := range values {
			values[j] = float64(rng.IntN(1_500_000)) / 1e5
		}
		return []any{ensemblID(i), values}
	})
}

func BenchmarkCohort(b *testing.B) {
	for _, genes := range []int{31_055, 310_550} {
		b.Run(fmt.Sprint(genes, "x500"), func(b *testing.B) {
			path := matrixFile(b, genes, 500)
			b.SetBytes(must(os.Stat(path)).Size())
			b.ReportAllocs()
			for b.Loop() {
				cohortOf(b, Inputs{Genes: []string{path}})
			}
		})
	}
}

func BenchmarkNetwork(b *testing.B) {
	rng := random.New(1)
	header := []string{"geneA", "geneB", "df", "cor", "pcor", "mscor", "p.val", "p.adj", "mirnas", "weight"}
	path := tableFile(b, header, 3_000_000, func(int) []any {
		mscor := 0.15 * rng.Float64()
		return []any{
			ensemblID(rng.IntN(20_000)), ensemblID(rng.IntN(20_000)), 2, rng.Float64(), rng.Float64(),
			mscor, rng.Float64(), rng.Float64(), "hsa-miR-21-5p,hsa-miR-155-5p", mscor,
		}
	})
	b.SetBytes(must(os.Stat(path)).Size())
	for b.Loop() {
		must((&Loader{}).Network(b.Context(), path, func(e Evidence) bool { return e.PAdj < 0.01 && e.MScor > 0.1 }))
	}
}
