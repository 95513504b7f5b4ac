package load

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/catalogue"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/target"
)

// The tests of this file read real downloads. Their values are those of formats/EXPECTED.tsv.

func download(t *testing.T, name string) string { return sharedtest.Path(t, "formats/"+name) }

func TestRealExpression(t *testing.T) {
	for _, c := range []struct {
		file          string
		rows, samples int
		row, sample   string
		value, sum    float64
	}{
		{"xena_matrix_paad.tsv", 15, 183, "DUSP12", "TCGA-2J-AABI-01", 8.3167, 0},
		{"xena_browser_download.tsv", 33, 100, "MED1", "TCGA-CH-5761-01", 10.99, 0},
		{"cbio_mrna_brca.txt", 6, 526, "PNMA1", "TCGA-A1-A0SE-01", 0.13175, 0},
		{"cbio_mirna_coad.txt", 80, 85, "hsa-miR-32", "TCGA-AA-3560-01", 4.45943162, 0},
		{"gdc_star_counts_luad.tsv", 232, 1, "ENSG00000000003", "gdc_star_counts_luad", 791, 233660},
		{"gdc_mirnas_luad.txt", 1881, 1, "hsa-let-7a-1", "gdc_mirnas_luad", 42115, 5765621},
		{"gdc_isoforms_bcgsc.txt", 83, 1, "MIMAT0000062", "gdc_isoforms_bcgsc", 47078, 0},
		{"gdc_htseq_old.counts", 200, 1, "ENSG00000000003", "gdc_htseq_old", 2621, 0},
		{"geo_GSE42872_series_matrix.txt", 200, 6, "7892501", "GSM1052616", 6.80686, 0},
		{"gct12_leukemia_cut.gct", 100, 48, "AFFX-MurIL10_at", "ALL_2", -102, 0},
		{"gct13_mini.gct", 6, 6, "MISC003_A375_24H:TRT_CP:BRD-K93918653:3.33", "MISC003_A375_24H:TRT_CP:BRD-K93918653:3.33", 4.5, 0},
		{"featurecounts_chr22.txt", 150, 6, "CU104787.1", "/data/study/RNASeq/mapping/HBR_2/HBR_2.bam", 0, 0},
		{"salmon_merged_gene_counts_mouse.tsv", 200, 19, "ENSMUSG00000000028", "d15_Tcm_REP2", 71, 0},
		{"r_write_table_short_header.tsv", 20, 227, "ENSG00000004866", "OB_15_0080_2", -0.154541366056059, 0},
	} {
		path := download(t, c.file)
		if c.file == "gct12_leukemia_cut.gct" {
			whole := bytes.Replace(must(os.ReadFile(path)), []byte("12564"), []byte("100"), 1)
			path = filepath.Join(t.TempDir(), c.file)
			must(0, os.WriteFile(path, whole, 0o666))
		}
		cohort, record := cohortOf(t, Inputs{Genes: []string{path}, Transform: expr.None, KeepConstant: true})
		m := cohort.Genes
		value := m.Values.At(slices.Index(m.Genes, c.row), slices.Index(m.Samples, c.sample))
		same(t, c.file, fmt.Sprint(len(m.Genes), len(m.Samples), value), fmt.Sprint(c.rows, c.samples, c.value))
		if c.sum != 0 {
			same(t, c.file, floats.Sum(m.Values.Col(0)), fmt.Sprint(c.sum))
		}
		if c.file == "gdc_star_counts_luad.tsv" {
			says(t, record.Notes, "30 lncRNAs")
		}
	}
}

func TestRealSampleTables(t *testing.T) {
	for _, c := range []struct{ file, sample, number, group, want string }{
		{"xena_survival_coad.tsv", "TCGA-AA-3525-11A", "OS.time", "OS", "530x4 [1] 0 missing map[0:417 1:113]"},
		{"xena_phenotype_luad.csv", "TCGA-55-6985-01", "age_at_initial_pathologic_diagnosis", "sample_type.samples", "60x151 [58] 2 missing map[FFPE Scrolls:2 Primary Tumor:45 Solid Tissue Normal:13]"},
		{"cbio_clinical_lihc_pancan.txt", "TCGA-2Y-A9GU-01", "OS_MONTHS", "OS_STATUS", "100x38 [63.74724661] 1 missing map[0:LIVING:46 1:DECEASED:54]"},
		{"cbio_clinical_metabric_old.txt", "MB-0005", "OS_MONTHS", "OS_STATUS", "160x20 [163.1] 11 missing map[:11 DECEASED:54 LIVING:95]"},
	} {
		l := &Loader{Inputs: Inputs{Samples: download(t, c.file)}}
		texts := must(l.sampleTexts(t.Context()))
		spot := must(must(must(l.joinSamples(texts, []string{c.sample})).Column(c.number)).Numbers())
		missing, groups := slices.DeleteFunc(texts.Numbers(c.number), func(v float64) bool { return !math.IsNaN(v) }), map[string]int{}
		for _, cell := range texts.Texts(c.group) {
			groups[cell]++
		}
		same(t, c.file, fmt.Sprintf("%dx%d %v %d missing %v", len(texts.Rows), len(texts.Header), spot, len(missing), groups), c.want)
	}
	series := download(t, "geo_GSE42872_series_matrix.txt")
	c, _ := cohortOf(t, Inputs{Genes: []string{series}, Samples: series})
	same(t, "GEO's characteristics", must(c.Samples.Column("cell line")).Cells, "[A375 A375 A375 A375 A375 A375]")

	samples := must(readTable(t.Context(), &Loader{}, download(t, "gdc_file_metadata.tsv"), "", readFileTable))
	same(t, "GDC's files", fmt.Sprint(len(samples), samples["0644e07b-831c-436a-b3cb-83d79a48820b.mirbase21.mirnas.quantification.txt"]), "60TCGA-ZS-A9CE-01A")
	samples = must(readTable(t.Context(), &Loader{}, download(t, "gdc_file_metadata_luad.tsv"), "", readFileTable))
	same(t, "GDC's files", fmt.Sprint(len(samples), samples["5cd968a0-9bd4-48d0-9a07-cd460d2f49f4.mirbase21.mirnas.quantification.txt"]), "61TCGA-44-2655-11A")
}

func TestRealTargets(t *testing.T) {
	for _, c := range []struct {
		file, species string
		pairs         int
		miRNA, gene   string
	}{
		{"r_write_table_target_matrix.tsv", "", 20 * 1978, "mmu-let-7a-2-3p", "ENSMUSG00000055480"},
		{"mircode_derived.csv", "", 74, "hsa-mir-122", "IGF2-AS"},
		{"mirtarbase_old.csv", "", 91 - 1, "hsa-miR-20a-5p", "HIF1A"}, // less those with only non-functional rows
		{"mirtarbase_old.csv", "all", 147 - 11, "ath-miR398c-3p", "CSD1"},
		{"mirtarbase_excerpt.xlsx", "all", 6, "hsa-miR-20a-5p", "HIF1A"},
		{"mirdb_human.txt", "", 300, "hsa-miR-548d-3p", "NM_014790"},
		{"mirdb_dog.txt", "", 12, "cfa-miR-1185", "XM_005617022"},
		{"starbase_derived_pairs.txt", "", 191, "hsa-let-7a-5p", "MIR137HG"},
		{"tarbase.tsv", "", 1, "hsa-miR-103a-3p", "ENSG00000000460"},
		{"mirwalk_targets.csv", "", 139, "hsa-let-7b-3p", "DLGAP5"},
		{"jami_set_format_mircode.txt", "", 4315, "MIMAT0000070", "ENSG00000000005"},
	} {
		pairs := must((&Loader{Inputs: Inputs{Species: c.species}}).TargetPairs(t.Context(), download(t, c.file)))
		same(t, c.file, fmt.Sprint(len(pairs), slices.Contains(pairs, target.Pair{MiRNA: c.miRNA, Gene: c.gene})), fmt.Sprint(c.pairs, true))
	}
}

func TestRealNetworksSetsAndQueries(t *testing.T) {
	l := &Loader{}
	for _, c := range []struct{ file, a, b, want string }{
		{"string_links.txt", "9606.ENSP00000000233", "9606.ENSP00000253413", "49 50 151"},
		{"string_web_export.tsv", "ACTG1", "ITGB7", "294 41 0.911"},
		{"mirsponger_groundtruth.csv", "5-Mar", "ATG5", "200 265 1"},
	} {
		g := must(l.Network(t.Context(), download(t, c.file), nil))
		a, _ := g.Find(c.a)
		b, _ := g.Find(c.b)
		same(t, c.file, fmt.Sprint(g.Size(), g.Nodes(), g.Weights(a)[slices.Index(g.Neighbours(a), int32(b))]), c.want)
	}
	says(t, l.TakeRecord().Warnings, "5-Mar")
	biogrid := must(l.Network(t.Context(), download(t, "biogrid_tab3.txt"), nil))
	same(t, "BioGRID's physical pairs", fmt.Sprint(biogrid.Size(), slices.Min(biogrid.Weight), slices.Max(biogrid.Weight)), "24 1 1")

	for file, want := range map[string]string{"msigdb_hallmark.gmt": "20 2892 2183", "enrichr_kegg.gmt": "40 2332 1318"} {
		sets := must(l.GeneSets(t.Context(), download(t, file)))
		var genes []string
		for _, set := range sets {
			genes = append(genes, set.Genes...)
		}
		same(t, file, fmt.Sprint(len(sets), len(genes), len(distinct(genes))), want)
	}
	for file, want := range map[string]string{"deseq2_write_csv.csv": "[100 100]", "edger_mirna.csv": "[135 131]", "limma_toptable.csv": "[100 100]"} {
		var sizes []int
		for _, change := range []float64{0, 1} {
			sizes = append(sizes, len(must(l.Queries(t.Context(), download(t, file), QueryOptions{0.05, change}))[0].Genes))
		}
		same(t, file, sizes, want)
	}
	probes := must(l.Into([]string{"DARC"}).Queries(t.Context(), download(t, "limma_geo2r.tsv"), QueryOptions{0.05, 0}))
	same(t, "GEO2R's symbols", slices.Contains(probes[0].Genes, "DARC"), "true")
	says(t, l.TakeRecord().Notes, "150 of 150 rows have adj.P.Val < 0.05")
}

func TestRealAnnotations(t *testing.T) {
	read := func(name string) *annotation.Table {
		return must((&Loader{Inputs: Inputs{Annotation: []string{download(t, name)}}}).Annotation(t.Context()))
	}
	for _, c := range []struct{ file, id, want string }{
		{"gencode_v43.gtf", "ENSG00000101349", "50 genes, 27 lncRNAs: PAK5 protein_coding"},
		{"ensembl_110.gtf", "ENSG00000279928", "80 genes, 34 lncRNAs: DDX11L17 unprocessed_pseudogene"},
		{"hgnc_complete_set_subset.txt", "79719", "150 genes, 0 lncRNAs: AAGAB gene with protein product"},
		{"hgnc_complete_set_subset.txt", "FLJ11506", "150 genes, 0 lncRNAs: AAGAB gene with protein product"},
		{"targetscan_gene_info.txt", "ENST00000263100.3", "200 genes, 0 lncRNAs: A1BG "},
	} {
		known := read(c.file)
		lncRNAs := slices.DeleteFunc(slices.Clone(known.Genes), func(g annotation.Gene) bool { return annotation.ClassOf(g.Biotype) != expr.LncRNA })
		same(t, c.file, fmt.Sprintf("%d genes, %d lncRNAs: %s %s", len(known.Genes), len(lncRNAs), known.Symbol(c.id), known.Biotype(c.id)), c.want)
	}
	for _, c := range []struct{ file, id, want string }{
		{"mirbase_aliases_a.txt", "hsa-let-7a", "400 hsa-let-7a-5p"},
		{"mirbase_mature.fa", "MIMAT0000062", "250 hsa-let-7a-5p"},
		{"mirbase_hsa.gff3", "MIMAT0027618", "177 hsa-miR-6859-5p"},
		{"targetscan_family_info_a.txt", "MIMAT0000062", "300 hsa-let-7a-5p"},
		{"targetscan_family_info_old.txt", "MIMAT0000062", "300 hsa-let-7a"},
	} {
		known := read(c.file)
		same(t, c.file, fmt.Sprint(len(known.MiRNAs), " ", known.MiRNAName(c.id)), c.want)
	}
	families := read("targetscan_family_info_a.txt")
	same(t, "family and seed", slices.Contains(families.Family("let-7-5p/98-5p"), "hsa-let-7a-5p") && slices.Contains(families.Family("GAGGUAG"), "hsa-let-7a-5p"), "true")
	same(t, "precursor", read("mirbase_hsa.gff3").MiRNANames([]string{"MI0022705"}).Find("hsa-miR-6859-5p"), "[MI0022705]")
}

func TestInspectKnowsOrRefusesEachRealFile(t *testing.T) {
	for want, patterns := range map[string]string{
		"expression": "xena_[mb]* cbio_m* gdc_[sih]* gdc_mirnas* geo_GSE42* gct13* feature* salmon* r_write_table_s* ../data/rdata/*_expr.RData",
		"samples":    "xena_[sp]* cbio_clin* gdc_file*",
		"targets":    "r_write_table_t* mircode* mirtar* mirdb* starbase* tarbase* mirwalk* jami* ../data/rdata/mir_inter*",
		"network":    "string* biogrid* mirsponger* ../data/rdata/train*",
		"gene sets":  "*.gmt",
		"genes":      "deseq2* edger* limma*",
		"annotation": "*.gtf hgnc* mirbase* targetscan*",

		"several tables":                              "../data/rdata/BRCAS* ../data/rdata/pam50*",
		"LFS pointer to 689254846 bytes":              "cbio_lfs*",
		"declares 12,564 rows, but it ends after 100": "gct12*",
		"in the supplementary files":                  "geo_GSE99*",
		"the gzip stream ends early":                  "*interrupted*",
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			paths := must(filepath.Glob(download(t, pattern)))
			if paths == nil {
				t.Errorf("no file is named %s", pattern)
			}
			for _, path := range paths {
				if d := must((&Loader{}).Inspect(t.Context(), []string{path})).Files[0]; d.Kind != want && !strings.Contains(d.Error, " "+want) && !strings.HasPrefix(d.Error, want) {
					t.Errorf("%s is %q (%s), want %s", path, d.Kind, d.Error, want)
				}
			}
		}
	}
}

// Each reference file, called by its name, gives what its copy as text does.
func TestReferenceFilesEqualTheirTextTwins(t *testing.T) {
	data := func(name string) string { return sharedtest.Path(t, "data/"+name) }
	t.Setenv("SPICULE_DATA", t.TempDir())
	ctx, l := t.Context(), &Loader{}
	_, err := l.GeneSets(ctx, "lncpath")
	fails(t, err, "spicule data get lncpath")
	pins := sharedtest.Table(t, "data/rdata/DOWNLOADS.tsv")
	for _, e := range catalogue.Entries() {
		pin := pins.Where("name", e.Name)
		same(t, e.Name, []any{e.Name, e.Repository, e.Commit, e.Path, e.SHA256, e.Bytes}, fmt.Sprint(pin.Rows[0][:6]))
		if err := os.WriteFile(must(e.File()), must(os.ReadFile(data("rdata/"+pin.Texts("copy_here")[0]))), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	same(t, "names are found", l.Find("", "-", "pam50", "lncpath:reactome", data("rdata/pam50.rda:centroids")), "<nil>")
	fails(t, l.Find("lncpath:go"), "name one of its parts")
	fails(t, l.Find("mirbase:v22"), "it has no parts")
	fails(t, l.Find("absent.tsv"), "no such file")

	brca := l.Other(Inputs{LncRNA: "brca", MRNA: "brca", MiRNA: "brca", Targets: []string{"brca"}})
	got, want := must(brca.Cohort(ctx)), sharedtest.Cohort(t, "data/tcga-brca-paired")
	same(t, "genes", slices.Equal(got.Genes.Genes, want.Genes.Genes) && slices.Equal(got.Genes.Samples, want.Genes.Samples), "true")
	sharedtest.Near(t, "genes", got.Genes.Values.Data, want.Genes.Values.Data, 5.1e-4)
	sharedtest.Near(t, "miRNAs", got.MiRNAs.Values.Data, want.MiRNAs.Values.Data, 5.1e-4)
	same(t, "targets, disease genes", fmt.Sprint(len(must(brca.Targets(ctx))), len(must(l.GeneList(ctx, "brca")))), "30552 4819")

	g := must(l.Network(ctx, "lncpath", nil))
	same(t, "network", fmt.Sprint(g.Nodes(), g.Size()), fmt.Sprint(28592, must(l.Network(ctx, data("cnc/network.tsv.gz"), nil)).Size()))
	for i, set := range must(l.GeneSets(ctx, "lncpath:biocarta")) {
		same(t, set.Name, set.Genes, fmt.Sprint(sharedtest.GeneSets(t, "data/cnc/biocarta.gmt")[i].Genes))
	}
	same(t, "TargetScan", showPairs(must(l.TargetPairs(ctx, "targetscan"))) == showPairs(must(l.TargetPairs(ctx, data("targets/targetscan_symbol.tsv.gz")))), "true")
	same(t, "starBase", len(must(l.TargetPairs(ctx, "gdcrnatools:starbase"))), fmt.Sprint(len(must(l.TargetPairs(ctx, data("targets-genomewide/starbase.tsv.gz"))))))
	same(t, "centroids", must(l.Table(ctx, "pam50", "centroids")).Header, "[ Basal Her2 LumA LumB Normal]")
	known := must(l.Other(Inputs{Annotation: []string{"gdcrnatools", "mirbase"}}).Annotation(ctx))
	same(t, "annotation", fmt.Sprint(known.Symbol("ENSG00000214548"), " ", known.Class("MEG3"), " ", known.MiRNAName("hsa-miR-21*")), "MEG3 lncRNA hsa-miR-21-3p")
}
