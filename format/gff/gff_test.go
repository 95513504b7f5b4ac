package gff

import (
	"slices"
	"strings"
	"testing"
)

const features = "##comment\n" +
	"1\t.\tgene\t1\t9\t.\t+\t.\thavana_gene_id \"H\"; gene_id_old \"O\"; gene_id \"G1\"; level 2;\n\n" +
	"1\t.\tmiRNA\t1\t9\t.\t-\t.\tID=M;gene_id=G%3B2;level=3\n"

func TestAttributesOfBothSyntaxes(t *testing.T) {
	var got []string
	err := Read(strings.NewReader(features+"##FASTA\n>1\nACGT\n"), func(f Feature) {
		got = append(got, f.Type, f.Attribute("gene_id"), f.Attribute("absent", "level"))
	})
	if want := []string{"gene", "G1", "2", "miRNA", "G;2", "3"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := Read(strings.NewReader(features+"1\t.\tgene"), func(Feature) {}); err == nil || !strings.HasPrefix(err.Error(), "line 5 has 3 cells") {
		t.Errorf("a file cut short gives %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(features, "gene_id")
	f.Fuzz(func(_ *testing.T, text, name string) {
		_ = Read(strings.NewReader(text), func(f Feature) { f.Attribute(name) })
	})
}
