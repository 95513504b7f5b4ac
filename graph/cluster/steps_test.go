package cluster

import (
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/random"
)

func TestPruningLosesAHundredthOfTheFlowAndCallsATenthLight(t *testing.T) {
	flows := make([]flow, 2000)
	for i := range flows {
		flows[i] = flow{int32(i), float32(math.Exp(-float64(i) / 150))}
	}
	random.Shuffle(random.New(1), flows)
	r := (&walker{sums: make([]float32, 10_000)}).prune(nil, flows)
	// The first k flows hold all but exp(-k/150) of the total.
	if kept, heavy := 150*math.Log(100), 150*math.Log(10/1.09); math.Abs(float64(len(r.flows))-kept) > 2 || math.Abs(float64(r.heavy)-heavy) > 2 {
		t.Errorf("kept %d flows, %d of them heavy; want %.0f and %.0f", len(r.flows), r.heavy, kept, heavy)
	}
}

func TestNoNodeJoinsOneThatIsPoorlyLinkedToItsCluster(t *testing.T) {
	// In the chain, b belongs with a, though it is labelled with the rest. Joining b would gain c the most.
	g := graph.New([]string{"a", "b", "c", "d", "e"}, []graph.Edge{{A: 0, B: 1, Weight: 4}, {A: 1, B: 2, Weight: 1}, {A: 2, B: 3, Weight: 1}, {A: 3, B: 4, Weight: 10}})
	net, err := newNetwork(g, true)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(10) {
		parts, err := optimiser{true, 0.02, random.New(seed)}.refine(t.Context(), net, []int32{0, 1, 1, 1, 1}, 2)
		if err != nil || slices.Contains(parts[2:], parts[1]) || parts[3] != parts[4] && parts[3] != parts[2] {
			t.Errorf("got the parts %v: %v", parts, err)
		}
	}
}
