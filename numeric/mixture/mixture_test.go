package mixture_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/numeric/mixture"
)

func TestFitRecoversOverlappingParts(t *testing.T) {
	x := random.Normal(random.New(1), make([]float64, 4000))
	for i := range 1000 {
		x[i] = 3 + x[i]/2
	}
	m, err := mixture.Fit(x)
	if err != nil || !(m.BICGain > 100 && m.Dip() > 0.5) {
		t.Fatal(m, m.Dip(), err)
	}
	for k, want := range []mixture.Part{{Weight: 0.75, Mean: 0, SD: 1}, {Weight: 0.25, Mean: 3, SD: 0.5}} {
		if got := m.Parts[k]; !(max(math.Abs(got.Weight-want.Weight), math.Abs(got.Mean-want.Mean), math.Abs(got.SD-want.SD)) < 0.05) {
			t.Errorf("part %d is %v, want %v", k, got, want)
		}
	}
}

func TestOneNormalNeedsNoSecondPart(t *testing.T) {
	if m, err := mixture.Fit(random.Normal(random.New(1), make([]float64, 500))); err != nil || !(m.BICGain < 0) {
		t.Error(m, err)
	}
	if _, err := mixture.Fit(make([]float64, 10)); err == nil {
		t.Error("constant values were fitted")
	}
}

// Equal parts have two peaks just when their means are over two standard deviations apart.
func TestDipBeginsAtTwoStandardDeviations(t *testing.T) {
	for _, apart := range []float64{0, 1.9, 2.1, 50} {
		if dip := (mixture.Mixture{Parts: [2]mixture.Part{{Weight: 0.5, Mean: 0, SD: 1}, {Weight: 0.5, Mean: apart, SD: 1}}}).Dip(); (dip > 0) != (apart > 2) {
			t.Errorf("%g apart: dip %g", apart, dip)
		}
	}
}

func ExampleFit() {
	m, err := mixture.Fit([]float64{1, 2, 2, 2, 2, 3, 9, 11})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.2f\n", m.Parts)
	// Output: [{0.75 2.00 0.58} {0.25 10.00 1.00}]
}
