package dcor

import (
	"math"
	"slices"
	"testing"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

func noise(name string, rows, cols int) matrix.Dense {
	return matrix.Wrap(rows, cols, random.Normal(random.New(1, name), make([]float64, rows*cols)))
}

func TestInfluenceIsWhatLeavingASampleOutChanges(t *testing.T) {
	x, z := noise("x", 3, 150), noise("z", 3, 150)
	matrix.Axpy(1, x.Data, z.Data)
	for _, exponent := range []Exponent{Plain, Squared} {
		all, changes := New(x, exponent).Cor(New(z, exponent)), make([]float64, x.Cols)
		for i := range changes {
			rest := slices.Delete(stats.Indices(x.Cols), i, i+1)
			changes[i] = all - New(x.PickCols(rest), exponent).Cor(New(z.PickCols(rest), exponent))
		}
		influence := New(x, exponent).Influence(New(z, exponent))
		if slope := matrix.Dot(influence, changes) / matrix.Dot(influence, influence); !(math.Abs(slope-1) < 0.1 && corr.Pearson(influence, changes) > 0.95) {
			t.Errorf("exponent %d: slope %.2f, correlation %.2f", exponent, slope, corr.Pearson(influence, changes))
		}
	}
}

func TestRVOfSingleFeaturesIsTheirSquaredCorrelation(t *testing.T) {
	x, z := noise("x", 1, 1000), noise("z", 1, 1000)
	matrix.Axpy(-1, x.Data, z.Data)
	if r, got := corr.Pearson(x.Data, z.Data), New(x, Squared).Cor(New(z, Squared)); !(math.Abs(got-r*r) < 0.003) {
		t.Errorf("got %.4f, want %.4f", got, r*r)
	}
}

func TestOnlyDistanceCorrelationSeesAParabola(t *testing.T) {
	x, z := noise("x", 1, 1000), matrix.New(1, 1000)
	for i, v := range x.Data {
		z.Data[i] = v * v
	}
	if plain, rv := New(x, Plain).Cor(New(z, Plain)), New(x, Squared).Cor(New(z, Squared)); !(plain > 0.5 && rv < 0.03) {
		t.Errorf("distance correlation %.3f, RV %.3f", plain, rv)
	}
}

func TestWideNoiseIsUnrelated(t *testing.T) {
	if got := New(noise("x", 500, 40), Squared).Cor(New(noise("z", 500, 40), Squared)); !(got < 0.12) {
		t.Errorf("got %.3f", got)
	}
}

func TestShuffledIsCorOfShuffledData(t *testing.T) {
	x, order := noise("x", 4, 30), random.New(1).Perm(30)
	z := x.PickCols(order)
	matrix.Axpy(1, noise("z", 4, 30).Data, z.Data)
	got, want := New(x, Plain).Shuffled(order, New(z, Plain))[0], New(x.PickCols(order), Plain).Cor(New(z, Plain))
	if !(math.Abs(got-want) < 1e-12 && want > 0.3) {
		t.Errorf("got %v, want %v", got, want)
	}
}
