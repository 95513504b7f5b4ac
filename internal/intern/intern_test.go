package intern_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/internal/intern"
	"github.com/spicule-bio/spicule/internal/random"
)

func TestNamesAreNumberedAsByAMap(t *testing.T) {
	rng, plain := random.New(1), map[string]int32{}
	var names, distinct []string
	var want []int32
	for range 30_000 { // empty, short and long names, of which many begin alike
		name := strings.Repeat("x", rng.IntN(30)) + strings.TrimPrefix(fmt.Sprint(rng.IntN(300)), "0")
		if _, known := plain[name]; !known {
			plain[name], distinct = int32(len(plain)), append(distinct, name)
		}
		names, want = append(names, name), append(want, plain[name])
	}
	var table intern.Table
	var got []int32
	for some := range slices.Chunk(names, 150) {
		got = table.AppendNumbers(append(got, table.Number(some[0])), some[1:])
	}
	if !slices.Equal(got, want) || !slices.Equal(table.Names, distinct) {
		t.Errorf("the numbers are wrong: got %d names, want %d", len(table.Names), len(distinct))
	}
}

func BenchmarkAppendNumbers(b *testing.B) {
	rng, names := random.New(1), make([]string, 1_000_000)
	for i := range names {
		names[i] = fmt.Sprintf("ENSG%011d", rng.IntN(200_000))
	}
	var table intern.Table
	var numbers []int32
	for b.Loop() {
		numbers = table.AppendNumbers(numbers[:0], names)
	}
}
