package cerna

import (
	"fmt"
	"testing"

	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/simulate"
)

func BenchmarkFilter(b *testing.B) {
	o := simulate.DefaultOptions()
	o.Samples, o.LncRNAs, o.MRNAs, o.MiRNAs, o.Candidates, o.Modules, o.Decoys = 1000, 50, 150, 674, 100, 2, 2
	study, err := simulate.New(b.Context(), o)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		filtered(b, Data{Cohort: study.Cohort, Targets: study.Targets})
	}
	report(b, len(study.Cohort.Genes.Genes), "genes/s")
}

// Every pair is correlated and shares three miRNAs, which explain none of that, or a little.
func BenchmarkPairs(b *testing.B) {
	for _, slope := range []float64{0, -0.2} {
		b.Run(fmt.Sprint("slope=", slope), func(b *testing.B) {
			data := control{"unrelated", 1000, 3, 750}.draw(1)
			genes, miRNAs := data.Cohort.Genes.Values, data.Cohort.MiRNAs.Values
			data.Pairs = nil
			for g := 1; g < genes.Rows; g++ {
				matrix.Axpy(0.8, genes.Row(0), genes.Row(g))
				for m := range miRNAs.Rows {
					matrix.Axpy(slope, miRNAs.Row(m), genes.Row(g))
				}
			}
			var n *Network
			for b.Loop() {
				n = infer(b, data, DefaultOptions(Sponge))
			}
			report(b, n.Counts.Tested, "pairs/s")
		})
	}
}

// As published, each triplet has 100 permutations.
func BenchmarkPermutations(b *testing.B) {
	for _, method := range []Method{Hermes, PPC} {
		for _, samples := range []int{362, 1000} {
			b.Run(fmt.Sprint(method, "/", samples), func(b *testing.B) {
				data, opt := control{"planted", samples, 10, 20}.draw(1), PublishedOptions(method)
				opt.MaxSharingP = 1
				for b.Loop() {
					infer(b, data, opt)
				}
				report(b, 2*10*20, "triplets/s")
			})
		}
	}
}

func report(b *testing.B, perRun int, unit string) {
	b.ReportMetric(float64(perRun*b.N)/b.Elapsed().Seconds(), unit)
}
