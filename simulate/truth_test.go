package simulate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

// large returns a study with so many samples that a correlation has a standard error under 0.02.
func large(t *testing.T) *simulate.Study {
	o := simulate.DefaultOptions()
	o.Samples, o.LncRNAs, o.MRNAs, o.Modules, o.Decoys = 3000, 60, 300, 2, 1
	study, err := simulate.New(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func rowsOf(m *expr.Matrix, genes []string) matrix.Dense {
	at, _ := expr.NewIndex(m.Genes).Find(genes)
	return m.PickGenes(at).Values
}

// correlations returns those of each two rows.
func correlations(m matrix.Dense) (all []float64) {
	for i := range m.Rows {
		for j := range i {
			all = append(all, corr.Pearson(m.Row(i), m.Row(j)))
		}
	}
	return all
}

// level returns the standardised sum of some genes.
func level(m *expr.Matrix, genes []string) []float64 {
	sum := matrix.Combine(slices.Repeat([]float64{1}, len(genes)), rowsOf(m, genes))
	stats.Standardise(sum)
	return sum
}

func within(t *testing.T, what string, low, high float64, values ...float64) {
	t.Helper()
	sharedtest.Near(t, what, values, slices.Repeat([]float64{(low + high) / 2}, len(values)), (high-low)/2)
}

func TestExpressionHasThePlantedStrength(t *testing.T) {
	s := large(t)
	genes := s.Cohort.Genes
	for _, module := range slices.Concat(s.Truth.Modules, s.Truth.Decoys) {
		all := correlations(rowsOf(genes, module.Genes()))
		within(t, module.Name+": the mean correlation", 0.65, 0.71, stats.Mean(all))
		within(t, module.Name+": the range of correlations", 0.1, 0.3, slices.Max(all)-slices.Min(all))
		within(t, module.Name+": the miRNAs' correlations", 0.77, 0.83, correlations(rowsOf(s.Cohort.MiRNAs, module.MiRNAs))...)
	}
	for _, module := range s.Truth.Modules {
		within(t, module.Name+": the repression", -0.98, -0.95, corr.Pearson(level(genes, module.Genes()), level(s.Cohort.MiRNAs, module.MiRNAs)))
	}
	within(t, "other genes' correlations", -0.08, 0.28, correlations(rowsOf(genes, genes.Genes[len(genes.Genes)-30:]))...)
	for i := range genes.Genes {
		mean, sd := stats.MeanSD(genes.Values.Row(i))
		within(t, "a mean", 4.9, 11.1, mean)
		within(t, "a standard deviation", 0.75, 1.4, sd)
	}
}

func TestModulesMarkTheirSubtypesAndTheFirstShortensLife(t *testing.T) {
	s := large(t)
	subtypes, times, events := s.Cohort.Samples.Columns[0].Cells, tsv.Numbers(s.Cohort.Samples.Columns[1].Cells), tsv.Numbers(s.Cohort.Samples.Columns[2].Cells)
	within(t, "a time", 0.05, 120.15, times...)
	for k, module := range s.Truth.Modules {
		var own []float64
		var deaths, months [2]float64 // below and above the mean
		for i, activity := range level(s.Cohort.Genes, module.Genes()) {
			if subtypes[i] == module.Subtype {
				own = append(own, activity)
			}
			half := int(1+math.Copysign(1, activity)) / 2
			deaths[half], months[half] = deaths[half]+events[i], months[half]+times[i]
		}
		within(t, module.Name+" in its subtype", 1.1, 1.3, stats.Mean(own))
		// The halves lie 1.6 standard deviations apart. The second module is low in the subtype of the first.
		want := []float64{0.8 * 1.6, -0.2}[k]
		within(t, module.Name+": the log hazard ratio", want-0.2, want+0.2, math.Log(deaths[1]/months[1]/(deaths[0]/months[0])))

		centroid := s.Centroids.Values.Row(slices.Index(s.Centroids.Genes, module.MRNAs[0]))
		if top := s.Centroids.Samples[stats.OrderDown(centroid)[0]]; top != module.Subtype {
			t.Errorf("%s is high in %s, and its centroid in %s", module.Name, module.Subtype, top)
		}
	}
	within(t, "the share of deaths", 0.45, 0.55, stats.Mean(events))
	within(t, "the centroids' genes", 20, 20, float64(len(s.Centroids.Genes)))

	first := s.Truth.Modules[0].Genes()
	inside, outside := expr.NewIndex(first).Find(s.DiseaseGenes)
	within(t, "disease genes in the first module", 0.4, 0.8, float64(len(inside))/float64(len(first)))
	within(t, "disease genes elsewhere", 0.05, 0.15, float64(len(outside))/float64(len(s.Cohort.Genes.Genes)-len(first)))
}

func TestFalseTargetsComeFromAMinorityOfOtherMiRNAs(t *testing.T) {
	s := large(t)
	planted := map[[2]string]bool{}
	for _, module := range slices.Concat(s.Truth.Modules, s.Truth.Decoys) {
		for _, gene := range module.Genes() {
			for _, miRNA := range module.MiRNAs {
				planted[[2]string{miRNA, gene}] = true
			}
		}
	}
	var others []string
	for _, pair := range s.Targets {
		if !planted[[2]string{pair.MiRNA, pair.Gene}] {
			others = append(others, pair.MiRNA)
		}
	}
	got := fmt.Sprint(len(s.Targets)-len(others), len(others), len(stats.Distinct(others)), " ", slices.Min(others))
	if want := fmt.Sprint(len(planted), 6*360, (120-12)/3, " sim-miR-013"); got != want {
		t.Errorf("true pairs, false pairs, their miRNAs and the first: got %s, want %s", got, want)
	}
}

func TestSpongesNeighbourTheirPathwaysAndEveryMRNATheDecoys(t *testing.T) {
	s := large(t)
	// neighbours returns how many neighbours in a pathway each of some genes has.
	neighbours := func(genes []string, pathway string) (counts []float64) {
		members := expr.NewIndex(s.Pathways[slices.Index(geneset.Names(s.Pathways), pathway)].Genes)
		for _, gene := range genes {
			node, _ := s.Network.Find(gene)
			found, _ := members.Find(stats.Pick(s.Network.Names, s.Network.Neighbours(node)))
			counts = append(counts, float64(len(found)))
		}
		return counts
	}
	if got := fmt.Sprint(len(s.Pathways), s.Truth.DecoyPathways); got != "10 [pathway03 pathway04]" {
		t.Fatalf("the pathways and the decoys are %s", got)
	}
	for _, module := range s.Truth.Modules {
		within(t, module.Name+" in its pathway", 2.6, 3.4, stats.Mean(neighbours(module.LncRNAs, module.Pathway)))
		for _, decoy := range s.Truth.DecoyPathways {
			within(t, module.Name+" in a decoy", 0, 0, neighbours(module.LncRNAs, decoy)...)
			within(t, "other mRNAs in a decoy", 1, 6, neighbours(s.Pathways[9].Genes, decoy)...)
		}
		for _, lncRNA := range module.LncRNAs {
			node, _ := s.Network.Find(lncRNA)
			within(t, "a lncRNA's degree", 2, 4, float64(s.Network.Degree(node)))
		}
	}
}

func TestEachOptionIsCheckedAtItsLimit(t *testing.T) {
	// These are just enough for modules of 12 and 11 genes.
	least := simulate.Options{Samples: 4, LncRNAs: 7, MRNAs: 16, MiRNAs: 9, Modules: 1, Decoys: 1, ModuleSize: 10, Strength: 0.85, Candidates: 1, Subtypes: 1}
	if _, err := simulate.New(t.Context(), least); err != nil {
		t.Fatal(err)
	}
	const tooFew = "need 7 lncRNAs, 16 mRNAs and 9 miRNAs"
	for i, c := range []struct {
		change func(*simulate.Options)
		want   string
	}{
		{func(o *simulate.Options) { o.Samples-- }, "at least 4"},
		{func(o *simulate.Options) { o.Subtypes-- }, "at least 1"},
		{func(o *simulate.Options) { o.LncRNAs = 0 }, "at least 1"},
		{func(o *simulate.Options) { o.MRNAs = 0 }, "at least 1"},
		{func(o *simulate.Options) { o.MiRNAs = 0 }, "at least 1"},
		{func(o *simulate.Options) { o.Pathways-- }, "negative"},
		{func(o *simulate.Options) { o.ModuleSize-- }, "module-size is 9"},
		{func(o *simulate.Options) { o.Strength = 0.86 }, "strength"},
		{func(o *simulate.Options) { o.Strength = -0.01 }, "strength"},
		{func(o *simulate.Options) { o.Strength = math.NaN() }, "strength"},
		{func(o *simulate.Options) { o.LncRNAs-- }, tooFew},
		{func(o *simulate.Options) { o.MRNAs-- }, tooFew},
		{func(o *simulate.Options) { o.MiRNAs-- }, tooFew},
	} {
		o := least
		if c.change(&o); !strings.Contains(fmt.Sprint(o.Check()), c.want) {
			t.Errorf("case %d: got %v, want %q", i, o.Check(), c.want)
		}
	}
}
