package svm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/svm"
)

func ExampleTrain() {
	x := matrix.FromRows([][]float64{{0}, {1}, {3}, {4}, {2.5}})
	labels := []svm.Label{svm.Negative, svm.Negative, svm.Positive, svm.Positive, svm.LeftOut}
	m, _ := svm.Train(context.Background(), matrix.MulT(x, x), labels, svm.DefaultOptions())
	fmt.Println(m.Coef, m.Bias, m.Decisions[4])
	// Output: [0 -0.5 0.5 0 0] -2 0.5
}

// overlapping returns the linear kernel of two overlapping clouds, with every seventh item left out.
func overlapping(n, features int) (matrix.Dense, []svm.Label) {
	x := matrix.Wrap(n, features, random.Normal(random.New(1), make([]float64, n*features)))
	labels := make([]svm.Label, n)
	for i := range labels {
		y := svm.Negative
		if i%3 == 0 {
			y = svm.Positive
		}
		if x.Row(i)[0] += float64(y); i%7 != 0 {
			labels[i] = y
		}
	}
	copy(x.Row(2), x.Row(3)) // twins of opposite classes have no curvature between them
	return matrix.MulT(x, x), labels
}

func TestSolutionClosesTheDualityGap(t *testing.T) {
	kernel, labels := overlapping(90, 5)
	var start []float64
	for _, cost := range []float64{1e-4, 0.1, 1, 10} {
		m, err := svm.Train(t.Context(), kernel, labels, svm.Options{Cost: cost, Tolerance: 1e-9, Start: start})
		if err != nil || !m.Converged {
			t.Fatalf("cost %g: no convergence: %v", cost, err)
		}
		var sum, gap float64
		for i, label := range labels {
			y, decision := float64(label), m.Bias+matrix.Dot(m.Coef, kernel.Row(i))
			if alpha := y * m.Coef[i]; alpha < 0 || alpha > cost || y == 0 && m.Coef[i] != 0 || math.Abs(decision-m.Decisions[i]) > 1e-9 {
				t.Fatalf("cost %g: item %d has coefficient %g and decision %g, not %g", cost, i, m.Coef[i], m.Decisions[i], decision)
			}
			sum += m.Coef[i]
			gap += m.Coef[i]*(decision-m.Bias) + y*y*cost*max(0, 1-y*decision) - y*m.Coef[i]
		}
		sharedtest.Near(t, "sum of coefficients, duality gap", []float64{sum, gap / cost}, []float64{0, 0}, 1e-7)
		start = m.Coef
	}
}

func TestTrainRefusesWhatItCannotSolve(t *testing.T) {
	kernel, labels := overlapping(9, 2)
	if _, err := svm.Train(t.Context(), kernel, make([]svm.Label, 9), svm.DefaultOptions()); !errors.Is(err, svm.ErrOneClass) {
		t.Errorf("no labels: got %v", err)
	}
	for _, o := range []svm.Options{{Tolerance: 1}, {Cost: 1}, {Cost: 1, Tolerance: 1, Start: []float64{0, 2, 0, 0, 0, 0, 0, 0, 0}}} {
		if _, err := svm.Train(t.Context(), kernel, labels, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestSigmoidMatchesLogisticRegression(t *testing.T) {
	// R: glm(target ~ d, quasibinomial) on Platt's targets.
	s := svm.FitSigmoid([]float64{-2, -1.5, -0.3, 0.4, -0.1, 0.8, 1.7, 99}, []svm.Label{-1, -1, -1, -1, 1, 1, 1, 0})
	sharedtest.Near(t, "sigmoid", []float64{s.Intercept, s.Slope}, []float64{-0.1976577, 0.8660212}, 1e-5)
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	kernel, labels := overlapping(700, 3)
	s, err := svm.Calibrate(t.Context(), kernel, labels, svm.DefaultOptions(), random.New(1))
	if err != nil {
		t.Fatal(err)
	}
	m, _ := svm.Train(t.Context(), kernel, labels, svm.DefaultOptions())
	var said, squares, seen float64
	for i := 0; i < 700; i += 7 {
		p, positive := s.Probability(m.Decisions[i]), float64(1-min(i%3, 1))
		said, seen, squares = said+p, seen+positive, squares+(p-positive)*(p-positive)
	}
	// The best possible Brier score is 0.10, and that of the class shares 0.22.
	if !(math.Abs(said-seen) < 8 && squares/100 < 0.15) {
		t.Errorf("expected %.1f positives and saw %g, with Brier score %.3f", said, seen, squares/100)
	}
}

func BenchmarkTrain(b *testing.B) {
	for _, n := range []int{300, 1000} {
		kernel, labels := overlapping(n, 50)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				_, _ = svm.Train(b.Context(), kernel, labels, svm.Options{Cost: 0.1, Tolerance: 1e-3})
			}
		})
	}
}
