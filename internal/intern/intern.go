// Package intern numbers names in the order that they are met.
package intern

import "strings"

// Table holds distinct names. The zero value is ready to use.
type Table struct {
	Names   []string // by number
	numbers map[string]int32
}

// Number returns the number of a name, from 0. A new name is copied, since it may be part of a long line.
func (t *Table) Number(name string) int32 {
	n, known := t.numbers[name]
	if !known {
		if t.numbers == nil {
			t.numbers = map[string]int32{}
		}
		own := strings.Clone(name)
		n = int32(len(t.Names))
		t.numbers[own], t.Names = n, append(t.Names, own)
	}
	return n
}

// Copy returns the table's own copy of a name.
func (t *Table) Copy(name string) string {
	n := t.Number(name)
	return t.Names[n]
}
