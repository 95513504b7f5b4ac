package simulate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/simulate"
)

func Example() {
	study, err := simulate.New(context.Background(), simulate.DefaultOptions())
	if err != nil {
		panic(err)
	}
	first := study.Truth.Modules[0]
	fmt.Println(first.Name, len(first.LncRNAs), len(first.MRNAs), first.Pathway)
	// Output: sponge1 14 34 pathway01
}

func TestMiRNAsRepressSpongesButNotDecoys(t *testing.T) {
	study, err := simulate.New(t.Context(), simulate.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	row := func(m *expr.Matrix, name string) []float64 { return m.Values.Row(slices.Index(m.Genes, name)) }
	for k, module := range slices.Concat(study.Truth.Modules, study.Truth.Decoys) {
		lncRNA, mRNA := row(study.Cohort.Genes, module.LncRNAs[0]), row(study.Cohort.Genes, module.MRNAs[0])
		if r := corr.Pearson(lncRNA, mRNA); r < 0.5 {
			t.Errorf("%s: its genes correlate by only %.2f", module.Name, r)
		}
		r := corr.Pearson(mRNA, row(study.Cohort.MiRNAs, module.MiRNAs[0]))
		if sponge := k < len(study.Truth.Modules); sponge && r > -0.5 || !sponge && math.Abs(r) > 0.2 {
			t.Errorf("%s: a gene and a miRNA correlate by %.2f", module.Name, r)
		}
	}
}

func TestAnySizeWorksOrIsRefused(t *testing.T) {
	o := simulate.Options{Samples: 4, LncRNAs: 1, MRNAs: 1, MiRNAs: 1, ModuleSize: 10, Subtypes: 1, Pathways: 3}
	if _, err := simulate.New(t.Context(), o); err != nil {
		t.Errorf("the smallest study: %v", err)
	}
	o.Modules = 1
	if _, err := simulate.New(t.Context(), o); err == nil {
		t.Error("a module was planted in two genes")
	}
}

func TestItStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := simulate.New(ctx, simulate.DefaultOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}
