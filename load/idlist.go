package load

import (
	"strings"

	"github.com/spicule-bio/spicule/internal/intern"
)

// idList numbers things, each of which has one or more IDs.
type idList struct {
	ids  [][]string
	keys intern.Table // the IDs of each thing, joined by tabs
}

// number returns the position of the thing with these IDs, or -1 if none of them is one.
func (x *idList) number(ids ...string) int32 {
	key := ""
	for _, id := range ids {
		if isID(id) && key == "" {
			key = id
		} else if isID(id) {
			key += "\t" + id
		}
	}
	if key == "" {
		return -1
	}
	n := x.keys.Number(key)
	if int(n) == len(x.ids) {
		x.ids = append(x.ids, strings.Split(x.keys.Names[n], "\t"))
	}
	return n
}

// adopt extends positions, which says where the things of another list are in this one, to all that the other has.
func (x *idList) adopt(other *idList, positions []int32) []int32 {
	for _, key := range other.keys.Names[len(positions):] {
		positions = append(positions, x.number(key))
	}
	return positions
}

// firsts returns the first ID of each thing.
func (x *idList) firsts() []string {
	firsts := make([]string, len(x.ids))
	for i, ids := range x.ids {
		firsts[i] = ids[0]
	}
	return firsts
}
