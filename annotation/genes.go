// Package annotation knows the IDs and biotypes of genes and miRNAs, and matches
// the IDs of one file to those of another. Nothing in it is particular to a species.
package annotation

import (
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/expr"
)

// Gene is what one source says about a gene.
type Gene struct {
	IDs     []string // current: Ensembl ID, symbol, Entrez ID
	Aliases []string // earlier symbols, and the IDs of its transcripts and proteins
	Symbol  string
	Biotype string
}

// Table is a gene and miRNA annotation. A nil Table knows nothing.
type Table struct {
	Genes  []Gene
	MiRNAs []MiRNA

	byID, byAlias map[string][]int32 // positions in Genes, by key
	miRBase       miRBase
}

// New returns the table of the given entries, which may come from several sources.
func New(genes []Gene, miRNAs []MiRNA) *Table {
	t := &Table{genes, miRNAs, make(map[string][]int32, 2*len(genes)), map[string][]int32{}, newMiRBase(miRNAs)}
	enter := func(index map[string][]int32, ids []string, gene int) {
		for _, id := range ids {
			if k := key(id); !slices.Contains(index[k], int32(gene)) {
				index[k] = append(index[k], int32(gene))
			}
		}
	}
	for i, gene := range genes {
		enter(t.byID, gene.IDs, i)
		enter(t.byAlias, gene.Aliases, i)
	}
	return t
}

// With returns the table that also knows some more genes.
func (t *Table) With(genes []Gene) *Table {
	switch {
	case len(genes) == 0:
		return t
	case t == nil:
		return New(genes, nil)
	}
	return New(slices.Concat(t.Genes, genes), t.MiRNAs)
}

// find returns the entries of an ID. An alias counts only if it is no gene's
// current ID and belongs to one gene.
func (t *Table) find(id string) []int32 {
	if t == nil {
		return nil
	}
	k := key(id)
	if entries := t.byID[k]; entries != nil {
		return entries
	}
	entries := t.byAlias[k]
	if len(entries) == 0 || slices.ContainsFunc(entries[1:], func(i int32) bool { return !t.sameGene(i, entries[0]) }) {
		return nil
	}
	return entries
}

func (t *Table) sameGene(i, j int32) bool {
	return slices.ContainsFunc(t.Genes[i].IDs, func(id string) bool { return slices.Contains(t.Genes[j].IDs, id) })
}

// related returns the entries of an ID, followed by those in which other sources describe the same gene.
func (t *Table) related(id string) []int32 {
	own := t.find(id)
	entries := slices.Clone(own)
	for _, i := range own {
		for _, other := range t.Genes[i].IDs {
			for _, j := range t.byID[key(other)] {
				if !slices.Contains(entries, j) && !t.conflict(i, j) {
					entries = append(entries, j)
				}
			}
		}
		if len(entries) > mostNamesakes {
			break
		}
	}
	return entries
}

// mostNamesakes bounds the search among genes that share a symbol, as hundreds share Y_RNA.
const mostNamesakes = 16

// conflict reports whether two entries have different Ensembl IDs.
func (t *Table) conflict(i, j int32) bool {
	a, b := t.Genes[i].IDs, t.Genes[j].IDs
	x, y := slices.IndexFunc(a, IsEnsembl), slices.IndexFunc(b, IsEnsembl)
	return x >= 0 && y >= 0 && key(a[x]) != key(b[y])
}

// Knows reports whether an ID is that of a gene in the table.
func (t *Table) Knows(id string) bool { return t.find(id) != nil }

// Symbol returns the symbol of a gene, or "".
func (t *Table) Symbol(id string) string {
	for _, i := range t.related(id) {
		if t.Genes[i].Symbol != "" {
			return t.Genes[i].Symbol
		}
	}
	return ""
}

// Biotype returns the biotype of a gene as its source spells it, or "". A symbol
// that a coding gene shares with others is taken to mean the coding gene.
func (t *Table) Biotype(id string) string {
	if biotype := t.biotypeAmong(t.find(id), id); biotype != "" {
		return biotype
	}
	return t.biotypeAmong(t.related(id), id)
}

func (t *Table) biotypeAmong(entries []int32, id string) (biotype string) {
	for _, i := range entries {
		if b := t.Genes[i].Biotype; biotype == "" || ClassOf(b) == expr.MRNA && !IsEnsembl(id) {
			biotype = b
		}
	}
	return biotype
}

// Class returns the class of a gene.
func (t *Table) Class(id string) expr.Class { return ClassOf(t.Biotype(id)) }

var (
	plainWords = strings.NewReplacer("_", "", "-", "", " ", "", ",", "")
	classes    = map[string]expr.Class{
		"proteincoding": expr.MRNA, "proteincodinggene": expr.MRNA, "genewithproteinproduct": expr.MRNA, "mrna": expr.MRNA, "coding": expr.MRNA,

		"lncrna": expr.LncRNA, "longnoncoding": expr.LncRNA, "longnoncodingrna": expr.LncRNA, "rnalongnoncoding": expr.LncRNA,
		// The biotypes that GENCODE 31 and Ensembl 97 merged into lncRNA.
		"lincrna": expr.LncRNA, "antisense": expr.LncRNA, "antisenserna": expr.LncRNA, "processedtranscript": expr.LncRNA,
		"senseintronic": expr.LncRNA, "senseoverlapping": expr.LncRNA, "3primeoverlappingncrna": expr.LncRNA,
		"bidirectionalpromoterlncrna": expr.LncRNA, "macrolncrna": expr.LncRNA, "noncoding": expr.LncRNA,
	}
)

// ClassOf returns the class of a biotype, as GENCODE, Ensembl or HGNC have spelled it.
func ClassOf(biotype string) expr.Class { return classes[plainWords.Replace(strings.ToLower(biotype))] }
