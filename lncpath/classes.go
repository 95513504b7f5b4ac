package lncpath

import (
	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
)

// Overruled counts the nodes whose kind of ID decided their class against the list of coding genes.
type Overruled struct {
	Listed   int // Ensembl IDs, which are lncRNAs though listed
	Unlisted int // symbols, which are no lncRNAs though not listed
}

// ClassesByList takes the nodes that are not listed as coding for lncRNAs. But the
// paper's network names lncRNAs, and nothing else, by Ensembl ID. In such a network
// the kind of ID says which nodes are lncRNAs, and the list only which others are ranked.
func ClassesByList(nodes, coding []string) ([]expr.Class, Overruled) {
	listed, classes := expr.NewIndex(coding), make([]expr.Class, len(nodes))
	var ensembl, symbols struct{ listed, unlisted []int }
	for node, name := range nodes {
		kind := &symbols
		if annotation.IsEnsembl(name) {
			kind = &ensembl
		}
		if _, ok := listed[name]; ok {
			classes[node], kind.listed = expr.MRNA, append(kind.listed, node)
		} else {
			classes[node], kind.unlisted = expr.LncRNA, append(kind.unlisted, node)
		}
	}
	if 1000*len(ensembl.listed) > len(symbols.listed) || 10*len(symbols.unlisted) > len(ensembl.unlisted) {
		return classes, Overruled{}
	}
	for _, node := range ensembl.listed {
		classes[node] = expr.LncRNA
	}
	for _, node := range symbols.unlisted {
		classes[node] = expr.Unclassified
	}
	return classes, Overruled{len(ensembl.listed), len(symbols.unlisted)}
}
