package cluster

import (
	"math"
	"slices"
)

// Pruning keeps the flow matrix sparse.
const (
	leastFlow = 1e-6    // a smaller share of a node's largest flow is dropped
	lostFlow  = 0.01    // the share of a node's flow, in its smallest flows, that is dropped
	lightFlow = 0.1     // the share whose products with each other, a hundredth of the whole, are not made
	mostFlows = 1100    // from one node, as in the mcl program
	freeFlows = 500_000 // a matrix with this many cells is cheap, and is not cut further
)

// walker is room for computing the flows of one node.
type walker struct {
	sums   []float32 // by node; zero between uses
	flows  []flow    // one more than sums
	sorted []flow
	starts [bins + 1]int32 // of each bin in sorted
}

// expand returns where two steps lead from v, leaving out those that are both light,
// and most of the flows that are below a share of the largest.
func (w *walker) expand(rows []row, v int, share float32) []flow {
	onward := func(i int, first flow) []flow {
		next := rows[first.to]
		if i >= rows[v].heavy {
			return next.flows[:next.heavy]
		}
		return next.flows
	}
	work := 0
	for i, first := range rows[v].flows {
		spread(w.sums, first.chance, onward(i, first))
		work += len(onward(i, first))
	}
	least := float32(math.SmallestNonzeroFloat32)
	for _, first := range rows[v].flows { // the largest flow is usually to one of these
		least = max(least, share*w.sums[first.to])
	}
	sums, flows, n := w.sums, w.flows, 0
	collect := func(to int32) {
		flows[n] = flow{to, sums[to]} // kept only if large enough, which spares a branch
		var kept int
		if sums[to] >= least {
			kept = 1
		}
		n, sums[to] = n+kept, 0
	}
	if work > len(sums) {
		for to := range sums {
			collect(int32(to))
		}
		return flows[:n]
	}
	for i, first := range rows[v].flows {
		for _, second := range onward(i, first) {
			collect(second.to)
		}
	}
	return flows[:n]
}

func spread(sums []float32, chance float32, flows []flow) {
	for ; len(flows) >= 4; flows = flows[4:] {
		sums[flows[0].to] += chance * flows[0].chance
		sums[flows[1].to] += chance * flows[1].chance
		sums[flows[2].to] += chance * flows[2].chance
		sums[flows[3].to] += chance * flows[3].chance
	}
	for _, f := range flows {
		sums[f.to] += chance * f.chance
	}
}

// negligible returns the share of the largest flow below which inflation leaves less than leastFlow.
func negligible(power float64) float32 { return float32(math.Pow(leastFlow, 1/power)) }

// inflate raises each flow, as a share of the largest, to a power, and drops those
// that become negligible.
func inflate(flows []flow, power float64) []flow {
	largest := largestOf(flows)
	least, kept := largest*negligible(power), flows[:0]
	for _, f := range flows {
		if f.chance < least {
			continue
		}
		if share := f.chance / largest; power == 2 {
			f.chance = share * share
		} else {
			f.chance = float32(math.Exp(power * math.Log(float64(share))))
		}
		kept = append(kept, f)
	}
	return kept
}

// bins of chances, from 1 down to below leastFlow, are 128 to each halving.
const bins = 21 * 128

func (f flow) bin() uint32 { return (math.Float32bits(1) - math.Float32bits(f.chance)) >> 16 }

// prune stores the largest of some inflated flows in dst, largest first. Flows in
// one bin count as ties.
func (w *walker) prune(dst, flows []flow) row {
	fewest := min(mostFlows, max(100, freeFlows/len(w.sums)))
	if len(flows) <= fewest {
		return row{append(dst, flows...), len(flows)}
	}
	clear(w.starts[:])
	for _, f := range flows {
		w.starts[f.bin()+1]++
	}
	for bin := range bins {
		w.starts[bin+1] += w.starts[bin]
	}
	w.sorted = slices.Grow(w.sorted[:0], len(flows))[:len(flows)]
	for _, f := range flows {
		w.sorted[w.starts[f.bin()]] = f
		w.starts[f.bin()]++
	}
	kept := w.sorted[:min(mostFlows, max(fewest, allBut(lostFlow, w.sorted)))]
	return row{append(dst, kept...), max(fewest, allBut(lightFlow, kept))}
}

// allBut returns how many of the first flows hold all but a share of their total.
func allBut(share float32, flows []flow) int {
	var total float32
	for _, f := range flows {
		total += f.chance
	}
	n := len(flows)
	for spare := share * total; spare >= flows[n-1].chance; n-- {
		spare -= flows[n-1].chance
	}
	return n
}
