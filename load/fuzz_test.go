package load

import (
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
)

// FuzzReaders gives a text to every reader of a table, and to inspect's choice among them.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		geneTable, geneMatrix, "MEG3", "P1 na A B / P2 na C",
		"#1.3 / 1 1 1 1 / id meta S / row x 1 / G x 2",
		"!Sample_geo_accession GSM1 / !Sample_characteristics_ch1 a:b / ID_REF GSM1 / 1 2",
		"miRNA_ID isoform_coords read_count miRNA_region / a x 1 mature,MIMAT0000062",
		"mirna gene / hsa-let-7a/7b,miR-1 G", "hsa-miR-1 hsa-miR-2 / G 1 0",
		"geneA geneB mscor p.adj mirnas / A B 1 0 m", "log2FoldChange padj / G 2 0",
		"1 . gene 1 2 . + . ID=M;gene_id=G", ">hsa-miR-1 MIMAT0000416", "MIMAT0000416 a;b;",
		"version accession name / v6 MIMAT0000416 a", "file_name sample / f TCGA-AA-0001-01", `[{"file_name":"f"}]`,
	} {
		f.Add(strings.NewReplacer(" / ", "\n", " ", "\t").Replace(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, l := t.Context(), &Loader{}
		for _, read := range []func(*table.Reader){
			func(r *table.Reader) {
				if d := (&Description{Counts: map[string]int{}}); l.describeTable(ctx, r, d) == nil && d.sheet != nil {
					_ = l.describeExpression(ctx, d)
				}
			},
			func(r *table.Reader) {
				if s, err := readSheet(ctx, r, "S", fileSize{len(text), strings.Count(text, "\n")}); err == nil {
					s.transpose()
				}
			},
			func(r *table.Reader) { _, _ = readSets(r) },
			func(r *table.Reader) { _, _ = readFileTable(r) },
			func(r *table.Reader) {
				_, _ = new(Query).read(r, newTranslator(new(annotation.Names)), QueryOptions{1, 0})
			},
			func(r *table.Reader) {
				_, _ = l.parseEdges(ctx, r, newTranslator(new(annotation.Names)), nil, func(edgeBlock) {})
			},
			func(r *table.Reader) {
				if e, err := readAnnotation(r); err == nil {
					annotation.New(e.genes, e.miRNAs).Biotype(r.Header[0])
				}
			},
			func(r *table.Reader) {
				if samples, err := readSampleTexts(r); err == nil {
					_, _ = l.joinSamples(samples, []string{"GSM1", "TCGA-AA-0001"})
				}
			},
			func(r *table.Reader) {
				if file, err := l.readTargetFile(ctx, r, annotation.IsMiRNA, nil); err == nil {
					must(must(l.targetMatcher(ctx)).translate(ctx, file))
				}
			},
		} {
			r, err := table.NewReader(table.Text(strings.NewReader(text)))
			if err != nil {
				return
			}
			skipToKnownHeader(r)
			read(r)
		}
	})
}
