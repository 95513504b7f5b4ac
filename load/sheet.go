package load

import (
	"math"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/matrix"
)

// sheet is a file's matrix, with the names and values that it has there.
type sheet struct {
	matrixLayout
	path       string
	rows, cols []string
	values     [][]float64       // by row; NaN if missing
	store      matrix.Dense      // holds the first of those rows in their order, though not always side by side
	genes      []annotation.Gene // what other columns say of the rows, in no particular order
	rowsRead   int               // with those that are no gene's
	texts      []string          // headings of the columns that were left out for holding no numbers
}

// matrix returns the values as one matrix, which is the store if they fit there.
func (s *sheet) matrix() matrix.Dense {
	if len(s.values) > s.store.Rows {
		s.store = matrix.New(len(s.values), len(s.cols))
	}
	for i, row := range s.values {
		s.values[i] = s.store.Row(i)
		copy(s.values[i], row)
	}
	return matrix.Wrap(len(s.values), len(s.cols), s.store.Data)
}

func (s *sheet) transpose() {
	s.store = s.matrix().T()
	s.rows, s.cols, s.genes, s.values = s.cols, s.rows, nil, make([][]float64, s.store.Rows)
	for i := range s.values {
		s.values[i] = s.store.Row(i)
	}
}

// keepRows keeps the rows that pass a test, and returns the names of the others.
func (s *sheet) keepRows(keep func(i int) bool) (dropped []string) {
	n := 0
	for i, name := range s.rows {
		if keep(i) {
			s.rows[n], s.values[n], n = name, s.values[i], n+1
		} else {
			dropped = append(dropped, name)
		}
	}
	s.rows, s.values = s.rows[:n], s.values[:n]
	return dropped
}

// mergeRepeats replaces the rows of one name by what merge makes of the sum and
// the number of their known values. It returns those names.
func (s *sheet) mergeRepeats(merge func(sum, known float64) float64) (repeated []string) {
	first, others := make(map[string]int, len(s.rows)), map[int][]int{}
	for i, name := range s.rows {
		at, ok := first[name]
		if !ok {
			first[name] = i
			continue
		}
		if others[at] = append(others[at], i); len(others[at]) == 1 {
			repeated = append(repeated, name)
		}
	}
	for at, rows := range others {
		rows = append(rows, at)
		for j := range s.cols {
			sum, known := 0.0, 0.0
			for _, i := range rows {
				if v := s.values[i][j]; !math.IsNaN(v) {
					sum, known = sum+v, known+1
				}
			}
			s.values[at][j] = merge(sum, known)
		}
	}
	s.keepRows(func(i int) bool { return first[s.rows[i]] == i })
	return repeated
}
