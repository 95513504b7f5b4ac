package lncpath_test

import (
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/lncpath"
	"github.com/spicule-bio/spicule/simulate"
	"github.com/spicule-bio/spicule/stats"
)

func Example() {
	study, err := simulate.New(context.Background(), simulate.DefaultOptions())
	if err != nil {
		panic(err)
	}
	rows, _ := expr.NewIndex(study.Cohort.Genes.Genes).Find(study.Network.Names)
	options := lncpath.DefaultOptions()
	options.Permutations = 5000
	analysis, err := lncpath.New(study.Network, stats.Pick(study.Cohort.Classes, rows), study.Pathways, options)
	if err != nil {
		panic(err)
	}
	module := study.Truth.Modules[0]
	results, err := analysis.Test(context.Background(), lncpath.Query{LncRNAs: module.LncRNAs})
	if err != nil {
		panic(err)
	}
	for _, e := range results[0].Significant() {
		fmt.Println("found", e.Pathway, "and planted", module.Pathway)
	}
	// Output: found pathway01 and planted pathway01
}
