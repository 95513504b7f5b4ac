package lncpath_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/lncpath"
)

func TestTheKindOfIDOverrulesTheListOnlyWhereItTellsTheClasses(t *testing.T) {
	var symbols, ensembl []string
	for i := range 1000 {
		symbols, ensembl = append(symbols, fmt.Sprint("GENE", i)), append(ensembl, fmt.Sprintf("ENSG%011d", i))
	}
	nodes := slices.Concat([]string{"UNLISTED"}, ensembl, symbols)
	for listedIDs, want := range map[int][]expr.Class{1: {expr.Unclassified, expr.LncRNA}, 500: {expr.LncRNA, expr.MRNA}} {
		classes, overruled := lncpath.ClassesByList(nodes, slices.Concat(symbols, ensembl[:listedIDs]))
		if !slices.Equal(classes[:2], want) || (overruled == lncpath.Overruled{Listed: 1, Unlisted: 1}) != (listedIDs == 1) {
			t.Errorf("with %d listed IDs: got %v and %+v, want %v", listedIDs, classes[:2], overruled, want)
		}
	}
}
