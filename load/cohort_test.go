package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/result"
	"github.com/spicule-bio/spicule/stats"
)

func cohortOf(tb testing.TB, in Inputs) (*expr.Cohort, Record) {
	tb.Helper()
	l := &Loader{Inputs: in}
	return must(l.Cohort(tb.Context())), l.TakeRecord()
}

func TestSamplesAreJoinedByName(t *testing.T) {
	c, record := cohortOf(t, Inputs{
		LncRNA:  write(t, "gene A B C D / L1 1.5 2 3 4 / BOTH 1 2 3 9 / FLAT 2 2 2 7"),
		MRNA:    write(t, "gene C B A E / M1 30.5 20 10 0 / BOTH 5 6 7 8"),
		MiRNA:   write(t, "id miR-1 miR-2 / B 2 5.5 / C 3 6 / A 1 4"),
		Samples: write(t, "age sample / 30 C / 10 A / 20 B / 99 Z"),
	})
	same(t, "genes", show(c.Genes), "A B C / L1 1.5 2 3 / BOTH 1 2 3 / M1 10 20 30.5")
	same(t, "classes", c.Classes, "[lncRNA lncRNA mRNA]")
	same(t, "miRNAs", show(c.MiRNAs), "A B C / miR-1 1 2 3 / miR-2 4 5.5 6")
	same(t, "ages", must(c.Samples.Column("AGE")).Cells, "[10 20 30]")
	same(t, "dropped", droppedIDs(record), "[BOTH D E FLAT]")
}

func TestBarcodesOfUnlikeLengthMatch(t *testing.T) {
	genes := write(t, "gene TCGA-AA-0001-11A-01R-1-07 TCGA-AA-0001-01B-01R-1-07 TCGA-AA-0001-01A-01R-1-07 TCGA-AA-0002-01A-01R-1-07 / G 1.5 2 3 4")
	for header, want := range map[string]string{
		"TCGA.AA.0002.01A.11R.9.13 TCGA.AA.0001.01B.11R.9.13 TCGA.AA.0001.11A.11R.9.13": "[1.5 2 4] [30.5 20 10]",
		"tcga-aa-0002-01 TCGA-AA-0001-01 TCGA-AA-0001-11":                               "[1.5 3 4] [30.5 20 10]",
		"TCGA-AA-0002 TCGA-AA-0001 TCGA-AA-0003":                                        "[3 4] [20 10]", // a patient stands for the tumour
	} {
		c, _ := cohortOf(t, Inputs{Genes: []string{genes}, MiRNA: write(t, "id "+header+" / miR-1 10 20 30.5")})
		same(t, header, fmt.Sprint(c.Genes.Values.Row(0), c.MiRNAs.Values.Row(0)), want)
	}
	c, _ := cohortOf(t, Inputs{Genes: []string{genes}, Samples: write(t, "PATIENT_ID AGE / TCGA-AA-0002 [Not~Available] / TCGA-AA-0001 61")})
	same(t, "ages", must(must(c.Samples.Column("age")).Numbers()), "[61 61 61 NaN]")

	c, _ = cohortOf(t, Inputs{Genes: []string{write(t, "gene X1a b.2 /run/c.bam / G 1.5 2 3")}, Samples: write(t, "sample n / c 3 / b-2 2 / 1a 1")})
	same(t, "names that R and featureCounts changed", must(c.Samples.Column("n")).Cells, "[1 2 3]")
}

func TestRowsAreTidied(t *testing.T) {
	c, record := cohortOf(t, Inputs{Genes: []string{write(t, "gene A B C D E remark / ENSG00000000001.2 1.5 2 3 4 5 x / ENSG00000000001.2_PAR_Y 0 0 0 0 0 x / "+
		"TWICE 1 1 1 1 NA x / TWICE 3 5 7 9 11 x / HOLE 1 2 NA 3 6 x / HOLES 1 NA NA 3 6 x / 1-Mar 1 2 1 2 1 x / NA 1 2 3 4 5 x / Total 9 9 9 9 8 x")}})
	same(t, "genes", show(c.Genes), "A B C D E / ENSG00000000001 1.5 2 3 4 5 / TWICE 2 3 4 5 11 / HOLE 1 2 3 3 6 / 1-Mar 1 2 1 2 1")
	same(t, "dropped", droppedIDs(record), "[ENSG00000000001.2_PAR_Y HOLES Total remark]")
	says(t, record.Notes, "1 repeated gene")
	says(t, record.Notes, "filled 1 missing value")
	says(t, record.Warnings, "1 date")
}

func TestOrientation(t *testing.T) {
	const want = "A B C / G1 1.5 2 3 / G2 4 6 5"
	turned := write(t, "id G1 G2 / A 1.5 4 / B 2 6 / C 3 5")
	for name, in := range map[string]Inputs{
		"flag":         {Genes: []string{turned}, Orientation: SamplesInRows},
		"sample table": {Genes: []string{turned}, Samples: write(t, "sample age / A 1 / B 2 / C 3")},
		"other matrix": {Genes: []string{turned}, MiRNA: write(t, "id x y / A 1.5 4 / B 2 6 / C 3 5")},
		"annotation":   {Genes: []string{write(t, "id A B C / G1 1.5 2 3 / G2 4 6 5")}, Annotation: []string{write(t, "gene biotype / G1 lncRNA")}},
	} {
		c, _ := cohortOf(t, in)
		same(t, name, show(c.Genes), want)
	}
	l := &Loader{Inputs: Inputs{Genes: []string{write(t, "id 1 2 / 1 1.5 4 / 2 2 6")}, Samples: write(t, "sample age / 1 50 / 2 60")}}
	_, err := l.Cohort(t.Context())
	fails(t, err, "give --orientation")

	symbols := "id"
	for letter := 'A'; letter <= 'Z'; letter++ {
		symbols += " " + string(letter) + "BC1"
	}
	l = &Loader{Inputs: Inputs{Genes: []string{write(t, symbols+" / S1"+strings.Repeat(" 1.5", 26)+" / S2"+strings.Repeat(" 2", 26))}}}
	_, err = l.Cohort(t.Context())
	fails(t, err, "give --orientation")
}

func TestFilters(t *testing.T) {
	genes := []string{write(t, "gene A B C D / LOW 0.5 1 0.2 0.1 / RARE 0 0 0 30 / CALM 8 8.1 8.2 8 / WILD 4 12 6 9")}
	for want, in := range map[string]Inputs{
		"[RARE CALM WILD]": {MinExpression: 1},
		"[LOW CALM WILD]":  {MinDetected: 0.5},
		"[RARE WILD]":      {MostVariable: 2},
	} {
		in.Genes = genes
		c, _ := cohortOf(t, in)
		same(t, "genes", c.Genes.Genes, want)
	}
}

// countFile writes independent genes in samples of very unlike depth.
func countFile(tb testing.TB, prefix string, genes int, samples []int) string {
	tb.Helper()
	text := "gene"
	for _, j := range samples {
		text += fmt.Sprint(" S", j)
	}
	for i := range genes {
		text += fmt.Sprint(" / ", prefix, i)
		for _, j := range samples {
			text += fmt.Sprint(" ", int(float64(1+j%8)*1000*math.Exp(0.2*random.New(1, fmt.Sprint(prefix, i, j)).NormFloat64())))
		}
	}
	return write(tb, text)
}

func TestCountsAreNormalisedAsOneLibrary(t *testing.T) {
	samples := stats.Indices(60)
	in := Inputs{LncRNA: countFile(t, "L", 5, samples), MRNA: countFile(t, "M", 100, samples)}
	greatestSD := func(c *expr.Cohort) (greatest float64) {
		for i := range c.Genes.Genes {
			_, sd := stats.MeanSD(c.Genes.Values.Row(i))
			greatest = max(greatest, sd)
		}
		return greatest
	}
	c, record := cohortOf(t, in)
	if sd := greatestSD(c); sd > 0.4 || c.Transform.Found != expr.Counts || c.Transform.Method != expr.Normalise {
		t.Errorf("depth is left in a gene: its sd is %g, and that of the noise 0.29; the transform is %s", sd, c.Transform.Method)
	}
	says(t, record.Notes, "size factors")

	_, record = cohortOf(t, Inputs{MRNA: countFile(t, "M", 100, []int{7}), KeepConstant: true})
	says(t, record.Notes, "one sample has no other to be normalised against")

	single, record := cohortOf(t, Inputs{LncRNA: countFile(t, "L", 5, []int{7}), MRNA: countFile(t, "M", 100, []int{7}), KeepConstant: true, Trained: &c.Transform})
	says(t, record.Notes, "divided by a size factor of")
	sharedtest.Near(t, "one sample against the training reference", single.Genes.Values.Col(0), c.Genes.Values.Col(7), 1e-12)

	in.Transform = expr.Log
	if c, _ = cohortOf(t, in); greatestSD(c) < 0.8 {
		t.Error("--transform log normalises")
	}
}

func TestTransformsOfFewGenes(t *testing.T) {
	counts := []string{write(t, "gene A B C / G 0 3 255")}
	c, record := cohortOf(t, Inputs{Genes: counts, MiRNA: write(t, "id A B C / miR-1 -1.5 2 3")})
	same(t, "counts", show(c.Genes), "A B C / G 0 2 8")
	same(t, "logs", show(c.MiRNAs), "A B C / miR-1 -1.5 2 3")
	says(t, record.Warnings, "not normalised")
	c, record = cohortOf(t, Inputs{Genes: counts, Transform: expr.None})
	same(t, "none", show(c.Genes), "A B C / G 0 3 255")
	says(t, record.Warnings, "without a log")
}

func TestWhere(t *testing.T) {
	genes, samples := write(t, "gene A B C D / G 1.5 2 3 4"), write(t, "sample type stage / A Tumor 1 / B tumor 2.0 / C normal 2 / D other NA")
	for where, want := range map[string]string{
		"type=tumour": "[A B]", "type=normal type=other": "[C D]", "type=tumor stage=2": "[B]", "type!=normal type!=other": "[A B]", "stage!=NA": "[A B C]",
	} {
		c, _ := cohortOf(t, Inputs{Genes: []string{genes}, Samples: samples, Where: strings.Fields(where)})
		same(t, where, fmt.Sprint(c.Genes.Samples, c.Samples.Samples), want+" "+want)
	}
}

func TestTumoursAndNormalsAreACovariate(t *testing.T) {
	const rows = " / G 11.5 12.5 13.5 1 2 3 / STEP 5 5 5 1 1 1"
	barcodes := write(t, "gene TCGA-AA-0001-01 TCGA-AA-0002-01 TCGA-AA-0003-01 TCGA-AA-0001-11 TCGA-AA-0002-11 TCGA-AA-0003-11"+rows)
	named := write(t, "gene A B C D E F"+rows)
	samples := write(t, "sample sample_type batch / A Primary~Tumor x / B Primary~Tumor y / C Metastatic x / D Solid~Tissue~Normal NA / E Solid~Tissue~Normal y / F Solid~Tissue~Normal x")
	const adjusted, raw = "1 [G] [6.25 7.25 8.25 6.25 7.25 8.25]", "0 [G STEP] [11.5 12.5 13.5 1 2 3]"
	for _, c := range []struct {
		loader Loader
		want   string
	}{
		{Loader{Inputs: Inputs{Genes: []string{barcodes}}}, adjusted},
		{Loader{Inputs: Inputs{Genes: []string{named}, Samples: samples}}, adjusted},
		{Loader{Inputs: Inputs{Genes: []string{barcodes}, Covariates: []string{"none"}}}, raw},
		{Loader{Inputs: Inputs{Genes: []string{barcodes}}, AsPublished: true}, raw},
		{Loader{Inputs: Inputs{Genes: []string{barcodes}, Where: []string{"tissue=tumour"}}}, "0 [G] [11.5 12.5 13.5]"},
		{Loader{Inputs: Inputs{Genes: []string{named}, Samples: samples, Covariates: []string{"batch"}}}, "2 [G] [7.36 8.79 9.36 8.21 8.79]"},
	} {
		m := must(c.loader.AdjustedCohort(t.Context())).Genes
		same(t, fmt.Sprint(c.loader.Inputs.Covariates, c.loader.Inputs.Where), fmt.Sprintf("%d %v %.3g", m.Covariates, m.Genes, m.Values.Row(0)), c.want)
		same(t, "unadjusted", must(c.loader.Cohort(t.Context())).Genes.Values.At(0, 0), "11.5")
	}
}

func TestRecordIsRepeatedButLoggedOnce(t *testing.T) {
	path, logged := write(t, "gene A B / G 1.5 2 / FLAT 1 1"), 0
	l := &Loader{Inputs: Inputs{Genes: []string{path}}, Log: func(string) { logged++ }}
	must(l.AdjustedCohort(t.Context()))
	must(l.Cohort(t.Context()))
	first := l.TakeRecord()
	same(t, "files", first.Files, fmt.Sprintf("[{%s genes %s}]", path, must(result.HashFile(path))))
	same(t, "a stage that asked for nothing", l.TakeRecord(), fmt.Sprint(Record{}))
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	must(l.Other(l.Inputs).Cohort(t.Context()))
	same(t, "the second record", l.TakeRecord(), fmt.Sprint(first))
	same(t, "messages", logged, fmt.Sprint(len(first.Notes)))
}

func TestOwnOutputReadsBack(t *testing.T) {
	names := []string{"=cmd", "-1 a,b", `say "hi"`, "'@x", "#1"}
	var text bytes.Buffer
	w := tsv.NewWriter(&text, "module", "+S", "B")
	for i, name := range names {
		w.Row(name, []float64{-1.5e-7, float64(i)})
	}
	path := filepath.Join(t.TempDir(), "scores.tsv")
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	c, _ := cohortOf(t, Inputs{Genes: []string{path}})
	same(t, "names", fmt.Sprintf("%q", append(c.Genes.Genes, c.Genes.Samples[0])), fmt.Sprintf("%q", append(names, "+S")))
}

func TestExperimentGivesExpressionAndSamples(t *testing.T) {
	const path = "../format/rdata/testdata/objects.RData"
	c, record := cohortOf(t, Inputs{Genes: []string{path + ":experiment"}, Samples: path + ":experiment"})
	same(t, "genes", show(c.Genes), "S1 S2 S3 / G1 1.5 -3 5")
	same(t, "ages", must(c.Samples.Column("age")).Cells, "[50 60 70]")
	same(t, "hash", record.Files[1], fmt.Sprintf("{%s genes %s}", path, must(result.HashFile(path))))
	_, err := (&Loader{}).GeneList(t.Context(), path)
	fails(t, err, "holds experiment, frame, frames, m, place/m and sets: name one")
}

func TestFolderFromGDC(t *testing.T) {
	dir := t.TempDir()
	star := func(a, b int) string {
		return fmt.Sprintf("#~gene-model / gene_id gene_name gene_type unstranded tpm_unstranded / N_unmapped   99  / ENSG00000000001.5 PTEN protein_coding %d 0.5 / ENSG00000000002.1 MEG3 lncRNA %d 0.5", a, b)
	}
	const isoforms = "miRNA_ID isoform_coords read_count miRNA_region / hsa-let-7a-1 x 1 precursor / hsa-let-7a-1 x 2 mature,MIMAT0000062 / "
	writeIn(t, dir, "1/a.star_gene_counts.tsv", star(1, 2))
	writeIn(t, dir, "2/b.star_gene_counts.tsv", star(3, 4))
	writeIn(t, dir, "3/c.star_gene_counts.tsv", star(7, 7))
	writeIn(t, dir, "4/d.star_gene_counts.tsv", star(9, 9))
	writeIn(t, dir, "5/a.isoforms.txt", isoforms+"hsa-let-7a-2 x 5 mature,MIMAT0000062")
	writeIn(t, dir, "6/b.isoforms.txt", isoforms+"hsa-mir-21 x 8 mature,MIMAT0000076")
	writeIn(t, dir, "MANIFEST.txt", "id filename md5 / 1 1/a.star_gene_counts.tsv 0")
	in := Inputs{Genes: []string{dir}, MiRNA: dir, Transform: expr.None}
	_, err := (&Loader{Inputs: in}).Cohort(t.Context())
	fails(t, err, "nothing says which sample")

	in.Samples = write(t, "File~Name Sample~ID Site / a.star_gene_counts.tsv S1 lung / b.star_gene_counts.tsv S2 liver / c.star_gene_counts.tsv S2 liver / "+
		"a.isoforms.txt S1 lung / b.isoforms.txt S2 liver / lost.tsv S3 skin")
	in.Targets = []string{write(t, "mirna gene / MIMAT0000062 MEG3")}
	l := &Loader{Inputs: in}
	c := must(l.Cohort(t.Context()))
	same(t, "genes", show(c.Genes), "S1 S2 / ENSG00000000002 2 4 / ENSG00000000001 1 3")
	same(t, "classes", c.Classes, "[lncRNA mRNA]")
	same(t, "miRNAs", show(c.MiRNAs), "S1 S2 / MIMAT0000062 7 2 / MIMAT0000076 0 8")
	same(t, "sites", must(c.Samples.Column("site")).Cells, "[lung liver]")
	same(t, "dropped", droppedIDs(l.TakeRecord()), "[c.star_gene_counts.tsv d.star_gene_counts.tsv lost.tsv]")
	same(t, "targets by the files' own symbols", showPairs(must(l.Targets(t.Context()))), "MIMAT0000062>ENSG00000000002")

	writeIn(t, dir, "cart.json", `[{"file_name":"a.star_gene_counts.tsv","associated_entities":[{"entity_submitter_id":"X"}]},{"file_name":"d.star_gene_counts.tsv","associated_entities":[{"entity_submitter_id":"Y"}]}]`)
	c, _ = cohortOf(t, Inputs{Genes: []string{dir}, Transform: expr.None})
	same(t, "by the cart", show(c.Genes), "X Y / ENSG00000000002 2 9 / ENSG00000000001 1 9")
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	good := write(t, "gene A B C / G 1.5 2 3")
	genes := func(text string) Inputs { return Inputs{Genes: []string{write(t, text)}} }
	with := func(in Inputs) Inputs { in.Genes = []string{good}; return in }
	for want, in := range map[string]Inputs{
		"absent.tsv: there is no such file":         {Genes: []string{"absent.tsv"}},
		`line 3, column 2 (A): "high" is not a`:     genes("gene A B / G 1 2 / H high 4"),
		"line 3 has 2 cells where the table has 3":  genes("gene A B / G 1 2 / H 3 / I 4 5"),
		`the sample name "A" is repeated`:           genes("gene A A / G 1 2"),
		"is infinite":                               genes("gene A B / G -Inf 2"),
		"add a header":                              genes("G 1.5 2.5 / H 2 3"),
		"add that column":                           genes("G H / 1.5 2 / 2.5 3"),
		"no gene is left":                           genes("gene A B / G 1.5 1.5"),
		"declares 3 rows, but it ends after 2":      genes("#1.2 / 3 2 / Name Description A B / G x 1.5 2 / N_unmapped x 1 1"),
		"without the line !series_matrix_table_end": genes("!series_matrix_table_begin / ID_REF A B / G 1.5 2"),
		"none of its rows has the ID":               genes("gene A B / NA 1.5 2"),
		"it is a web page":                          genes("<!DOCTYPE~html>"),
		"no sample in common: one has A, B and 1":   with(Inputs{MiRNA: write(t, "id X Y / miR-1 1 2")}),
		"no sample in common with the expression":   with(Inputs{Samples: write(t, "sample age / X 1")}),
		`the sample "A" has several rows`:           with(Inputs{Samples: write(t, "sample age / A 1 / A 2")}),
		"no sample has age=3: choose from 1 and 2":  with(Inputs{Samples: write(t, "sample age / A 1 / B 2"), Where: []string{"age=3"}}),
		`column "age" needs a sample table`:         with(Inputs{Covariates: []string{"age"}}),
		"leaves nothing to correlate":               with(Inputs{Samples: write(t, "sample age / A 1 / B 2 / C 4"), Covariates: []string{"sample"}}),
		`holds "old", which is not a number`: {
			Genes: []string{matrixFile(t, 2, 12)}, Covariates: []string{"age"},
			Samples: write(t, "sample age / S0 old / S1 1 / S2 2 / S3 3 / S4 4 / S5 5 / S6 6 / S7 7 / S8 8 / S9 9 / S10 10 / S11 11"),
		},
		"cannot be logged again":               with(Inputs{MiRNA: write(t, "id A B / miR-1 -1.5 2"), Transform: expr.Log}),
		"is not of the form COLUMN=VALUE":      with(Inputs{Where: []string{"age"}}),
		"it is no gene or miRNA annotation":    with(Inputs{Annotation: []string{good}}),
		"it has no parts":                      {Genes: []string{good + ":x"}},
		"give --lncrna and --mrna, or --genes": {},
	} {
		_, err := (&Loader{Inputs: in}).AdjustedCohort(t.Context())
		fails(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (&Loader{Inputs: with(Inputs{})}).Cohort(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}
