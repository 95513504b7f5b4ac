package cluster

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

// optimiser raises modularity by the method of Louvain (Blondel et al. 2008) or
// of Leiden (Traag et al. 2019). Both move nodes between clusters, merge groups of
// nodes, and repeat on the smaller network. Louvain merges whole clusters. Leiden
// merges well-connected parts of them, which can still move apart later.
type optimiser struct {
	leiden bool
	// penalty times the strengths of two groups is the weight that chance puts between them.
	penalty float64
	rng     *rand.Rand
}

// maximiseModularity makes one pass for Louvain. For Leiden it starts again from
// the last result for as long as that pays.
func maximiseModularity(ctx context.Context, net *network, opts Options) ([]int32, error) {
	const leastGain = 1e-3
	o := optimiser{opts.Method == Leiden, opts.Resolution / net.total, random.New(opts.Seed, "cluster")}
	labels, err := o.pass(ctx, net, singletons(net.Nodes()))
	for before := -opts.Resolution; o.leiden && err == nil; {
		var now float64
		if now, err = net.modularity(ctx, labels, opts.Resolution); err != nil || !(now-before > leastGain) {
			break
		}
		before = now
		labels, err = o.pass(ctx, net, labels)
	}
	return labels, err
}

// pass improves labels on ever coarser networks, until no nodes merge.
func (o optimiser) pass(ctx context.Context, net *network, labels []int32) ([]int32, error) {
	nodeOf := singletons(net.Nodes()) // in the present network, for each gene
	for {
		if err := o.moveNodes(ctx, net, labels); err != nil {
			return nil, err
		}
		parts, err := o.refine(ctx, net, labels, renumber(labels))
		if err != nil {
			return nil, err
		}
		count := renumber(parts)
		if count == net.Nodes() {
			return nodeOf, nil
		}
		coarseLabels := make([]int32, count)
		for v, part := range parts {
			coarseLabels[part] = labels[v]
		}
		if net, err = net.aggregate(ctx, parts, count); err != nil {
			return nil, err
		}
		labels, nodeOf = coarseLabels, stats.Pick(parts, nodeOf)
	}
}

// moveNodes moves nodes to their best clusters until none gains. It revisits only
// the neighbours of nodes that moved.
func (o optimiser) moveNodes(ctx context.Context, net *network, labels []int32) error {
	c := newClustering(net, labels, o.penalty)
	queue, queued := o.shuffled(net), slices.Repeat([]bool{true}, net.Nodes())
	var next []int32
	for ; len(queue) > 0; queue, next = next, queue[:0] {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, v := range queue {
			queued[v] = false
			if !c.move(int(v)) {
				continue
			}
			for _, w := range net.adjacent[v] {
				if !queued[w] && labels[w] != labels[v] {
					next, queued[w] = append(next, w), true
				}
			}
		}
	}
	return nil
}

func (o optimiser) shuffled(net *network) []int32 {
	nodes := singletons(net.Nodes())
	random.Shuffle(o.rng, nodes)
	return nodes
}

// clustering is a partition that is being changed node by node.
type clustering struct {
	net      *network
	penalty  float64
	labels   []int32
	strength []float64 // of each cluster
	size     []int
	unused   []int32 // labels
	links    *links
}

func newClustering(net *network, labels []int32, penalty float64) *clustering {
	c := &clustering{net, penalty, labels, net.strengths(labels), make([]int, len(labels)), nil, newLinks(len(labels))}
	for _, label := range labels {
		c.size[label]++
	}
	for label, size := range c.size {
		if size == 0 {
			c.unused = append(c.unused, int32(label))
		}
	}
	return c
}

// move gives v the cluster that raises modularity most, and reports whether that is another.
func (c *clustering) move(v int) bool {
	const rounding = 1e-12 // gains below this share of v's strength could make it move for ever
	own, strength := c.labels[v], c.net.strength[v]
	c.strength[own] -= strength
	if c.size[own]--; c.size[own] == 0 {
		c.unused = append(c.unused, own)
	}
	c.links.add(c.net, v, c.labels)
	gain := func(label int32) float64 { return c.links.weight[label] - c.penalty*strength*c.strength[label] }
	best, bestGain := own, gain(own)+rounding*strength
	if bestGain < 0 {
		best, bestGain = c.unused[len(c.unused)-1], 0
	}
	for _, label := range c.links.labels() {
		if g := gain(label); g > bestGain {
			best, bestGain = label, g
		}
	}
	c.links.reset()
	if c.size[best] == 0 {
		c.unused = c.unused[:len(c.unused)-1]
	}
	c.labels[v] = best
	c.strength[best] += strength
	c.size[best]++
	return best != own
}
