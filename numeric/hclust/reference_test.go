package hclust_test

import (
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/hclust"
)

// points returns groups of unequal size, with stragglers. Its generator is one that testdata/cuts.R can repeat exactly.
func points(seed int) [][]float64 {
	const n, dims, modulus = 120, 3, 1<<31 - 1
	state := int64(seed)
	uniform := func(k int) (u []float64) {
		for range k {
			state = state * 48271 % modulus
			u = append(u, float64(state)/modulus)
		}
		return u
	}
	uniform(5)
	groups := 3 + seed%6
	centres, all := matrix.Wrap(groups, dims, uniform(groups*dims)), make([][]float64, n)
	for i := range all {
		u := uniform(2)
		centre := centres.Row(int(float64(groups) * u[0] * u[0]))
		for j, v := range uniform(dims) {
			all[i] = append(all[i], centre[j]+(0.1+u[1]*u[1]*u[1])*(v-0.5))
		}
	}
	return all
}

func TestCutsMatchDynamicTreeCut(t *testing.T) {
	file, err := os.Open("testdata/cuts.tsv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cuts, err := tsv.Read(file)
	if err != nil || len(cuts.Rows) == 0 {
		t.Fatal("no cuts were read: ", err)
	}
	seeds, sizes, deeps := cuts.Numbers("seed"), cuts.Numbers("size"), cuts.Numbers("deep")
	for k, row := range cuts.Rows {
		x := points(int(seeds[k]))
		distance := func(i, j int) float64 { return floats.Distance(x[i], x[j], 2) / 4 }
		similarity := matrix.NewTriangle[float64](len(x))
		for i := range x {
			for j := range i {
				similarity.Row(i)[j] = 1 - distance(i, j)
			}
		}
		tree, err := hclust.Average(t.Context(), similarity)
		if err != nil {
			t.Fatal(err)
		}
		labels := tree.TreeCut(int(sizes[k]), deeps[k] > 0)
		if row[2] == "hybrid" {
			labels = tree.HybridCut(distance, int(sizes[k]), int(deeps[k]))
		}
		var got []rune
		for _, label := range labels {
			got = append(got, 'A'+rune(label))
		}
		if string(got) != row[4] {
			t.Errorf("%v:\n got %s\nwant %s", row[:4], string(got), row[4])
		}
	}
}
