package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

// What makes a simulated study as hard to compute on as a real one.
const (
	plantedShare = 0.4  // of the genes are in modules
	factors      = 8    // that every gene and miRNA follows
	loading      = 0.25 // standard deviation of a loading on one of them
	repressors   = 4    // of each gene's candidates do act on it
	repression   = -0.2 // their slope
	mislabelled  = 0.25 // of the samples get a random subtype, so that trees grow deep
)

// cohort is a simulated study, with sets of random genes. With no miRNAs, it has no such files.
type cohort struct {
	genes, samples     int
	miRNAs, candidates int
	sets, setSize      int
}

func (c cohort) String() string {
	text := words.Sprintf("%d x %d", c.genes, c.samples)
	switch {
	case c == demo:
		return text
	case c.sets > 0:
		return text + words.Sprintf(", %d sets of %d", c.sets, c.setSize)
	case c.miRNAs > 0:
		return text + words.Sprintf(", %d candidates", c.candidates)
	}
	return text
}

func (c cohort) simulate() (*simulate.Study, error) {
	o := simulate.DefaultOptions()
	o.Samples, o.LncRNAs, o.Candidates = c.samples, c.genes*2/5, c.candidates
	o.MRNAs, o.MiRNAs = c.genes-o.LncRNAs, max(c.miRNAs, 200)
	if c.miRNAs > 0 {
		o.MiRNAs = c.miRNAs
	}
	o.Modules = max(1, int(math.Sqrt(float64(c.genes))/7))
	o.Decoys, o.ModuleSize = o.Modules, max(10, int(plantedShare*float64(c.genes))/(2*o.Modules))
	study, err := simulate.New(context.Background(), o)
	if err == nil {
		roughen(study)
	}
	return study, err
}

// roughen correlates everything with everything, gives each gene regulators, and blurs the subtypes.
func roughen(study *simulate.Study) {
	rng, c := random.New(1, "bench", "roughen"), study.Cohort
	background := matrix.New(factors, len(c.Genes.Samples))
	random.Normal(rng, background.Data)

	genes, miRNAs, acting := expr.NewIndex(c.Genes.Genes), expr.NewIndex(c.MiRNAs.Genes), map[string]int{}
	for _, pair := range slices.Backward(study.Targets) { // the planted pairs come first
		if acting[pair.Gene]++; acting[pair.Gene] <= repressors {
			level := slices.Clone(c.MiRNAs.Values.Row(miRNAs[pair.MiRNA]))
			stats.Standardise(level)
			matrix.Axpy(repression, level, c.Genes.Values.Row(genes[pair.Gene]))
		}
	}
	for _, m := range []matrix.Dense{c.Genes.Values, c.MiRNAs.Values} {
		for i := range m.Rows {
			for k := range factors {
				matrix.Axpy(loading*rng.NormFloat64(), background.Row(k), m.Row(i))
			}
		}
		for i, v := range m.Data {
			m.Data[i] = math.Round(max(v, 0)*1e4) / 1e4
		}
	}
	subtypes := c.Samples.Columns[0].Cells
	for i := range subtypes {
		if rng.Float64() < mislabelled {
			subtypes[i] = subtypes[rng.IntN(len(subtypes))]
		}
	}
}

func (c cohort) write(f *folder) error {
	study, err := c.simulate()
	if err != nil {
		return err
	}
	genes, traits := study.Cohort.Genes, study.Cohort.Samples.Columns
	f.matrix("genes.tsv", genes)
	f.matrix("centroids.tsv", study.Centroids)
	f.list("disease_genes.txt", study.DiseaseGenes)
	f.annotation(genes.Genes, func(gene int) bool { return study.Cohort.Classes[gene] == expr.LncRNA })
	f.table("samples.tsv", []string{"sample", "subtype", "time", "event"}, func(t *tsv.Writer) {
		for i, sample := range genes.Samples {
			t.Row(sample, traits[0].Cells[i], traits[1].Cells[i], traits[2].Cells[i])
		}
	})
	if c.miRNAs > 0 {
		f.matrix("mirna.tsv", study.Cohort.MiRNAs)
		f.table("targets.tsv", []string{"mirna", "gene"}, func(t *tsv.Writer) {
			for _, pair := range study.Targets {
				t.Row(pair.MiRNA, pair.Gene)
			}
		})
	}
	rng, pool, sets := random.New(1, "bench", "sets"), slices.Clone(genes.Genes), make([]geneset.Set, c.sets)
	for k := range sets {
		size := c.setSize/2 + rng.IntN(c.setSize+1)
		sets[k] = geneset.Set{Name: fmt.Sprint("set", k+1), Genes: slices.Clone(random.Choose(rng, pool, size))}
	}
	f.sets(sets)
	return nil
}

// datasets are equal parts of the samples of one cohort.
type datasets struct{ count, genes, samples int }

func (d datasets) String() string {
	return words.Sprintf("%d data sets of %d x %d", d.count, d.genes, d.samples)
}

func (d datasets) write(f *folder) error {
	study, err := cohort{genes: d.genes, samples: d.count * d.samples}.simulate()
	if err != nil {
		return err
	}
	genes := study.Cohort.Genes
	for k := range d.count {
		f.matrix(fmt.Sprintf("dataset%02d.tsv", k+1), genes.PickSamples(stats.Indices(len(genes.Samples))[k*d.samples:][:d.samples]))
	}
	f.annotation(genes.Genes, func(gene int) bool { return study.Cohort.Classes[gene] == expr.LncRNA })
	return nil
}
