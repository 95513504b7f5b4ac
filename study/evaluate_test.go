package study_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/study"
)

func TestSurvivalTakesANumberedBatchForGroups(t *testing.T) {
	t.Chdir(t.TempDir())
	const patients = 60
	rng := random.New(3)
	genes, samples := "gene", "sample\ttime\tevent\tbatch\tplate\n"
	for j := range patients {
		genes += fmt.Sprint("\ts", j)
		samples += fmt.Sprintf("s%d\t%.2f\t1\t%d\t%c\n", j, 10*rng.Float64(), j%3, "abc"[j%3])
	}
	for i := range 10 {
		genes += fmt.Sprint("\ng", i)
		for j := range patients {
			genes += fmt.Sprintf("\t%.3f", rng.NormFloat64()+float64(j%3%2))
		}
	}
	writeFiles(t, map[string]string{"genes.tsv": genes, "samples.tsv": samples, "modules.gmt": "M1\tna\tg0\tg1\tg2\n"})
	survival := func(covariate string) float64 {
		evaluate := study.DefaultEvaluate()
		evaluate.Modules, evaluate.Time, evaluate.Event = []string{"modules.gmt"}, "time", "event"
		do(t, study.Study{Inputs: load.Inputs{Genes: []string{"genes.tsv"}, Samples: "samples.tsv", Covariates: []string{covariate}}}, evaluate, covariate)
		return readTable(t, covariate+"/survival.tsv").Numbers("concordance")[0]
	}
	if numbered, lettered, neither := survival("batch"), survival("plate"), survival("none"); numbered != lettered || numbered == neither {
		t.Errorf("the concordance is %g with numbered batches, %g with lettered ones and %g with neither", numbered, lettered, neither)
	}
}

func TestATinySubtypeDoesNotHideASpecificModule(t *testing.T) {
	t.Chdir(t.TempDir())
	labels := strings.Repeat("A", 20) + strings.Repeat("B", 20) + "CC"
	rng := random.New(5)
	genes, samples := "gene", "sample\tsubtype\n"
	for j, label := range labels {
		genes += fmt.Sprint("\ts", j)
		samples += fmt.Sprintf("s%d\t%c\n", j, label)
	}
	for i := range 40 {
		genes += fmt.Sprint("\ng", i)
		for j := range labels {
			v := rng.NormFloat64()
			if i < 4 && (j < 20 || j == 40) { // in A, and in one of the two of C
				v += 3
			}
			genes += fmt.Sprintf("\t%.3f", v)
		}
	}
	writeFiles(t, map[string]string{"genes.tsv": genes, "samples.tsv": samples, "modules.gmt": "M1\tna\tg0\tg1\tg2\tg3\n"})
	evaluate := study.DefaultEvaluate()
	evaluate.Modules, evaluate.Label = []string{"modules.gmt"}, "subtype"
	do(t, study.Study{Inputs: load.Inputs{Genes: []string{"genes.tsv"}, Samples: "samples.tsv"}}, evaluate, "out")
	specific := readTable(t, "out/specificity.tsv").Where("specific", "true").Where("direction", "up").Texts("subtype")
	if dropped := readTable(t, "out/dropped.tsv").Texts("id"); !slices.Equal(specific, []string{"A"}) || !slices.Equal(dropped, []string{"s40", "s41"}) {
		t.Errorf("the module is up in %v, without %v", specific, dropped)
	}
}
