package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
)

func TestNumbersAreRoundedAsStrconvDoes(t *testing.T) {
	rng := random.New(1)
	cells := []string{"-0", "-0.0", "5.", ".5", "-.5", "99999999", "1234567.", ".1234567", "0.00000000000000000", "9999999999999999999"}
	for i := range 200_000 {
		v := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(60)-30))
		switch i % 5 {
		case 0:
			cells = append(cells, strconv.FormatFloat(v, "efg"[rng.IntN(3)], rng.IntN(22)-1, 64))
		case 1: // half-way between two floats, or next to that
			cells = append(cells, fmt.Sprint(1<<52+rng.Int64N(1<<52), []string{".5", ".49", ".51", ".500"}[rng.IntN(4)]))
		case 2: // more digits than a float has
			cells = append(cells, fmt.Sprint(rng.IntN(10), ".", rng.Int64N(1e18)))
		default:
			cells = append(cells, strconv.FormatFloat(rng.NormFloat64()*math.Pow(10, float64(rng.IntN(8))), 'f', []int{rng.IntN(8), -1}[i%2], 64))
		}
	}
	for _, mark := range []decimalMark{likelyPoint, ','} {
		got := make([]float64, len(cells))
		if !mark.parseLine(got, strings.ReplaceAll(strings.Join(cells, "\t"), ".", string(mark.point())), '\t') {
			t.Fatal("the line was refused")
		}
		for i, cell := range cells {
			if want, _ := strconv.ParseFloat(cell, 64); math.Float64bits(got[i]) != math.Float64bits(want) {
				t.Fatalf("%s is %v", cell, got[i])
			}
		}
	}
}

// sameEitherWay checks that [Reader.NumbersFrom] changes neither a table nor its fault.
func sameEitherWay(t *testing.T, text string) {
	t.Helper()
	if got, want := fmt.Sprint(dump(strings.NewReader(text), 1)), fmt.Sprint(dump(strings.NewReader(text), 0)); got != want {
		t.Fatalf("%q: got %q, want %q", text, got, want)
	}
}

func TestRowsOfNumbersAreReadAsAnyOthers(t *testing.T) {
	rng := random.New(3)
	pieces := []string{"1", "23", "4567", "0", "8", "9", "-", ".", ".", ",", "e", "+", " ", "NA", `"`, "/", ":", "\xb1", "#", "\t", "\n"}
	cell := func() (text string) {
		for range rng.IntN(5) {
			text += pieces[rng.IntN(1+rng.IntN(len(pieces)))]
		}
		return text
	}
	for i := range 6000 {
		first := []string{"B", `"B"`, cell()}[rng.IntN(3)]
		text := "id\tS1\tS2\tS3\nA\t1.5\t2\t3\n" + first + "\t" + cell() + "\t" + cell() + "\t123456789\nC\t4\t5\t6"
		sameEitherWay(t, strings.ReplaceAll(text, "\t", string("\t,;"[i%3])))
	}
}

func BenchmarkLine(b *testing.B) {
	for _, places := range []int{0, 4, 7, 14, -1} {
		b.Run(fmt.Sprint(places, " places"), func(b *testing.B) {
			rng, cells := random.New(1), make([]string, 100_000)
			for i := range cells {
				cells[i] = strconv.FormatFloat(12*rng.Float64(), 'f', places, 64)
			}
			line, numbers := strings.Join(cells, "\t"), make([]float64, len(cells))
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				likelyPoint.parseLine(numbers, line, '\t')
			}
		})
	}
}
