package cluster

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// refinement splits clusters into parts, each named by its first node. Work on one
// cluster touches nothing of another.
type refinement struct {
	net           *network
	penalty       float64
	labels, parts []int32
	// Of each part: whether it has several nodes, its strength, and the weight from it to the rest of its cluster.
	grown             []bool
	strength, outward []float64
}

// refine returns the parts that become the nodes of the next network. For Louvain
// they are the clusters, and for Leiden connected parts of those.
func (o optimiser) refine(ctx context.Context, net *network, labels []int32, clusters int) ([]int32, error) {
	if !o.leiden {
		return labels, nil
	}
	n, nodes := net.Nodes(), make([][]int32, clusters)
	for _, v := range o.shuffled(net) {
		nodes[labels[v]] = append(nodes[labels[v]], v)
	}
	r := refinement{net, o.penalty, labels, singletons(n), make([]bool, n), slices.Clone(net.strength), make([]float64, n)}
	return r.parts, parallel.With(ctx, clusters, func() *links { return newLinks(n) }, func(links *links, c int) error {
		r.split(nodes[c], links)
		return nil
	})
}

// split refines one cluster. A node that is still alone joins the part that raises
// modularity most, provided that both are linked to the rest of the cluster at least
// as well as chance would have it.
func (r refinement) split(nodes []int32, links *links) {
	var total float64
	for _, v := range nodes {
		r.outward[v], total = r.net.inside(int(v), r.labels), total+r.strength[v]
	}
	wellLinked := func(part int32) bool { return r.outward[part] >= r.penalty*r.strength[part]*(total-r.strength[part]) }
	for _, v := range nodes {
		if r.grown[v] || !wellLinked(v) {
			continue
		}
		for k, w := range r.net.adjacent[v] {
			if r.labels[w] == r.labels[v] {
				links.addOne(r.parts[w], r.net.weights[v][k])
			}
		}
		best, bestGain := v, 0.0
		for _, part := range links.labels() {
			if gain := links.weight[part] - r.penalty*r.strength[v]*r.strength[part]; gain >= bestGain && wellLinked(part) {
				best, bestGain = part, gain
			}
		}
		if best != v {
			r.parts[v], r.grown[best] = best, true
			r.strength[best] += r.strength[v]
			r.outward[best] += r.outward[v] - 2*links.weight[best]
		}
		links.reset()
	}
}
