package load

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	geneTable  = "ensembl symbol entrez biotype refseq / ENSG00000000001 PTEN 5728 protein_coding NM_000314 / ENSG00000000002 MEG3 55384 lncRNA NA"
	geneMatrix = "gene A B / ENSG00000000001 1.5 2 / ENSG00000000002 3 1"
)

func TestTargetLayouts(t *testing.T) {
	families := write(t, "miR~family Seed+m8 Species~ID MiRBase~ID MiRBase~Accession / miR-21/590 AGCUUAU 9606 hsa-miR-21-5p.1 MIMAT0000076 / miR-21/590 AGCUUAU 10090 mmu-miR-21a-5p MIMAT0000530")
	in := Inputs{
		Genes: []string{write(t, geneMatrix)}, MiRNA: write(t, "id A B / hsa-miR-21-5p 1.5 2"),
		Annotation: []string{write(t, geneTable), families, write(t, "MIMAT0000076 hsa-miR-21;hsa-miR-21-5p;")},
	}
	for name, text := range map[string]string{
		"no header":            "PTEN hsa-miR-21-5p / PTEN hsa-miR-21",
		"unknown headings":     "from to / 5728 MIMAT0000076",
		"row numbers":          " x y / 1 hsa-miR-21-5p PTEN",
		"gene matrix":          "hsa-miR-21-5p hsa-miR-1 / PTEN 2 0 / MEG3 0 NA",
		"miRNA matrix":         "id PTEN MEG3 / hsa-miR-21-5p 1 0",
		"list in a cell":       "gene mirnas / PTEN MIMAT0000076,hsa-miR-21",
		"miRDB":                "hsa-miR-21-5p NM_000314 95.5",
		"miRWalk":              "mirnaid refseqid genesymbol duplex bindingp / hsa-miR-21-5p NM_1 PTEN AC#GU 0.9",
		"TarBase":              "species mirna_name gene_name gene_id / Homo~sapiens hsa-miR-21-5p NA ENSG00000000001 / Mus~musculus mmu-miR-21a-5p Pten X",
		"LncBase":              "geneId geneName mirna species positive_negative / ENSG00000000001 PTEN hsa-miR-21-5p Homo~sapiens POSITIVE / ENSG00000000002 MEG3 hsa-miR-21-5p Homo~sapiens NEGATIVE / X Meg3 mmu-miR-21a-5p Mus~musculus POSITIVE",
		"NPInter":              "interID ncName tarName organism level / I1 PTEN hsa-miR-21-5p Homo~sapiens RNA-RNA / I2 MEG3 PTEN Homo~sapiens RNA-RNA / I3 Meg3 miR-21-5p Mus~musculus RNA-RNA",
		"NPInter, miRNA first": "interID ncName tarName organism level / I1 hsa-miR-21-5p PTEN Homo~sapiens RNA-RNA / I2 hsa-miR-21-5p AGO2 Homo~sapiens RNA-Protein",
		"starBase":             "#cite~us / miRNAid miRNAname geneID geneName clipExpNum / MIMAT0000076 hsa-miR-21-5p ENSG00000000001 PTEN 3",
		"miRTarBase":           "miRTarBase~ID miRNA Species~(miRNA) Target~Gene Support~Type / 1 hsa-miR-21-5p hsa PTEN Functional~MTI / 2 hsa-miR-21-5p hsa MEG3 Non-Functional~MTI~(Weak)",
		"context scores":       "Gene~ID Gene~Symbol Gene~Tax~ID miRNA Site~Type / ENSG00000000001.4 PTEN 9606 hsa-miR-21-5p 1 / ENSG00000000002.4 MEG3 10090 mmu-miR-21a-5p NULL",
		"family sites":         "miR~Family Gene~ID Gene~Symbol Species~ID / miR-21/590 ENSG00000000001.4 PTEN 9606 / miR-21/590 ENSG00000000002.4 MEG3 10090",
		"summary counts":       "Transcript~ID Gene~Symbol miRNA~family Species~ID / ENST1 PTEN AGCUUAU 9606",
	} {
		pairs, err := (&Loader{Inputs: in}).TargetPairs(t.Context(), write(t, text))
		same(t, name, fmt.Sprint(showPairs(pairs), " ", err), "hsa-miR-21-5p>ENSG00000000001 <nil>")
	}
}

func TestTargetsThatCannotMatchAreExplained(t *testing.T) {
	l := &Loader{Inputs: Inputs{Genes: []string{write(t, geneMatrix)}, MiRNA: write(t, "id A B / hsa-miR-21-5p 1.5 2")}}
	for text, want := range map[string]string{
		"mirna gene / hsa-miR-21-5p PTEN":                             "no gene in common with the data: the file has names such as PTEN, and the data Ensembl IDs",
		"mirna gene / MIMAT0000076 ENSG00000000001":                   "the file has miRBase accessions",
		"mirna gene / hsa-mir-21 ENSG00000000001":                     "it names precursors",
		"miR~Family Gene~ID Species~ID / miR-21 ENSG00000000001 9606": "miR_Family_Info.txt",
		"a b / PTEN MEG3": "head them mirna and gene",
	} {
		_, err := l.TargetPairs(t.Context(), write(t, text))
		fails(t, err, want)
	}
	l.Inputs.MiRNA = write(t, "id A B / hsa-mir-21 1.5 2 / hsa-mir-22 1 2")
	same(t, "hairpins", showPairs(must(l.TargetPairs(t.Context(), write(t, "hsa-miR-21-5p ENSG00000000001")))), "hsa-mir-21>ENSG00000000001")
	record := l.TakeRecord()
	says(t, record.Warnings, "measures precursors")
	same(t, "unmatched", droppedIDs(record), "[hsa-mir-22]")
}

func TestSpeciesFollowsTheCohortOrTheFlag(t *testing.T) {
	path := write(t, "miRTarBase~ID miRNA Species~(miRNA) Target~Gene / 1 hsa-miR-1 Homo~sapiens G / 2 mmu-miR-1 Mus~musculus G")
	for want, in := range map[string]Inputs{
		"hsa-miR-1>G":             {},
		"hsa-miR-1>G mmu-miR-1>G": {Species: "all"},
		"mmu-miR-1>G":             {Genes: []string{write(t, "id A B / G 1.5 2")}, MiRNA: write(t, "id A B / mmu-miR-1 1.5 2")},
	} {
		same(t, "pairs", showPairs(must((&Loader{Inputs: in}).TargetPairs(t.Context(), path))), want)
	}
	mouse := &Loader{Inputs: Inputs{Species: "mouse"}}
	same(t, "plain pairs", showPairs(must(mouse.TargetPairs(t.Context(), write(t, "hsa-miR-1 G / mmu-miR-1 G")))), "mmu-miR-1>G")
}

func TestListsSetsAndQueriesAreTranslated(t *testing.T) {
	l := &Loader{Inputs: Inputs{Genes: []string{write(t, geneMatrix)}, Annotation: []string{write(t, geneTable)}}}
	const both = "[ENSG00000000001 ENSG00000000002]"
	for _, text := range []string{"PTEN / MEG3 / PTEN", "My~genes /  / Symbol / pten / 55384", "PTEN,~MEG3", "```text / PTEN / MEG3 / ```", " x / 1 PTEN / 2 MEG3", "disease symbol / BRCA PTEN / BRCA MEG3"} {
		same(t, text, must(l.GeneList(t.Context(), write(t, text))), both)
	}
	same(t, "sets", must(l.GeneSets(t.Context(), write(t, "P1 about PTEN 5728 OTHER"))), "[{P1 about [ENSG00000000001 OTHER]}]")
	same(t, "members", must(l.Into(nil).GeneSets(t.Context(), write(t, "gene module / PTEN 1 / MEG3 0 / MYC 1"))), "[{1  [PTEN MYC]}]")
	same(t, "no sets", must(l.GeneSets(t.Context(), write(t, ""))), "[]")
	same(t, "biotypes", must(l.Biotypes(t.Context(), []string{"MEG3", "OTHER", "5728"})), "[lncRNA  protein_coding]")

	network := (&Loader{}).Into([]string{"PTEN", "ENSG00000000002"})
	same(t, "either column", must(network.GeneList(t.Context(), write(t, geneTable))), "[PTEN ENSG00000000002]")
	for text, want := range map[string]string{
		"pten / MYC":                    "[{input [PTEN MYC] []}]",
		"PTEN 2 / MYC 0.5 / pten 9":     "[{input [PTEN MYC] [2 0.5]}]",
		"gene weight / PTEN 2":          "[{input [PTEN] [2]}]",
		"Q1 na PTEN MYC / Q2 about MYC": "[{Q1 [PTEN MYC] []} {Q2 [MYC] []}]",
		"log2FoldChange padj / PTEN -2 0.01 / MYC 0.5 0.01 / H19 3 NA / XIST 3 0.2": "[{input [PTEN] []}]",
	} {
		same(t, text, must(network.Queries(t.Context(), write(t, text), QueryOptions{MaxPAdj: 0.05, MinLogFC: 1})), want)
	}
}

func TestEdges(t *testing.T) {
	l := &Loader{}
	for text, want := range map[string]string{
		"A B / B C": "[{A B NaN NaN NaN } {B C NaN NaN NaN }]",
		"Pair  Values / geneA geneB weight / A B 0.5": "[{A B 0.5 NaN NaN }]",
		"A B 0.5":              "[{A B 0.5 NaN NaN }]",
		"from to / A NA / A B": "[{A B NaN NaN NaN }]",
		"geneA geneB df mscor p.adj / 1 A B 2 0.25 1e-3":                  "[{A B NaN 0.25 0.001 }]",
		"weight geneB geneA p.adj mirnas / 2 B A NA m1,m2 / 3 C A 0.5 NA": "[{A B 2 NaN NaN m1,m2} {A C 3 NaN 0.5 }]",
	} {
		var seen []Evidence
		list, err := l.Edges(t.Context(), write(t, text), func(e Evidence) bool { // one block, so one thread
			seen = append(seen, e)
			return true
		})
		var edges []string
		for i, e := range must(list, err).Edges {
			miRNAs := ""
			if list.MiRNAs != nil {
				miRNAs = list.MiRNAs[i]
			}
			edges = append(edges, fmt.Sprintf("{%s %s %g %g %g %s}", list.Genes[e.A], list.Genes[e.B], seen[i].Weight, seen[i].MScor, seen[i].PAdj, miRNAs))
		}
		same(t, text, edges, want)
	}
	path := write(t, "ensembl_a ensembl_b symbol_a symbol_b mscor / E1 E2 A B 0.3 / E2 E3 B C 0.1")
	g := must(l.Into([]string{"a", "B"}).Network(t.Context(), path, func(e Evidence) bool { return e.MScor > 0.2 }))
	same(t, "graph", fmt.Sprint(g.Names, slices.Collect(g.Edges())), "[B a] [{0 1 0.3}]")
	same(t, "pairs", must(l.GenePairs(t.Context(), path)), "[[E1 E2] [E2 E3]]")
	same(t, "an empty network", must(l.Network(t.Context(), write(t, "geneA geneB mscor"), nil)).Size(), "0")
	_, err := l.Network(t.Context(), write(t, geneMatrix), nil)
	fails(t, err, "holds numbers, not genes")
}

func TestArchiveFromSPONGEdb(t *testing.T) {
	path := filepath.Join(t.TempDir(), "liver.zip")
	file := must(os.Create(path))
	archive := zip.NewWriter(file)
	fmt.Fprint(must(archive.Create("liver_networkAnalysis.csv")), "gene,degree\nA,1\nZ,1\n")
	fmt.Fprint(must(archive.Create("liver_interactionNetwork.csv")), "\"\",geneA,geneB,mscor\n1,A,B,0.2\n")
	if err := errors.Join(archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	l := &Loader{}
	same(t, "edges", must(l.GenePairs(t.Context(), path)), "[[A B]]")
	same(t, "a named member", must(l.GeneList(t.Context(), path+":liver_networkAnalysis.csv")), "[A Z]")
}
