package study_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/study"
)

// countsWithSubgroup returns 200 genes in samples of unequal depth. The first module
// is high in class B, samples 40 to 59, and the second in samples 0 to 11 of class A.
func countsWithSubgroup() (header []string, rows [][]string) {
	rng := random.New(1)
	header = []string{"gene"}
	for j := range 60 {
		header = append(header, fmt.Sprint("patient", j))
	}
	for i := range 200 {
		row, level := []string{fmt.Sprint("g", i)}, 5+5*rng.Float64()
		for j := range 60 {
			v := level + float64(j%3) + rng.NormFloat64()/2
			if i/10 == 0 && j >= 40 || i/10 == 1 && j < 12 {
				v += 2
			}
			row = append(row, fmt.Sprint(math.Round(math.Exp2(v))))
		}
		rows = append(rows, row)
	}
	return header, rows
}

func TestAModelOfCountsFindsTheSubgroupAndTreatsAPatientAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name string, rows [][]string, columns func([]string) []string) {
		var text strings.Builder
		for _, row := range rows {
			fmt.Fprintln(&text, strings.Join(columns(row), "\t"))
		}
		writeFiles(t, map[string]string{name: text.String()})
	}
	run := func(stage study.Stage, inputs load.Inputs, table string) *tsv.Table {
		do(t, study.Study{Inputs: inputs}, stage, stage.Name())
		return readTable(t, filepath.Join(stage.Name(), table))
	}
	header, rows := countsWithSubgroup()
	samples, modules := [][]string{{"sample", "class"}}, [][]string{{"g0", "na"}, {"g10", "na"}, {"g20", "na"}, {"g30", "na"}}
	for j, sample := range header[1:] {
		samples = append(samples, []string{sample, string("AB"[j/40])})
	}
	for i, row := range rows[:40] {
		modules[i/10] = append(modules[i/10], row[0])
	}
	counts := append([][]string{header}, rows...)
	write("counts.tsv", counts, slices.Clone)
	write("samples.tsv", samples, slices.Clone)
	write("modules.gmt", modules, slices.Clone)

	classify := study.DefaultClassify()
	classify.Modules, classify.Label, classify.Repeats, classify.Trees = "modules.gmt", "class", 1, 50
	genes := run(classify, load.Inputs{Genes: []string{"counts.tsv"}, Samples: "samples.tsv"}, "subgroup_genes.tsv")
	if top := genes.Where("class", "A").Texts("gene"); len(top) < 10 || !slices.Equal(slices.Sorted(slices.Values(top[:10])), modules[1][2:]) {
		t.Errorf("the genes of the subgroup are %v", top)
	}

	levels := readTable(t, "classify/member_levels.tsv")
	if z := levels.Where("module", "g0").Where("class", "B").Numbers("z"); len(z) != 10 || slices.Min(z) < 0.8 {
		t.Errorf("in class B the genes of the module that marks it have the z-scores %v", z)
	}

	rows[3][51], rows[77][51] = "NA", "NA"
	write("all.tsv", counts, slices.Clone)
	write("one.tsv", counts, func(row []string) []string { return []string{row[0], row[51]} })
	predict := study.DefaultPredict()
	predict.Model = "classify/model.spicule"
	all, one := run(predict, load.Inputs{Genes: []string{"all.tsv"}}, "scores.tsv"), run(predict, load.Inputs{Genes: []string{"one.tsv"}}, "scores.tsv")
	if got, want := one.Numbers("patient50"), all.Numbers("patient50"); !slices.Equal(got, want) || !(got[0] > 0.5) {
		t.Errorf("alone the scores are %v, and in company %v", got, want)
	}
}

func TestATrainedPatientDoesNotTestTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := random.New(4)
	// cohort has noise for 30 patients, numbered from first, whose samples are named by a format.
	cohort := func(name, format string, first int) {
		genes, samples := "gene", "sample\tclass\n"
		for j := first; j < first+30; j++ {
			genes += fmt.Sprintf("\t"+format, j)
			samples += fmt.Sprintf(format+"\t%c\n", j, "AB"[j%2])
		}
		for i := range 20 {
			genes += fmt.Sprint("\ng", i)
			for range 30 {
				genes += fmt.Sprintf("\t%.3f", rng.NormFloat64())
			}
		}
		writeFiles(t, map[string]string{name + ".tsv": genes, name + "_samples.tsv": samples, "modules.gmt": "g0\tna\tg0\tg1\n"})
	}
	for _, c := range []struct {
		train, test string
		want        float64
	}{{"TCGA-AA-%04d-01", "TCGA-AA-%04d-06", 20}, {"S%d", "S%d", 30}} {
		cohort("train", c.train, 0)
		cohort("test", c.test, 20)
		classify := study.DefaultClassify()
		classify.Modules, classify.Label, classify.Repeats, classify.Trees = "modules.gmt", "class", 1, 10
		classify.TestGenes, classify.TestSamples = []string{"test.tsv"}, "test_samples.tsv"
		do(t, study.Study{Inputs: load.Inputs{Genes: []string{"train.tsv"}, Samples: "train_samples.tsv"}}, classify, "out")
		if got := readTable(t, "out/metrics.tsv").Where("set", "test").Numbers("samples")[0]; got != c.want {
			t.Errorf("%s: tested on %g samples, want %g", c.test, got, c.want)
		}
	}
}
