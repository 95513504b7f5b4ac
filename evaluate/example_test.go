package evaluate_test

import (
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/evaluate"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/simulate"
)

func ExampleSpecific() {
	study, _ := simulate.New(context.Background(), simulate.DefaultOptions())
	planted, decoy := study.Truth.Modules[1], study.Truth.Decoys[0]
	modules := []geneset.Set{{Name: planted.Name, Genes: planted.Genes()}, {Name: decoy.Name, Genes: decoy.Genes()}}
	subtypes, _ := study.Cohort.Samples.Column("subtype")

	result, _ := evaluate.Specific(context.Background(), study.Cohort.Genes, modules, subtypes.Groups(), evaluate.DefaultOptions())
	for _, marker := range result.Markers {
		if marker.Significant {
			fmt.Println(marker.Module, "is", marker.Direction, "in", marker.Subtype)
		}
	}
	// Output: sponge2 is up in subtype2
}
