package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
)

// edgeLayouts name the two ends of an edge in matching order.
var edgeLayouts = []layout{
	{
		name: "BioGRID", signs: "biogridinteractionid", unweighted: true,
		first: "officialsymbolinteractora entrezgeneinteractora", second: "officialsymbolinteractorb entrezgeneinteractorb",
		species: "organismidinteractora organismidinteractorb organisminteractora organisminteractorb",
		skips: []skip{
			{"experimentalsystemtype", "genetic", "of genetic, not physical, interactions"},
			{"officialsymbolinteractora", "-", withoutID}, {"officialsymbolinteractorb", "-", withoutID},
		},
	},
	{name: "STRING", signs: "combinedscore"},
	{name: "a ceRNA network", signs: "mscor"},
	{
		name:   "a network",
		first:  "genea gene1 node1 nodea protein1 proteina ensembla symbola ensembl1 symbol1 cerna1 sponge1 lncrna lncrna from source v1",
		second: "geneb gene2 node2 nodeb protein2 proteinb ensemblb symbolb ensembl2 symbol2 cerna2 sponge2 mrna gene to target v2",
	},
}

// edgeColumns says where a table has the parts of an edge. An absent part is at -1.
type edgeColumns struct {
	rowFilter
	a, b, weight, mscor, pAdj, miRNAs int
}

func (l *Loader) findEdgeColumns(r *table.Reader, names *annotation.Names) (*edgeColumns, error) {
	usual := edgeLayouts[len(edgeLayouts)-1]
	if len(r.Header) < 2 {
		return nil, fmt.Errorf("line %d has one column: write the two genes of an edge on each line", r.First.Line)
	}
	if h := headerOf(r); layoutOf(edgeLayouts, h).signs == "" && !headed(r, usual.first+" "+usual.second+" "+geneHeadings) {
		r.NoHeader()
	}
	h := headerOf(r)
	lay := layoutOf(edgeLayouts, h)
	c := &edgeColumns{l.rowFilter(lay, h, nil), -1, -1, h.find(weightHeadings), h.find("mscor"), h.find(pAdjHeadings), h.find("mirnas")}
	seconds, best := strings.Fields(string(lay.second)), -1.0
	known := func(id string) bool { _, ok := names.Find(id); return ok }
	for i, first := range strings.Fields(string(lay.first)) {
		if a, b := slices.Index(h, first), slices.Index(h, seconds[i]); a >= 0 && b >= 0 {
			if matched := share(r, a, known) + share(r, b, known); matched > best {
				c.a, c.b, best = a, b, matched
			}
		}
	}
	if c.a < 0 {
		if c.a = firstColumn(r); c.a+1 == len(h) {
			c.a = 0
		}
		if c.b = c.a + 1; numeric(r, c.b) && !numeric(r, c.a) {
			return nil, fmt.Errorf("its second column holds numbers, not genes: give an edge list with the columns geneA and geneB")
		}
	}
	if lay.unweighted {
		c.weight = -1
	} else if c.weight < 0 && len(h) == c.b+2 && h[c.b+1] == "" && numeric(r, c.b+1) {
		c.weight = c.b + 1
	}
	return c, nil
}

// edgeRow is an edge whose texts lie in a parser's buffer.
type edgeRow struct {
	Edge
	miRNAs string // joined by commas
}

// edge reads a row. If the row is no edge, it returns the reason.
func (c *edgeColumns) edge(row table.Row) (e edgeRow, reason string, err error) {
	e.A, e.B = row.Text(c.a), row.Text(c.b)
	if reason := c.reject(row); reason != "" || !isNode(e.A) || !isNode(e.B) {
		return e, cmp.Or(reason, withoutID), nil
	}
	if e.miRNAs = row.Text(c.miRNAs); !isID(e.miRNAs) {
		e.miRNAs = ""
	}
	if e.Weight, err = row.Number(c.weight); err != nil {
		return e, "", err
	}
	if e.MScor, err = row.Number(c.mscor); err != nil {
		return e, "", err
	}
	e.PAdj, err = row.Number(c.pAdj)
	return e, "", err
}

// isNode is isID, but for a dash: published networks have a node of that name, and their results depend on it.
func isNode(cell string) bool { return cell == "-" || isID(cell) }
