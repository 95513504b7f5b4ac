package cerna_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spicule-bio/spicule/cerna"
	"github.com/spicule-bio/spicule/graph"
	"github.com/spicule-bio/spicule/simulate"
)

func Example() {
	size := simulate.DefaultOptions()
	size.LncRNAs, size.MRNAs, size.Modules, size.Decoys, size.ModuleSize = 20, 40, 1, 1, 10
	study, err := simulate.New(context.Background(), size)
	if err != nil {
		log.Fatal(err)
	}

	ctx, data := context.Background(), cerna.Data{Cohort: study.Cohort, Targets: study.Targets}
	if data.Selection, err = cerna.Filter(ctx, data, cerna.DefaultFilterOptions()); err != nil {
		log.Fatal(err)
	}
	network, err := cerna.Infer(ctx, data, cerna.DefaultOptions(cerna.Sponge))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(network.Edges), "edges among", len(study.Truth.Modules[0].Genes()), "planted genes")
	fmt.Println(network.MiRNAs(network.Edges[0]))
	// Output:
	// 66 edges among 12 planted genes
	// [sim-miR-001 sim-miR-002 sim-miR-003 sim-miR-004]
}

func ExampleBallot() {
	var ballot cerna.Ballot
	ballot.Add([]string{"H19", "QKI", "RB1"}, []graph.Edge{{A: 0, B: 1}, {A: 0, B: 2}, {A: 2, B: 0}}, []string{"let-7b", "", ""})
	ballot.Add([]string{"QKI", "H19"}, []graph.Edge{{A: 0, B: 1}}, []string{"miR-22,let-7b"})
	consensus, _ := ballot.Count(context.Background(), 2)
	fmt.Println(consensus.Len(), consensus.Edge(0))
	fmt.Println(consensus.Overlaps)
	// Output:
	// 1 {H19 QKI [0 1] [let-7b miR-22]}
	// [{[0] 1} {[0 1] 1}]
}
