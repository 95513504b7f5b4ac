package cluster

import (
	"github.com/spicule-bio/spicule/graph"
)

// mostlyAcross is the share of edges between two sides from which a network behaves as a bipartite one.
const mostlyAcross = 0.9

// Suited returns the method for a network: MCL, or Leiden if the network is bipartite or nearly so.
// There MCL's walks of two steps end on the side where they began, so it groups nodes that are not linked.
// Across, if not nil, reports whether two nodes are known to be of different kinds.
func Suited(g *graph.Graph, across func(a, b int) bool) Method {
	crossing := 0
	for e := range g.Edges() {
		if across != nil && across(int(e.A), int(e.B)) {
			crossing++
		}
	}
	if g.Size() > 0 && (float64(crossing) >= mostlyAcross*float64(g.Size()) || bipartite(g)) {
		return Leiden
	}
	return MCL
}

// bipartite reports whether the nodes can take two sides with no edge within either.
func bipartite(g *graph.Graph) bool {
	side := make([]int8, g.Nodes())
	for start := range side {
		if side[start] != 0 {
			continue
		}
		side[start] = 1
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, w := range g.Neighbours(queue[0]) {
				switch side[w] {
				case side[queue[0]]:
					return false
				case 0:
					side[w], queue = -side[queue[0]], append(queue, int(w))
				}
			}
		}
	}
	return true
}
