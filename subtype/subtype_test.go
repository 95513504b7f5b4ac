package subtype_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
	"github.com/spicule-bio/spicule/subtype"
)

func ExampleClassify() {
	centroids := &subtype.Centroids{
		Genes: [][]string{{"ESR1"}, {"FOXA1"}, {"KRT5"}, {"MKI67"}}, Subtypes: []string{"Basal", "Luminal"},
		Values: matrix.FromRows([][]float64{{-2, 2}, {-1, 1}, {2, -2}, {1, -1}}),
	}
	cohort := &expr.Matrix{
		Genes: []string{"ESR1", "FOXA1", "KRT5", "MKI67"}, Samples: []string{"a", "b", "c"},
		Values: matrix.FromRows([][]float64{{12, 6, 11}, {10, 4, 8}, {2, 9, 3}, {5, 8, 6}}),
	}
	calls, _ := subtype.Classify(context.Background(), cohort, []int{0, 1, 2, 3}, centroids, subtype.Options{Standardise: subtype.Scale})
	fmt.Println(calls[0].Subtype, calls[1].Subtype, calls[2].Subtype)
	// Output: Luminal Basal Luminal
}

func parse(t *testing.T, text string) (*subtype.Centroids, error) {
	table, err := tsv.Read(strings.NewReader(strings.NewReplacer(" ", "\t", ";", "\n").Replace(text)))
	if err != nil {
		t.Fatal(err)
	}
	return subtype.NewCentroids(table)
}

func TestCallsMatchGenefu(t *testing.T) {
	centroids, err := subtype.NewCentroids(sharedtest.Table(t, "data/pam50/centroids.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, cohort := range []string{"nki", "vdx"} {
		m, probes := sharedtest.Matrix(t, "data/pam50/"+cohort+"_expr.tsv.gz"), sharedtest.Table(t, "data/pam50/"+cohort+"_probes.tsv")
		rows := centroids.Match(m, func(id string) []int {
			rows, _ := expr.NewIndex(m.Genes).Find(probes.Where("entrez", id).Texts("probe"))
			return rows
		})
		chosen := sharedtest.Table(t, "reference/lmsm/pam50_probes.tsv").Where("dataset", cohort)
		for g, row := range rows {
			if want := chosen.Where("gene", centroids.Genes[g][0]).Texts("probe"); (row >= 0) != (len(want) == 1) || row >= 0 && m.Genes[row] != want[0] {
				t.Errorf("%s: %s has row %d, want probe %v", cohort, centroids.Genes[g][0], row, want)
			}
		}
		for _, scaling := range []subtype.Scaling{subtype.Robust, subtype.Scale, subtype.None} {
			calls, err := subtype.Classify(t.Context(), m, rows, centroids, subtype.Options{Standardise: scaling})
			if err != nil {
				t.Fatal(err)
			}
			reference := sharedtest.Table(t, "reference/lmsm/pam50_calls.tsv").Where("dataset", cohort).Where("std", string(scaling)).Rows
			if len(reference) != len(calls) {
				t.Fatalf("%s, %s: %d calls, and the reference has %d", cohort, scaling, len(calls), len(reference))
			}
			for i, want := range reference {
				sharedtest.Near(t, want[2]+" "+want[1], calls[i].Correlations, tsv.Numbers(want[4:]), 1e-11)
				if calls[i].Subtype != want[3] {
					t.Errorf("%s, %s: got %s, want %s", want[2], scaling, calls[i].Subtype, want[3])
				}
			}
		}
	}
}

func TestGenesMatchByAnyIDAndTakeTheirMostVariableRow(t *testing.T) {
	c, err := parse(t, "gene entrez A B;CDCA1 1 1 2;X 2 2 1;Y 3 3 0;Z 4 0 3")
	if err != nil {
		t.Fatal(err)
	}
	m := &expr.Matrix{Values: matrix.FromRows([][]float64{{1, 2}, {1, 2}, {1, 9}, {1, 3}})}
	rowsOf := map[string][]int{"NUF2": {0}, "2": {1, 2, 3}, "Y": {0}}
	if got := c.Match(m, func(id string) []int { return rowsOf[id] }); !slices.Equal(got, []int{0, 2, -1, -1}) || !slices.Equal(c.Subtypes, []string{"A", "B"}) {
		t.Errorf("got rows %v and subtypes %v", got, c.Subtypes)
	}
}

func TestFaultyCentroidsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"gene A B;W 1 2;X 2 n/a;Y 3 0;Z 0 3": `gene "X" has "n/a" for subtype "B"`,
		"gene A;W 1;X 2;Y 3;Z 0":             "at least two subtypes",
		"gene A B":                           "at least 4 rows",
		"gene A A;W 1 2;X 2 1;Y 3 0;Z 0 3":   "same name",
		"gene A B;W 1 2;W 2 1;Y 3 0;Z 0 3":   `"W" is empty or repeated`,
	} {
		if _, err := parse(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestASampleWithTooLittleToGoOnGetsAReason(t *testing.T) {
	c, _ := parse(t, "gene A B;W 1 2;X 2 1;Y 3 0;Z 0 3")
	m := &expr.Matrix{Samples: []string{"a", "gap", "flat"}, Values: matrix.FromRows([][]float64{{1, 1, 5}, {2, math.NaN(), 5}, {3, 3, 5}, {0, 0, 5}})}
	calls, err := subtype.Classify(t.Context(), m, []int{0, 1, 2, 3}, c, subtype.Options{Standardise: subtype.None})
	if err != nil || calls[0].Subtype != "A" || math.Abs(calls[0].Margin-2) > 1e-12 {
		t.Fatalf("got %+v, %v", calls, err)
	}
	for _, call := range calls[1:] {
		if call.Subtype != "" || call.Note == "" || !math.IsNaN(call.Best) {
			t.Errorf("got %+v", call)
		}
	}
}

// Each centroid is the sample with two neighbours swapped, so all are equally near.
func TestATieGoesToTheFirstCentroid(t *testing.T) {
	for genes := 10; genes < 60; genes++ {
		m := &expr.Matrix{Samples: []string{"a"}, Values: matrix.New(genes, 1)}
		c := &subtype.Centroids{Genes: make([][]string, genes), Values: matrix.New(genes, genes-1)}
		for g := range genes {
			m.Values.Set(g, 0, float64(g))
			copy(c.Values.Row(g), slices.Repeat([]float64{float64(g)}, genes-1))
		}
		for s := range genes - 1 {
			c.Subtypes = append(c.Subtypes, fmt.Sprint(s))
			c.Values.Set(s, s, float64(s)+1.5)
		}
		calls, err := subtype.Classify(t.Context(), m, stats.Indices(genes), c, subtype.Options{Standardise: subtype.None})
		if err != nil || calls[0].Subtype != "0" || calls[0].Margin != 0 {
			t.Fatalf("%d genes: got %+v, %v", genes, calls, err)
		}
	}
}
