package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// row is a row of a result table. A column that the table lacks reads as missing.
type row struct {
	columns map[string]int
	cells   []string
}

func (r row) clone() row { return row{r.columns, slices.Clone(r.cells)} }

func (r row) text(column string) string {
	if j, ok := r.columns[column]; ok {
		return r.cells[j]
	}
	return ""
}

// number returns NaN for anything but a number.
func (r row) number(column string) float64 {
	if cell := r.text(column); cell != "" {
		if v, err := strconv.ParseFloat(cell, 64); err == nil {
			return v
		}
	}
	return math.NaN()
}

func (r row) flag(column string) bool { return r.text(column) == "true" }

func (r row) list(column string) []string {
	return strings.FieldsFunc(r.text(column), func(c rune) bool { return c == ',' })
}

// table is a result table, or some of its rows.
type table struct {
	name    string
	header  []string
	rows    []row
	total   int      // rows, with those that were not kept for want of room
	minor   []string // columns that the page leaves to the file
	byClass pair     // how the columns that are named after classes begin, and how their headings should
}

func (t table) texts(column string) []string {
	return each(t.rows, func(r row) string { return r.text(column) })
}

func (t table) numbers(column string) []float64 {
	return each(t.rows, func(r row) float64 { return r.number(column) })
}

// without returns the table with some columns marked as minor.
func (t table) without(columns ...string) table {
	t.minor = columns
	return t
}

// endingWith returns the table with a wide column moved to the end, where it hides no other.
func (t table) endingWith(column string) table {
	if j := slices.Index(t.header, column); j >= 0 {
		t.header = slices.Concat(t.header[:j], t.header[j+1:], []string{column})
	}
	return t
}

// filter returns the rows that pass a test.
func (t table) filter(keep func(row) bool) table {
	t.rows = slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return !keep(r) })
	t.total = len(t.rows)
	return t
}

// where returns the rows that have a text in a column.
func (t table) where(column, text string) table { return t.filter(is(column, text)) }

func is(column, text string) func(row) bool {
	return func(r row) bool { return r.text(column) == text }
}

// first returns at most the first n rows.
func (t table) first(n int) table {
	t.rows = t.rows[:min(n, len(t.rows))]
	return t
}

// rising returns the rows in order of a column of numbers, with ties in their own order and missing values last.
func (t table) rising(column string) table {
	return t.sorted(func(r row) float64 { return r.number(column) })
}

// falling is rising, from the greatest number down.
func (t table) falling(column string) table {
	return t.sorted(func(r row) float64 { return -r.number(column) })
}

func (t table) sorted(key func(row) float64) table {
	type keyed struct {
		key float64
		row
	}
	rows := each(t.rows, func(r row) keyed { return keyed{-key(r), r} })
	slices.SortStableFunc(rows, func(a, b keyed) int { return cmp.Compare(b.key, a.key) }) // NaN counts as least
	t.rows = each(rows, func(k keyed) row { return k.row })
	return t
}

// passedFirst returns a key for sorted that puts first the rows in which a column is true.
func passedFirst(column string) func(row) float64 {
	return func(r row) float64 {
		if r.flag(column) {
			return 0
		}
		return 1
	}
}

// groups returns the different texts of a column in the order that they appear, and the rows of each.
func (t table) groups(column string) (names []string, rows map[string]table) {
	rows = map[string]table{}
	for _, r := range t.rows {
		name := r.text(column)
		group, seen := rows[name]
		if !seen {
			names, group = append(names, name), table{name: t.name, header: t.header}
		}
		group.rows, group.total = append(group.rows, r), group.total+1
		rows[name] = group
	}
	return names, rows
}

// each returns what a function makes of each item.
func each[T, U any](items []T, of func(T) U) []U {
	made := make([]U, len(items))
	for i, item := range items {
		made[i] = of(item)
	}
	return made
}
