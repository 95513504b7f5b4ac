package coexpr_test

import (
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/coexpr"
	"github.com/spicule-bio/spicule/simulate"
)

func ExampleWGCNA() {
	study, err := simulate.New(context.Background(), simulate.DefaultOptions())
	if err != nil {
		panic(err)
	}
	found, err := coexpr.WGCNA(context.Background(), study.Cohort.Genes, coexpr.DefaultWGCNAOptions())
	if err != nil {
		panic(err)
	}
	// Decoys are co-expressed too: it takes package lmsm to tell them from sponges.
	score := study.Truth.Score(simulate.Calls{Modules: found.Modules}).Modules
	fmt.Printf("%d of %d sponge modules and %d decoys\n", score.Found, score.Planted, score.Decoys)
	// Output: 5 of 5 sponge modules and 5 decoys
}
