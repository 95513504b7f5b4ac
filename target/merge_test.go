package target_test

import (
	"context"
	"fmt"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/target"
)

func ExampleMerge() {
	merged, _ := target.Merge(context.Background(), []target.Table{
		{{"miR-21", "PTEN"}, {"miR-21", "MEG3"}, {"let-7", "MYC"}, {"let-7", "MYC"}},
		{{"miR-21", "MEG3"}, {"let-7", "H19"}, {"miR-21", "PTEN"}},
	})
	for i, pair := range merged.Table() {
		fmt.Println(pair, merged.Sources[merged.Votes[i].Sources])
	}
	fmt.Println(merged.Genes)
	for _, o := range merged.Overlaps([]expr.Class{expr.LncRNA, expr.LncRNA, expr.MRNA, expr.MRNA}) {
		fmt.Println(o.Sources, o.Pairs, o.ByClass[expr.LncRNA])
	}
	// Output:
	// {let-7 H19} [1]
	// {let-7 MYC} [0]
	// {miR-21 MEG3} [0 1]
	// {miR-21 PTEN} [0 1]
	// [H19 MEG3 MYC PTEN]
	// [0 1] 2 1
	// [0] 1 0
	// [1] 1 1
}
