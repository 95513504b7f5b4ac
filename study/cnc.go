package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spicule-bio/spicule/checkpoint"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/progress"
)

// CNC builds a network of coding and non-coding genes. The study's own cohort,
// if it has one, is the first data set.
type CNC struct {
	lncpath.NetworkOptions
	Dataset []string // files of expression
	PPI     []string // files of protein interactions
}

// DefaultCNC returns the stage with its defaults.
func DefaultCNC() *CNC { return &CNC{NetworkOptions: lncpath.DefaultNetworkOptions()} }

// Name returns "cnc".
func (*CNC) Name() string { return "cnc" }

// dataset is one source of co-expression.
type dataset struct {
	name string
	lncpath.Dataset
}

func (s *CNC) check(job *Job) error {
	names, _ := s.sources(job)
	return cmp.Or(
		require(names != nil, "no expression was given: give --dataset for each data set, or one cohort with --lncrna and --mrna or --genes"),
		asFlag(s.Check(len(names))))
}

// Run implements Stage.
func (s *CNC) Run(ctx context.Context, job *Job) error {
	names, loaders := s.sources(job)
	options := s.NetworkOptions
	options.AsPublished = job.AsPublished
	datasets, classes, err := readDatasets(ctx, job, names, loaders)
	if err != nil {
		return err
	}
	interactions, err := s.readInteractions(ctx, job, classes)
	if err != nil {
		return err
	}
	if len(datasets) < lncpath.ManyDatasets {
		job.Notef("With under %d data sets, a gene's strongest correlations need only differ from 0 (BH < %g), in %s.",
			lncpath.ManyDatasets, s.MaxPAdj, words.Count(options.Support(len(datasets)), "data set"))
	}
	networks, err := correlateDatasets(ctx, job, datasets, options)
	if err != nil || job.isShard() {
		return err
	}
	writeDatasets(job, datasets, networks)
	evidence, err := lncpath.Integrate(ctx, networks, interactions)
	if err != nil {
		return err
	}
	return cncNetwork{evidence, networks, classes, options.Support(len(datasets))}.write(ctx, job)
}

func (s *CNC) sources(job *Job) (names []string, loaders []*load.Loader) {
	if job.Load.Inputs.HasGenes() {
		names, loaders = []string{"the cohort"}, []*load.Loader{job.Load}
	}
	for _, path := range s.Dataset {
		inputs := job.Load.Inputs
		inputs.LncRNA, inputs.MRNA, inputs.MiRNA, inputs.Genes = "", "", "", []string{path}
		names, loaders = append(names, path), append(loaders, job.Load.Other(inputs))
	}
	return names, loaders
}

// readDatasets returns the data sets in one namespace, and the class of each of its genes.
func readDatasets(ctx context.Context, job *Job, names []string, loaders []*load.Loader) ([]dataset, map[string]expr.Class, error) {
	if err := load.ReadAhead(ctx, loaders); err != nil {
		return nil, nil, err
	}
	datasets, classes := make([]dataset, len(names)), map[string]expr.Class{}
	for i, loader := range loaders {
		measured, err := loader.Cohort(ctx)
		if err != nil {
			return nil, nil, err
		}
		adjusted, err := loader.AdjustedCohort(ctx)
		if err != nil {
			return nil, nil, err
		}
		if samples := adjusted.Genes.FreeSamples(); samples < lncpath.LeastSamples {
			return nil, nil, fmt.Errorf("%s has %s, less any covariates: correlations need at least %d, so leave it out or add samples",
				names[i], words.Count(samples, "sample"), lncpath.LeastSamples)
		}
		levels, renamed := *measured.Genes, *adjusted.Genes
		if !slices.Equal(levels.Genes, renamed.Genes) {
			rows, _ := expr.NewIndex(levels.Genes).Find(renamed.Genes)
			levels = *levels.PickGenes(rows)
		}
		d := dataset{names[i], lncpath.Dataset{Measured: &levels}}
		for _, earlier := range datasets[:i] {
			if slices.Equal(earlier.Measured.Values.Data, d.Measured.Values.Data) {
				return nil, nil, fmt.Errorf("%s has the same values as %s, and would vote twice: give each data set once", d.name, earlier.name)
			}
		}
		if renamed.Genes, err = inNamespace(ctx, job, renamed.Genes, classes); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", d.name, err)
		}
		d.Measured.Genes, d.Adjusted = renamed.Genes, &renamed
		for k, gene := range renamed.Genes {
			if classes[gene] == expr.Unclassified {
				classes[gene] = adjusted.Classes[k]
			}
		}
		datasets[i] = d
	}
	return datasets, classes, nil
}

// inNamespace gives genes the names that they have in earlier data sets.
func inNamespace(ctx context.Context, job *Job, genes []string, earlier map[string]expr.Class) ([]string, error) {
	isNew := func(gene string) bool { _, known := earlier[gene]; return !known }
	if len(earlier) == 0 || !slices.ContainsFunc(genes, isNew) {
		return genes, nil
	}
	names, err := job.Load.Into(slices.Sorted(maps.Keys(earlier))).Names(ctx)
	if err != nil {
		return nil, err
	}
	genes, taken := slices.Clone(genes), expr.NewIndex(genes)
	for i, gene := range genes {
		name, _ := names.Find(gene)
		if _, clash := taken[name]; !clash {
			genes[i], taken[name] = name, i
		}
	}
	if !slices.ContainsFunc(genes, func(gene string) bool { return !isNew(gene) }) {
		return nil, noMatch("the data sets before it", genes, names.IDs())
	}
	return genes, nil
}

// readInteractions adds to classes the genes that only they name, which make proteins.
func (s *CNC) readInteractions(ctx context.Context, job *Job, classes map[string]expr.Class) (all [][2]string, err error) {
	measured := slices.Sorted(maps.Keys(classes))
	isMeasured := func(gene string) bool { _, ok := slices.BinarySearch(measured, gene); return ok }
	for _, path := range s.PPI {
		pairs, err := job.Load.Into(measured).GenePairs(ctx, path)
		if err != nil {
			return nil, err
		}
		var genes []string
		for _, pair := range pairs {
			genes = append(genes, pair[:]...)
		}
		if !slices.ContainsFunc(genes, isMeasured) {
			return nil, fmt.Errorf("%s: %w", path, noMatch("the expression", genes, measured))
		}
		for _, gene := range genes {
			if classes[gene] == expr.Unclassified {
				classes[gene] = expr.MRNA
			}
		}
		all = append(all, pairs...)
	}
	return all, nil
}

func correlateDatasets(ctx context.Context, job *Job, datasets []dataset, o lncpath.NetworkOptions) ([]*graph.Graph, error) {
	ctx, err := job.resumable(ctx)
	if err != nil {
		return nil, err
	}
	return checkpoint.Map(ctx, "datasets", job.sharing.Shard.Of(len(datasets)), func(missing []int, done func(int, *graph.Graph) error) error {
		task := progress.Start(ctx, "Correlating data sets", len(missing))
		defer task.Done()
		if len(datasets) > 1 {
			ctx = progress.Watch(ctx, nil)
		}
		// Each data set uses every thread. A few go at once, so that no thread waits while one is sorted or saved.
		const atOnce = 4
		return parallel.For(ctx, atOnce, func(first int) error {
			for k := first; k < len(missing); k += atOnce {
				g, err := lncpath.Coexpression(ctx, datasets[missing[k]].Dataset, len(datasets), o)
				if err == nil {
					err = done(missing[k], g)
				}
				if err != nil {
					return err
				}
				task.Add(1)
			}
			return nil
		})
	})
}

func writeDatasets(job *Job, datasets []dataset, networks []*graph.Graph) {
	table := job.Table("datasets.tsv", "dataset", "samples", "genes", "genes_kept", "pairs")
	for i, d := range datasets {
		g := networks[i]
		table.Row(d.name, len(d.Adjusted.Samples), len(d.Adjusted.Genes), g.Nodes(), g.Size())
		job.Notef("In %s, %d of %d genes pass --min-fpkm and --top-variance, and make %s.", d.name, g.Nodes(), len(d.Adjusted.Genes), words.Count(g.Size(), "co-expressed pair"))
	}
}
