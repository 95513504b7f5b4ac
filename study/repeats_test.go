package study_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/study"
)

// twice is a cohort of noise that is measured twice in each patient.
type twice struct {
	column string // that numbers the patients
	genes  int
}

var (
	named   = twice{"patient", 39} // too few genes to know a twin by
	unnamed = twice{"note", 200}
)

func (c twice) write(t *testing.T, patients int, class func(sample int) int) load.Inputs {
	t.Chdir(t.TempDir())
	rng := random.New(2)
	genes, samples, modules := "gene", "sample\t"+c.column+"\tclass\ttime\tevent\n", ""
	for j := range 2 * patients {
		genes += fmt.Sprint("\ts", j)
		samples += fmt.Sprintf("s%d\tp%d\tc%d\t%d\t1\n", j, j/2, class(j), 1+j/2)
	}
	for i := range c.genes {
		genes += fmt.Sprint("\ng", i)
		for range patients {
			v := rng.NormFloat64()
			genes += fmt.Sprintf("\t%.3f\t%.3f", v, v+rng.NormFloat64()/100)
		}
		if i < 19 {
			modules += fmt.Sprintf("g%d\tna\tg%d\tg%d\n", i, i, i+20)
		}
	}
	writeFiles(t, map[string]string{"genes.tsv": genes, "samples.tsv": samples, "modules.gmt": modules})
	return load.Inputs{Genes: []string{"genes.tsv"}, Samples: "samples.tsv"}
}

// accuracy classifies the cohort by default and as published.
func accuracy(t *testing.T, in load.Inputs) (got, published float64) {
	of := func(asPublished bool) float64 {
		classify := study.DefaultClassify()
		classify.Modules, classify.Label, classify.Repeats, classify.Trees = "modules.gmt", "class", 1, 30
		do(t, study.Study{Inputs: in, AsPublished: asPublished}, classify, "out")
		return readTable(t, "out/metrics.tsv").Where("features", "modules").Numbers("accuracy")[0]
	}
	return of(false), of(true)
}

func TestASecondSampleOfAPatientDoesNotPassForAPrediction(t *testing.T) {
	for _, c := range []twice{named, unnamed} {
		if got, published := accuracy(t, c.write(t, 40, func(j int) int { return j / 2 % 2 })); !(got <= 0.7 && published >= 0.85) {
			t.Errorf("%v: on noise the accuracy is %.2f, and as published %.2f", c, got, published)
		}
	}
}

func TestAPatientsSamplesOfTwoClassesAreHeldOutTogether(t *testing.T) {
	for _, c := range []twice{named, unnamed} {
		for _, patients := range []int{40, 6} { // 6 are fewer than the folds
			if got, published := accuracy(t, c.write(t, patients, func(j int) int { return j % 2 })); !(math.Abs(got-0.5) < 0.1 && published < 0.25) {
				t.Errorf("%v: on the noise of %d patients the accuracy is %.2f, and as published %.2f", c, patients, got, published)
			}
		}
	}
}

func TestSurvivalCountsAPatientOnce(t *testing.T) {
	for _, c := range []twice{named, unnamed} {
		in, evaluate := c.write(t, 40, func(int) int { return 0 }), study.DefaultEvaluate()
		evaluate.Modules, evaluate.Time, evaluate.Event = []string{"modules.gmt"}, "time", "event"
		do(t, study.Study{Inputs: in}, evaluate, "out")
		if used, dropped := readTable(t, "out/risk.tsv").Where("module", "g0").Texts("sample"), readTable(t, "out/dropped.tsv").Texts("id"); len(used) != 40 || len(dropped) != 40 {
			t.Errorf("%v: used %v, and dropped %v", c, used, dropped)
		}
	}
}

func TestTheReplicatesOfAnExperimentAreKept(t *testing.T) {
	if got, _ := accuracy(t, unnamed.write(t, 6, func(j int) int { return j / 2 })); got < 0.9 {
		t.Errorf("six conditions in duplicate are told apart with an accuracy of %.2f", got)
	}
}

func TestAPatientWhoseTwinWasTrainedOnDoesNotTestTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	rng := random.New(4)
	train, test, samples := "gene", "gene", "sample\tclass\n"
	for j := range 20 { // primary tumours, and metastases
		train += fmt.Sprintf("\tTCGA-AA-%04d-01", j)
		test += fmt.Sprintf("\tTCGA-AA-%04d-06", j+19)
		samples += fmt.Sprintf("TCGA-AA-%04d-01\tc%d\nTCGA-AA-%04d-06\tc%[2]d\n", j, j%2, j+19)
	}
	for i := range 20 {
		values := random.Normal(rng, make([]float64, 40))
		values[19] = values[1] // the only patient of both cohorts is a copy of another
		train, test = train+fmt.Sprint("\ng", i), test+fmt.Sprint("\ng", i)
		for j := range 20 {
			train, test = train+fmt.Sprintf("\t%.3f", values[j]), test+fmt.Sprintf("\t%.3f", values[20+j])
		}
	}
	writeFiles(t, map[string]string{"train.tsv": train, "test.tsv": test, "samples.tsv": samples, "modules.gmt": "g0\tna\tg0\tg1\n"})
	classify := study.DefaultClassify()
	classify.Modules, classify.Label, classify.Repeats, classify.Trees, classify.TestGenes = "modules.gmt", "class", 1, 10, []string{"test.tsv"}
	do(t, study.Study{Inputs: load.Inputs{Genes: []string{"train.tsv"}, Samples: "samples.tsv"}}, classify, "out")
	if got := readTable(t, "out/metrics.tsv").Where("set", "test").Numbers("samples")[0]; got != 19 {
		t.Errorf("tested on %g samples, want 19", got)
	}
}
