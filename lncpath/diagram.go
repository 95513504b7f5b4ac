package lncpath

import (
	"slices"

	"github.com/spicule-bio/spicule/diagram"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/stats"
)

// leastLikeness is the Dice coefficient that a pathway must exceed to be the one that a diagram shows.
const leastLikeness = 0.5

// DiagramMatch says which genes of the network a diagram has, and which pathway it shows.
type DiagramMatch struct {
	Genes []string // sorted
	// Pathway is the tested one that is most like Genes, or nil if none is.
	Pathway *geneset.Set
	// Hidden counts the genes that share a box and have only IDs, none of which was found.
	Hidden int

	diagram *diagram.Diagram
	ofNode  [][]string
}

// MatchDiagram matches a diagram with the analysis. Find returns the coding gene of the
// network that an ID or symbol stands for. A node goes by its IDs or, failing those,
// by its first symbol that is found; the others are aliases.
func (a *Analysis) MatchDiagram(d *diagram.Diagram, find func(id string) (gene string, ok bool)) DiagramMatch {
	findAll := func(ids []string) (genes []string) {
		for _, id := range ids {
			if gene, ok := find(id); ok {
				genes = append(genes, gene)
			}
		}
		return genes
	}
	m := DiagramMatch{diagram: d}
	for _, node := range d.Nodes {
		genes := findAll(node.IDs)
		if genes == nil {
			genes = findAll(node.Symbols)
			genes, m.Hidden = genes[:min(1, len(genes))], m.Hidden+max(0, len(node.IDs)-1)
		}
		m.ofNode = append(m.ofNode, genes)
	}
	m.Genes = stats.Distinct(slices.Concat(m.ofNode...))
	index, best := expr.NewIndex(m.Genes), leastLikeness
	for i, pathway := range a.Pathways {
		shared, _ := index.Find(pathway.Genes)
		if dice := 2 * float64(len(shared)) / float64(len(m.Genes)+len(pathway.Genes)); dice > best {
			m.Pathway, best = &a.Pathways[i], dice
		}
	}
	return m
}

// Marked returns the diagram with the core genes of its pathway marked, or else the core of its own genes.
func (m DiagramMatch) Marked(r *Ranking) diagram.Diagram {
	genes := m.Genes
	if m.Pathway != nil {
		genes = m.Pathway.Genes
	}
	core, marked := expr.NewIndex(r.core(genes)), *m.diagram
	marked.Nodes = slices.Clone(marked.Nodes)
	for i, genes := range m.ofNode {
		found, _ := core.Find(genes)
		marked.Nodes[i].Known, marked.Nodes[i].Marked = len(genes) > 0, found != nil
	}
	return marked
}
