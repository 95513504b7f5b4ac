package expr

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

func columnOf(cells string) Column { return Column{"trait", strings.Split(cells, ",")} }

func TestAdjustGivesLeastSquaresResidualsOfADeficientDesign(t *testing.T) {
	design := NewDesign([]Column{
		columnOf("a,a,a,b,b,b,c,c"), columnOf("x,x,x,y,y,y,y,y"), // the second is nested in the first
		columnOf("31,45,52,60,38,71,49,55"), columnOf("62,90,104,120,76,142,98,110"), columnOf("1,1,1,1,1,1,1,1"),
	})
	y := []float64{2.1, 3.3, 1.8, 7.5, 6.1, 9.9, 4.2, 5}
	m := &Matrix{Genes: []string{"free", "explained"}, Values: matrix.FromRows([][]float64{y, {.1, .1, .1, .7, .7, .7, 2, 2}})}
	adjusted, err := m.Adjust(t.Context(), design)
	if err != nil || adjusted.Covariates != 3 {
		t.Fatalf("spent %d degrees of freedom, want 3: %v", adjusted.Covariates, err)
	}
	x := mat.NewDense(8, 4, []float64{1, 0, 0, 31, 1, 0, 0, 45, 1, 0, 0, 52, 0, 1, 0, 60, 0, 1, 0, 38, 0, 1, 0, 71, 0, 0, 1, 49, 0, 0, 1, 55})
	var beta, fit mat.VecDense
	if err := beta.SolveVec(x, mat.NewVecDense(8, y)); err != nil {
		t.Fatal(err)
	}
	fit.MulVec(x, &beta)
	want := floats.SubTo(make([]float64, 8), y, fit.RawVector().Data)
	floats.AddConst(stats.Mean(y), want)
	if got := adjusted.Values.Row(0); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !stats.Constant(adjusted.Values.Row(1)) {
		t.Errorf("rounding error is left of an explained gene: %v", adjusted.Values.Row(1))
	}
}

func TestNumberedBatchesAreGroups(t *testing.T) {
	for name, want := range map[string]int{"batch": 2, "Plate_ID": 2, "seq.run": 2, "age": 1, "platelets": 1} {
		if got := len(NewDesign([]Column{{name, strings.Split("1,1,2,2,3,3", ",")}})); got != want {
			t.Errorf("%s costs %d degrees of freedom, want %d", name, got, want)
		}
	}
}

func TestEventsAndNumbers(t *testing.T) {
	events, err := columnOf("1:DECEASED,0:Not Recurred,Dead,LIVING,TRUE,0,1.0,").Events()
	if got := fmt.Sprint(events); got != "[1 0 1 0 1 0 1 NaN]" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := columnOf("1,2").Events(); err == nil {
		t.Error("2 passes for an outcome")
	}
	if _, err := columnOf("12.5,,soon").Numbers(); err == nil || !strings.Contains(err.Error(), `"soon"`) {
		t.Errorf("got %v", err)
	}
}

func TestSizeFactorsFollowDepthAndNotADominantGene(t *testing.T) {
	rng, depths := random.New(1), []float64{0.5, 1, 2}
	m := &Matrix{Samples: []string{"A", "B", "C"}, Values: matrix.New(200, 3)}
	for i := range m.Values.Rows {
		m.Genes = append(m.Genes, fmt.Sprint("G", i))
		floats.ScaleTo(m.Values.Row(i), 100+1000*rng.Float64(), depths)
	}
	m.Values.Set(0, 0, 1e9)
	reference, _ := NewReference(t.Context(), m)
	if factors, err := m.SizeFactors(t.Context(), reference); err != nil || !floats.EqualApprox(factors, depths, 1e-12) {
		t.Errorf("got %v, %v", factors, err)
	}
	if factors, _ := m.PickGenes(stats.Indices(LeastReference-1)).SizeFactors(t.Context(), reference); factors != nil {
		t.Errorf("too few genes gave %v", factors)
	}
}
