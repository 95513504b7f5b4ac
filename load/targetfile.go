package load

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// targetLayouts have the miRNA first and the gene second. Each may be given in several columns.
var targetLayouts = []layout{
	{
		name: "miRTarBase", signs: "mirtarbaseid", species: "speciesmirna speciestargetgene",
		skips: []skip{{"supporttype", "non-functional", "of non-functional pairs"}},
	},
	{name: "TargetScan", signs: "genetaxid sitetype", species: "genetaxid"},
	{name: "TargetScan", signs: "mirfamily speciesid", first: "mirfamily", families: true, species: "speciesid"},
	{name: "TargetScan", signs: "mirnafamily speciesid", first: "mirnafamily", families: true, species: "speciesid"},
	{name: "miRWalk", signs: "mirnaid bindingp"},
	{name: "starBase", signs: "mirnaname clipexpnum"},
	{name: "TarBase", signs: "species mirnaname geneid", species: "species", skips: negativeResults},
	{name: "TarBase or LncBase", signs: "species mirna positivenegative", species: "species", skips: negativeResults},
	{
		name: "NPInter", signs: "ncname tarname organism", first: "tarname", second: "ncname", species: "organism", eitherWay: true,
		skips: []skip{{"level", "RNA-Protein", "that join no two RNAs"}, {"level", "RNA-DNA", "that join no two RNAs"}},
	},
	{
		name: "a table of targets", first: miRNAHeadings + "mirfamily mirnafamily accession",
		second: "targetgene target targets targetsymbol targetensembl " + geneHeadings + "cerna targetgeneentrezid targetgeneentrezgeneid refseqid refseq",
	},
}

var negativeResults = []skip{{"positivenegative", "negative", "of negative results"}}

// targetFile is the pairs of a file, with their IDs as written.
type targetFile struct {
	layout
	miRNAs, genes idList
	pairs         [][2]int32 // positions in miRNAs and genes
	skipped       tally
}

func (f *targetFile) add(miRNA, gene int32) {
	if miRNA < 0 || gene < 0 {
		f.skipped[withoutID]++
		return
	}
	f.pairs = append(f.pairs, [2]int32{miRNA, gene})
}

// readTargetFile reads pairs, or a matrix of genes and miRNAs. isMiRNA knows a miRNA's ID when it sees one.
func (l *Loader) readTargetFile(ctx context.Context, r *table.Reader, isMiRNA func(string) bool, cohort species) (*targetFile, error) {
	h := headerOf(r)
	lay := layoutOf(targetLayouts, h)
	f := &targetFile{layout: lay, skipped: tally{}}
	miRNAs, genes := h.all(lay.first), h.all(lay.second)
	wide := len(h) > 2 && numeric(r, 1) && numeric(r, len(h)-1)
	switch {
	case len(h) < 2:
		return nil, errors.New("it has one column: write a miRNA and a gene on each line")
	case wide && most(r.Header[1:], isMiRNA):
		return f, f.readMatrix(r, &f.genes, &f.miRNAs)
	case wide && genes == nil && share(r, 0, isMiRNA) > 0.5 && !isMiRNA(r.Header[0]):
		return f, f.readMatrix(r, &f.miRNAs, &f.genes)
	case slices.ContainsFunc(r.Header, isMiRNA):
		r.NoHeader()
		if miRNAs, genes = nil, nil; len(h) == 3 && share(r, 1, annotation.IsRefSeq) > 0.5 {
			f.name = "miRDB"
		}
	}
	others := stats.Indices(len(h))[firstColumn(r):]
	if i := slices.IndexFunc(others, func(j int) bool { return share(r, j, isMiRNA) > 0.5 }); miRNAs == nil && i >= 0 {
		miRNAs = []int{others[i]}
	}
	isMiRNAColumn := func(j int) bool { return slices.Contains(miRNAs, j) }
	if genes = slices.DeleteFunc(genes, isMiRNAColumn); genes == nil {
		genes = slices.DeleteFunc(others, isMiRNAColumn)
		genes = genes[:min(len(genes), 1)]
	}
	if miRNAs == nil || len(genes) == 0 {
		return nil, fmt.Errorf("it has no columns of miRNAs and genes (its first row is %s): head them mirna and gene", words.List(r.First.Texts(), 4))
	}
	return f, f.readPairs(ctx, r, l.rowFilter(lay, h, cohort), miRNAs, genes)
}

// readPairs reads on every thread, each of which numbers the IDs for itself.
func (f *targetFile) readPairs(ctx context.Context, r *table.Reader, filter rowFilter, miRNAs, genes []int) error {
	return r.Parse(ctx, func() table.Parser {
		part := &targetFile{layout: f.layout, skipped: tally{}}
		var miRNAAt, geneAt []int32
		return table.Parser{Row: part.pairReader(filter, miRNAs, genes), Collect: func() error {
			miRNAAt, geneAt = f.miRNAs.adopt(&part.miRNAs, miRNAAt), f.genes.adopt(&part.genes, geneAt)
			for _, pair := range part.pairs {
				f.add(miRNAAt[pair[0]], geneAt[pair[1]])
			}
			f.skipped.take(part.skipped)
			part.pairs = part.pairs[:0]
			return nil
		}}
	})
}

// pairReader returns what adds the pairs of a row, whose IDs are in the given columns.
func (f *targetFile) pairReader(filter rowFilter, miRNAs, genes []int) func(table.Row) error {
	var cells []string
	number := func(list *idList, row table.Row, columns []int) int32 {
		cells = cells[:0]
		for _, j := range columns {
			cells = append(cells, row.Text(j))
		}
		return list.number(cells...)
	}
	return func(row table.Row) error {
		if reason := filter.reject(row); reason != "" {
			f.skipped[reason]++
			return nil
		}
		miRNAs, genes := miRNAs, genes
		if f.eitherWay {
			switch first, second := annotation.IsMiRNA(row.Text(miRNAs[0])), annotation.IsMiRNA(row.Text(genes[0])); {
			case first == second:
				f.skipped["that join no miRNA to a gene"]++
				return nil
			case second:
				miRNAs, genes = genes, miRNAs
			}
		}
		gene := number(&f.genes, row, genes)
		if joined := row.Text(miRNAs[0]); strings.IndexByte(joined, ',') > 0 {
			for _, miRNA := range annotation.SplitMiRNAs(joined) {
				f.add(f.miRNAs.number(miRNA), gene)
			}
			return nil
		}
		f.add(number(&f.miRNAs, row, miRNAs), gene)
		return nil
	}
}

// readMatrix reads a table whose cells are not 0 where the row and the column are a pair.
func (f *targetFile) readMatrix(r *table.Reader, rows, columns *idList) error {
	f.name = "a matrix of targets"
	numbers := make([]int32, len(r.Header))
	for j := 1; j < len(numbers); j++ {
		numbers[j] = columns.number(r.Header[j])
	}
	return r.Each(func(row table.Row) error {
		i := rows.number(row.Text(0))
		for j := 1; j < len(numbers); j++ {
			switch v, err := row.Number(j); {
			case err != nil:
				return err
			case v == 0 || math.IsNaN(v):
			case rows == &f.genes:
				f.add(numbers[j], i)
			default:
				f.add(i, numbers[j])
			}
		}
		return nil
	})
}
