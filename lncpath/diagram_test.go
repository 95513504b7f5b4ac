package lncpath

import (
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/diagram"
)

func TestADiagramIsMatchedWithItsPathwayAndMarked(t *testing.T) {
	a := small(t, nil)
	find := func(id string) (string, bool) { return id, strings.HasPrefix(id, "G") }
	d := &diagram.Diagram{Nodes: []diagram.Node{
		{IDs: []string{gene(0), gene(1)}, Symbols: []string{gene(100)}},
		{IDs: []string{"7", "8", "9"}, Symbols: []string{"unknown", gene(2), gene(101)}},
		{Symbols: []string{"ATP"}},
	}}
	if m := a.MatchDiagram(d, find); m.Pathway != nil || m.Hidden != 2 || !slices.Equal(m.Genes, []string{gene(0), gene(1), gene(2)}) {
		t.Errorf("three genes of a pathway: got %+v", m)
	}
	for i := 3; i < 22; i++ { // the rest of P0, and two of P1
		d.Nodes = append(d.Nodes, diagram.Node{IDs: []string{gene(i)}})
	}
	m := a.MatchDiagram(d, find)
	if m.Pathway == nil || m.Pathway.Name != "P0" {
		t.Fatalf("got %+v", m)
	}
	core, nodes := mustTest(t, a, planted)[0].find("P0").Core, m.Marked(mustRank(t, a, planted)).Nodes
	for i := 3; i < len(nodes); i++ {
		if !nodes[i].Known || nodes[i].Marked != slices.Contains(core, gene(i)) || d.Nodes[i].Known {
			t.Errorf("got %+v, with the core %v", nodes[i], core)
		}
	}
	if nodes[2].Known || nodes[2].Marked {
		t.Errorf("a compound: got %+v", nodes[2])
	}
}
