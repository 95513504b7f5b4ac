// This program uses Spicule from another module. It runs the three methods on a
// study held in memory, and compares what they find with what was planted.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/effects"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/lmsm"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/target"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	// For data of your own, fill an expr.Cohort with log-scale values from
	// matrix.FromRows, with the samples in one order throughout.
	study, err := simulate.New(ctx, simulate.DefaultOptions())
	if err != nil {
		return err
	}

	sponges, err := spongeModules(ctx, study.Cohort, study.Targets)
	if err != nil {
		return err
	}
	var calls simulate.Calls
	var queries []lncpath.Query
	for _, m := range sponges {
		calls.Modules = append(calls.Modules, geneset.Set{Name: m.Name, Genes: slices.Concat(m.LncRNAs, m.MRNAs)})
		queries = append(queries, lncpath.Query{Name: m.Name, LncRNAs: m.LncRNAs})
	}
	calls.Pathways, err = pathways(ctx, study.Cohort, study.Network, study.Pathways, queries)
	if err != nil {
		return err
	}
	score := study.Truth.Score(calls)
	fmt.Fprintf(out, "LMSM: %d of %d sponge modules, %d decoys\n", score.Modules.Found, score.Modules.Planted, score.Modules.Decoys)
	fmt.Fprintf(out, "LncRNAs2Pathways: %d of %d pathways, %d decoys\n", score.Pathways.Found, score.Pathways.Planted, score.Pathways.Decoys)

	hubs, err := hubModules(ctx, study.Cohort, study.Targets)
	if err != nil {
		return err
	}
	model, err := subtypeModel(ctx, study.Cohort, hubs)
	if err != nil {
		return err
	}
	accuracy := func(f effects.Features) float64 { return model.Find(effects.CrossValidation, f).Confusion.Accuracy() }
	fmt.Fprintf(out, "spongEffects: %d hub modules, accuracy %.2f against %.2f by guessing\n", len(hubs), accuracy(effects.Modules), accuracy(effects.Majority))
	return nil
}

// spongeModules is LMSM: co-expression modules, tested for sponging.
func spongeModules(ctx context.Context, cohort *expr.Cohort, targets target.Table) ([]lmsm.Module, error) {
	candidates, err := coexpr.WGCNA(ctx, cohort.Genes, coexpr.DefaultWGCNAOptions())
	if err != nil {
		return nil, err
	}
	tested, err := lmsm.Find(ctx, cohort, targets, candidates.Modules, lmsm.DefaultOptions())
	if err != nil {
		return nil, err
	}
	return tested.Sponges(), nil
}

// pathways is LncRNAs2Pathways. It returns the significant pathways of each query.
func pathways(ctx context.Context, cohort *expr.Cohort, network *graph.Graph, sets []geneset.Set, queries []lncpath.Query) (map[string][]string, error) {
	analysis, err := lncpath.New(network, cohort.ClassesOf(network.Names), sets, lncpath.DefaultOptions())
	if err != nil {
		return nil, err
	}
	results, err := analysis.Test(ctx, queries...)
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	for _, r := range results {
		for _, e := range r.Significant() {
			found[r.Query.Name] = append(found[r.Query.Name], e.Pathway)
		}
	}
	return found, nil
}

// hubModules is the first half of spongEffects: a SPONGE network, and the modules around its central lncRNAs.
func hubModules(ctx context.Context, cohort *expr.Cohort, targets target.Table) ([]geneset.Set, error) {
	data := cerna.Data{Cohort: cohort, Targets: targets}
	selection, err := cerna.Filter(ctx, data, cerna.DefaultFilterOptions())
	if err != nil {
		return nil, err
	}
	data.Selection = selection
	inferred, err := cerna.Infer(ctx, data, cerna.DefaultOptions(cerna.Sponge))
	if err != nil {
		return nil, err
	}
	network := inferred.Graph()
	classes := cohort.ClassesOf(network.Names)
	isLncRNA := func(node int) bool { return classes[node] == expr.LncRNA }
	modules, _, err := effects.Hubs(network, effects.WeightedDegree(network, 1), isLncRNA, effects.DefaultHubOptions())
	return modules, err
}

// subtypeModel is the second half: a forest that tells subtypes by the modules' scores.
func subtypeModel(ctx context.Context, cohort *expr.Cohort, modules []geneset.Set) (*effects.Classification, error) {
	subtypes, err := cohort.Samples.Column("subtype")
	if err != nil {
		return nil, err
	}
	options := effects.DefaultClassifyOptions()
	options.Folds, options.Repeats, options.Trees = 5, 1, 100
	return effects.Classify(ctx, &effects.Labelled{Genes: cohort.Genes, Classes: subtypes.Groups()}, nil, modules, options)
}
