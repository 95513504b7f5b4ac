// Package intern numbers names in the order that they are met.
package intern

import (
	"hash/maphash"
	"slices"
	"strings"
)

// Table holds distinct names. The zero value is ready to use.
//
// A large table is as slow as the memory that it waits for. So it is no map: a slot
// holds the name itself, and [Table.AppendNumbers] fetches many slots at once.
type Table struct {
	Names []string // by number
	slots []slot   // a power of two, at most half full; a name has the first free one from its hash
}

type slot struct {
	taken int32 // one more than the number
	size  int32
	head  [24]byte // of the name
}

var seed = maphash.MakeSeed()

// Number returns the number of a name, from 0. A new name is copied, since it may be part of a long line.
func (t *Table) Number(name string) int32 {
	t.reserve(1)
	return t.number(name, maphash.String(seed, name))
}

// AppendNumbers appends the Number of each name to dst.
func (t *Table) AppendNumbers(dst []int32, names []string) []int32 {
	var hashes [64]uint64
	for batch := range slices.Chunk(names, len(hashes)) {
		t.reserve(len(batch))
		for i, name := range batch {
			hashes[i] = maphash.String(seed, name)
		}
		start := len(dst)
		for _, hash := range hashes[:len(batch)] {
			dst = append(dst, t.slot(hash).taken) // only to bring the slots into the cache together
		}
		for i, name := range batch {
			dst[start+i] = t.number(name, hashes[i])
		}
	}
	return dst
}

// Copy returns the table's own copy of a name.
func (t *Table) Copy(name string) string {
	n := t.Number(name)
	return t.Names[n]
}

func (t *Table) number(name string, hash uint64) int32 {
	s := t.find(name, hash)
	if s.taken == 0 {
		t.Names = append(t.Names, strings.Clone(name))
		s.fill(name, len(t.Names)-1)
	}
	return s.taken - 1
}

func (t *Table) slot(hash uint64) *slot { return &t.slots[hash&uint64(len(t.slots)-1)] }

// find returns the slot that has a name, or else the free one for it.
func (t *Table) find(name string, hash uint64) *slot {
	for ; ; hash++ {
		s := t.slot(hash)
		n := min(len(name), len(s.head))
		if s.taken == 0 || s.size == int32(len(name)) && string(s.head[:n]) == name[:n] && (n == len(name) || t.Names[s.taken-1] == name) {
			return s
		}
	}
}

func (s *slot) fill(name string, number int) {
	s.taken, s.size = int32(number+1), int32(len(name))
	copy(s.head[:], name)
}

// reserve makes room for some more names.
func (t *Table) reserve(more int) {
	for len(t.slots) < 2*(len(t.Names)+more) {
		t.slots = make([]slot, max(8, 2*len(t.slots)))
		for number, name := range t.Names {
			t.find(name, maphash.String(seed, name)).fill(name, number)
		}
	}
}
