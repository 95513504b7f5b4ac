package cluster

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/progress"
)

// flow is a cell of the flow matrix: the chance that a walk ends at a node.
type flow struct {
	to     int32
	chance float32
}

// row holds the flows from one node. The first are heavy: they carry all but lightFlow.
type row struct {
	flows []flow
	heavy int
}

// markov is Markov clustering (van Dongen 2000). It squares the matrix of a random
// walk (expansion), raises each chance to a power and rescales (inflation), and
// repeats until all flow has gathered at a few nodes. It labels each node with
// the first of those that it flows to.
func markov(ctx context.Context, net *network, inflation float64) ([]int32, error) {
	const rounds, tolerance = 1000, 1e-4
	const slowRounds = 5 // by then the matrix is sparse again
	job := words.Sprintf("MCL on %d genes", net.Nodes())
	if err := memory.Check(flowBytes(net), job, "choose --method leiden"); err != nil {
		return nil, err
	}
	// Close nodes read the same rows, so taking them in turn keeps those in the cache. It changes no result.
	near, err := maximiseModularity(ctx, net, Options{Method: Louvain, Resolution: 1})
	if err != nil {
		return nil, err
	}
	order := slices.Concat(groups(near, renumber(near))...)
	rows, next := firstRows(net), make([]row, net.Nodes())
	newWalker := func() *walker {
		return &walker{sums: make([]float32, net.Nodes()), flows: make([]flow, net.Nodes()+1)}
	}
	unevenness := make([]float64, net.Nodes())
	task := progress.Start(ctx, "Markov clustering", slowRounds*net.Nodes())
	defer task.Done()
	for round := range rounds {
		err := parallel.With(ctx, net.Nodes(), newWalker, func(w *walker, i int) error {
			v := order[i]
			next[v] = w.prune(next[v].flows[:0], inflate(w.expand(rows, v, negligible(inflation)), inflation))
			unevenness[v] = rescale(next[v].flows)
			if round < slowRounds {
				task.Add(1)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		rows, next = next, rows
		if !slices.ContainsFunc(unevenness, func(u float64) bool { return u > tolerance }) {
			return attractors(rows), nil
		}
	}
	return nil, errors.New("MCL did not converge: raise the inflation")
}

// flowBytes estimates the memory of two flow matrices from the nodes within two steps of each.
func flowBytes(net *network) (bytes int) {
	for _, neighbours := range net.adjacent {
		reach := 1
		for k := 0; k < len(neighbours) && reach < mostFlows; k++ {
			reach += len(net.adjacent[neighbours[k]])
		}
		bytes += 2 * 8 * min(reach, mostFlows, net.Nodes())
	}
	return bytes
}

// firstRows returns one step of the walk. Each node has a loop as heavy as its heaviest edge.
func firstRows(net *network) []row {
	rows := make([]row, net.Nodes())
	for v := range rows {
		flows := append(make([]flow, 0, len(net.adjacent[v])+1), flow{int32(v), 1})
		if weights := net.weights[v]; len(weights) > 0 {
			loop := slices.Max(weights)
			for k, w := range net.adjacent[v] {
				flows = append(flows, flow{w, float32(weights[k] / loop)})
			}
		}
		rescale(flows)
		rows[v] = row{flows, len(flows)}
	}
	return rows
}

// rescale makes flows sum to 1, and returns how far they are from being equal,
// which they are once the process has settled.
func rescale(flows []flow) (unevenness float64) {
	var sum, squares float64
	for _, f := range flows {
		sum += float64(f.chance)
		squares += float64(f.chance) * float64(f.chance)
	}
	unevenness = float64(largestOf(flows))*sum/squares - 1
	for i := range flows {
		flows[i].chance *= float32(1 / sum)
	}
	return unevenness
}

func largestOf(flows []flow) (largest float32) {
	for _, f := range flows {
		if f.chance > largest {
			largest = f.chance
		}
	}
	return largest
}

func attractors(rows []row) []int32 {
	labels := slices.Repeat([]int32{math.MaxInt32}, len(rows))
	for v, r := range rows {
		largest := largestOf(r.flows)
		for _, f := range r.flows {
			if f.chance > largest/2 {
				labels[v] = min(labels[v], f.to)
			}
		}
	}
	return labels
}
