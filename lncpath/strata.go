package lncpath

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/random"
)

// A stratum has at least this many lncRNAs for each that is drawn from it, so
// that a random set is seldom much like the query itself.
const stratumRatio = 10

// stratum is a range of walk.lncRNAs, with the weights of the query's lncRNAs in it.
type stratum struct {
	from, to int
	weights  []float64
}

// recipe says how to draw random sets that are like a query.
type recipe []stratum

// recipeFor keeps a query's size and weights. To match its degrees too, the
// lncRNAs fall into strata of degree 0, 1, 2-3, 4-7 and so on; one that is too
// small joins the next lower.
func (a *Analysis) recipeFor(query sources) (r recipe) {
	degrees := a.walk.degrees[:len(a.walk.lncRNAs)]
	matched := a.options.MatchDegree && len(query) > 1
	roomy := func(s stratum) bool { return s.to-s.from >= stratumRatio*len(s.weights) }
	var s stratum
	for s.to < len(degrees) {
		if len(query) > 0 && int(query[0].row) == s.to {
			s.weights, query = append(s.weights, query[0].weight), query[1:]
		}
		s.to++
		if matched && s.to < len(degrees) && bits.Len(uint(degrees[s.to])) != bits.Len(uint(degrees[s.to-1])) && roomy(s) {
			r, s = append(r, s), stratum{from: s.to, to: s.to}
		}
	}
	for ; len(r) > 0 && !roomy(s); r = r[:len(r)-1] {
		last := r[len(r)-1]
		s = stratum{last.from, s.to, append(last.weights, s.weights...)}
	}
	r = slices.DeleteFunc(append(r, s), func(s stratum) bool { return len(s.weights) == 0 })
	for _, s := range r {
		slices.Sort(s.weights)
	}
	return r
}

// draw returns a random set. It reorders pool, which lists the lncRNAs, within the strata.
func (r recipe) draw(rng *rand.Rand, pool []int32) (set sources) {
	for _, s := range r {
		for i, lncRNA := range random.Choose(rng, pool[s.from:s.to], len(s.weights)) {
			set = append(set, source{lncRNA, s.weights[i]})
		}
	}
	set.sort()
	return set
}
