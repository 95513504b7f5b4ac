package enet_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/sharedtest"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/enet"
	"github.com/spicule-bio/spicule/stats"
)

// problem is a response on all rows of x, with samples dealt into ten folds in turn.
type problem struct {
	x matrix.Dense
	y []float64
}

// sparse returns correlated predictors, of which the first two have slopes -1 and 0.5.
func sparse(samples, predictors int) problem {
	rng := random.New(1)
	p := problem{matrix.New(predictors, samples), random.Normal(rng, make([]float64, samples))}
	common := random.Normal(rng, make([]float64, samples))
	for j := range predictors {
		matrix.Axpy(0.5, common, random.Normal(rng, p.x.Row(j)))
	}
	matrix.Axpy(-1, p.x.Row(0), p.y)
	matrix.Axpy(0.5, p.x.Row(1), p.y)
	return p
}

// fitter returns a function that fits the problem.
func (p problem) fitter(opt enet.Options) func() enet.Fit {
	folds, all := make([]int, len(p.y)), make([]int32, p.x.Rows)
	for i := range folds {
		folds[i] = i % 10
	}
	for j := range all {
		all[j] = int32(j)
	}
	design, err := enet.NewDesign(context.Background(), p.x, folds)
	if err != nil {
		panic(err)
	}
	fit, err := enet.NewFitter(opt)
	if err != nil {
		panic(err)
	}
	return func() enet.Fit { return fit(design, p.y, all) }
}

func Example() {
	fit := sparse(2000, 10).fitter(enet.DefaultOptions())()
	_, slopes := fit.Coefficients(fit.Best())
	fmt.Printf("%.1f\n", slopes[:2])
	// Output: [-1.0 0.5]
}

func TestModelsMeetTheOptimalityConditions(t *testing.T) {
	p, alphas := sparse(60, 13), []float64{0, 0.3, 1}
	fit := p.fitter(enet.Options{Alphas: alphas, Tolerance: 1e-18})()
	n := float64(len(p.y))
	sd := func(x []float64) float64 { _, s := stats.MeanSD(x); return s * math.Sqrt((n-1)/n) }
	for a, alpha := range alphas {
		for s := 1; s < len(fit.Paths[a]); s++ {
			intercept, slopes := fit.Coefficients(a, s)
			residual := slices.Clone(p.y)
			for i := range residual {
				residual[i] -= intercept + matrix.Dot(slopes, p.x.Col(i))
			}
			for j, b := range slopes {
				lambda, scale := fit.Paths[a][s].Lambda, sd(p.x.Row(j))
				pull := matrix.Dot(p.x.Row(j), residual)/(n*scale) - lambda*(1-alpha)*b*scale/sd(p.y)
				if b == 0 && math.Abs(pull) > lambda*alpha+1e-7 || b != 0 && math.Abs(pull-math.Copysign(lambda*alpha, b)) > 1e-7 {
					t.Fatalf("alpha %v, step %d: slope %v has gradient %v at lambda %v", alpha, s, b, pull, lambda)
				}
			}
		}
	}
}

func TestErrorsAreThoseOfTheModelsWithoutEachFold(t *testing.T) {
	p := sparse(60, 5)
	fit := p.fitter(enet.Options{Alphas: []float64{0.5}, Tolerance: 1e-14})()
	for s, step := range fit.Paths[0] {
		errors := make([]float64, 10)
		for fold := range errors {
			var held, others []float64
			for i, y := range p.y {
				if residual := y - matrix.Dot(fit.SlopesWithout(fold, 0, s), p.x.Col(i)); i%10 == fold {
					held = append(held, residual)
				} else {
					others = append(others, residual)
				}
			}
			for _, residual := range held {
				errors[fold] += math.Pow(residual-stats.Mean(others), 2) / float64(len(held))
			}
		}
		mean, sd := stats.MeanSD(errors)
		sharedtest.Near(t, fmt.Sprint("step ", s), []float64{step.Error, step.StdErr}, []float64{mean, sd / math.Sqrt(10)}, 1e-9)
	}
}

func TestStoppingEarlyLeavesTheBestModel(t *testing.T) {
	p, opt := sparse(60, 50), enet.DefaultOptions()
	opt.Tolerance = 1e-14
	early := p.fitter(opt)()
	opt.StopEarly = false
	whole := p.fitter(opt)()
	_, got := early.Coefficients(early.Best())
	_, want := whole.Coefficients(whole.Best())
	sharedtest.Near(t, "slopes", got, want, 1e-5)
	if lasso := len(opt.Alphas) - 1; len(early.Paths[lasso]) >= len(whole.Paths[lasso]) {
		t.Errorf("the lasso took %d of its %d steps", len(early.Paths[lasso]), len(whole.Paths[lasso]))
	}
}

func TestVariablesThatAreConstantInAFoldDoNoHarm(t *testing.T) {
	p := sparse(200, 4)
	clear(p.x.Row(2))
	clear(p.x.Row(3)[1:])
	fit := p.fitter(enet.DefaultOptions())()
	_, slopes := fit.Coefficients(fit.Best())
	sharedtest.Near(t, "slopes", slopes[:3], []float64{-1, 0.5, 0}, 0.2)

	for _, zerosFrom := range []int{1, 0} {
		clear(p.y[zerosFrom:])
		for _, step := range slices.Concat(p.fitter(enet.DefaultOptions())().Paths...) {
			if math.IsNaN(step.Error + step.StdErr + step.Lambda) {
				t.Fatalf("a response with %d values above 0 gave %v", zerosFrom, step)
			}
		}
	}
}

func TestMatchesGlmnet(t *testing.T) {
	const reference = "reference/cerna/glmnet_"
	predictors := sharedtest.Table(t, reference+"predictors.tsv")
	alphas := []float64{0, 0.1, 0.5, 1}
	for _, gene := range slices.Compact(predictors.Texts("gene")) {
		own, prefix := predictors.Where("gene", gene), "data/lihc-small/"
		if own.Texts("data")[0] != "lihc" {
			prefix = "data/brca-subtypes/train_"
		}
		genes, miRNAs := sharedtest.Matrix(t, prefix+"genes.tsv.gz"), sharedtest.Matrix(t, prefix+"mirna.tsv.gz")
		rows, _ := expr.NewIndex(miRNAs.Genes).Find(own.Texts("mirna"))
		p := problem{miRNAs.Values.PickRows(rows), genes.Values.Row(slices.Index(genes.Genes, gene))}
		exact, quick := p.fitter(enet.Options{Alphas: alphas, Tolerance: 1e-14})(), p.fitter(enet.Options{Alphas: alphas, Tolerance: 1e-7})()
		for a, alpha := range alphas {
			t.Run(fmt.Sprint(gene, "/", alpha), func(t *testing.T) {
				table := func(name string) *tsv.Table {
					return sharedtest.Table(t, reference+name).Where("gene", gene).Where("alpha", fmt.Sprint(alpha)).Where("thresh", "1e-14")
				}
				checkPath(t, exact.Paths[a], table("path.tsv"))
				_, best := enet.Fit{Paths: exact.Paths[a : a+1]}.Best()
				sharedtest.Near(t, "best step", []float64{float64(best + 1)}, table("cv.tsv").Numbers("step_min"), 0)
				sharedtest.Near(t, "least error at the default tolerance", []float64{quick.Paths[a][best].Error}, table("cv.tsv").Numbers("cvm_min"), 0.005)

				coefficients, terms := table("coef.tsv"), expr.NewIndex(append(own.Texts("mirna"), "(Intercept)"))
				for _, step := range slices.Compact(coefficients.Texts("step")) {
					model, want := coefficients.Where("step", step), make([]float64, len(terms))
					for i, term := range model.Texts("term") {
						want[terms[term]] = model.Numbers("coefficient")[i]
					}
					s, _ := strconv.Atoi(step)
					intercept, slopes := exact.Coefficients(a, s-1)
					sharedtest.Near(t, "slopes at step "+step, slopes, want[:len(slopes)], 1e-5)
					sharedtest.Near(t, "intercept at step "+step, []float64{intercept}, want[len(slopes):], 1e-4)
				}
			})
		}
	}
}

func checkPath(t *testing.T, path []enet.Step, want *tsv.Table) {
	got := map[string][]float64{}
	for _, step := range path {
		for column, v := range map[string]float64{"lambda": step.Lambda, "dev_ratio": step.R2, "cvm": step.Error, "cvsd": step.StdErr} {
			got[column] = append(got[column], v)
		}
	}
	for column, values := range got {
		sharedtest.Near(t, column, values, want.Numbers(column), 1e-5)
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range [][2]int{{1000, 100}, {364, 33}, {96, 47}, {72, 120}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			fit := sparse(size[0], size[1]).fitter(enet.DefaultOptions())
			for b.Loop() {
				fit()
			}
		})
	}
}
