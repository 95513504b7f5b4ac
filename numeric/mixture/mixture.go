// Package mixture asks whether values come from one normal distribution or from two.
package mixture

import (
	"errors"
	"math"
	"slices"

	"github.com/spicule-bio/spicule/stats"
)

const (
	mostSteps = 500
	tolerance = 1e-6 // of the log-likelihood, per value
	// narrowest is the least standard deviation of a part, as a share of that of
	// all values. Without it a part that shrinks onto one value is infinitely likely.
	narrowest = 0.1
)

// Part is a normal distribution with its share of the values.
type Part struct{ Weight, Mean, SD float64 }

// curve is a part with the logarithm of its peak's height, which is slow to find.
type curve struct{ mean, sd, logPeak float64 }

func (p Part) curve() curve {
	return curve{p.Mean, p.SD, math.Log(p.Weight / p.SD / math.Sqrt(2*math.Pi))}
}

func (c curve) logDensity(v float64) float64 {
	z := (v - c.mean) / c.sd
	return c.logPeak - z*z/2
}

// weigh returns the log density of two parts at a value, and the second's share of it.
func weigh(first, second curve, v float64) (logDensity, share float64) {
	a, b := first.logDensity(v), second.logDensity(v)
	lesser := math.Exp(-math.Abs(a - b))
	if share = 1 / (1 + lesser); b < a {
		share *= lesser
	}
	return max(a, b) + math.Log(1+lesser), share
}

// Mixture is a fit of two parts.
type Mixture struct {
	Parts [2]Part // the heavier first
	// BICGain is how much lower the Bayesian information criterion is than for one part.
	BICGain float64
}

// Fit fits two parts by expectation maximisation (Dempster, Laird and Rubin 1977).
// It starts from cuts at several quantiles and keeps the likeliest result.
func Fit(x []float64) (Mixture, error) {
	if len(x) < 4 || stats.Constant(x) {
		return Mixture{}, errors.New("mixture: needs at least four values that vary")
	}
	x = slices.Sorted(slices.Values(x))
	whole := weighted(x, slices.Repeat([]float64{1}, len(x)), 0)
	var best Mixture
	most := math.Inf(-1)
	for _, q := range []float64{0.1, 0.3, 0.5, 0.7, 0.9} {
		if m, likelihood := climb(x, max(1, int(q*float64(len(x)))), narrowest*whole.SD); likelihood > most {
			best, most = m, likelihood
		}
	}
	for _, v := range x {
		most -= whole.curve().logDensity(v)
	}
	if best.BICGain = 2*most - 3*math.Log(float64(len(x))); best.Parts[0].Weight < best.Parts[1].Weight {
		slices.Reverse(best.Parts[:])
	}
	return best, nil
}

// climb begins with the values before cut in one part, and returns the log-likelihood too.
func climb(x []float64, cut int, leastSD float64) (m Mixture, likelihood float64) {
	first, second := make([]float64, len(x)), make([]float64, len(x))
	for i := range x {
		if i < cut {
			first[i] = 1
		} else {
			second[i] = 1
		}
	}
	likelihood = math.Inf(-1)
	for range mostSteps {
		m.Parts = [2]Part{weighted(x, first, leastSD), weighted(x, second, leastSD)}
		a, b, sum := m.Parts[0].curve(), m.Parts[1].curve(), 0.0
		for i, v := range x {
			logDensity, share := weigh(a, b, v)
			first[i], second[i], sum = 1-share, share, sum+logDensity
		}
		if !(sum > likelihood+tolerance*float64(len(x))) {
			return m, sum
		}
		likelihood = sum
	}
	return m, likelihood
}

func weighted(x, weights []float64, leastSD float64) Part {
	var total, mean, squares float64
	for i, w := range weights {
		total, mean = total+w, mean+w*x[i]
	}
	mean /= total
	for i, w := range weights {
		squares += w * (x[i] - mean) * (x[i] - mean)
	}
	return Part{total / float64(len(x)), mean, max(math.Sqrt(squares/total), leastSD)}
}

// Second returns the probability that a value comes from the second part.
func (m Mixture) Second(v float64) float64 {
	_, share := weigh(m.Parts[0].curve(), m.Parts[1].curve(), v)
	return share
}

// Dip returns how far the density falls between two peaks, as a share of the lower
// one. It is 0 if there is one peak, as when two parts merely describe a long tail.
func (m Mixture) Dip() (dip float64) {
	const points = 200
	var densities [points + 1]float64
	a, b := m.Parts[0].curve(), m.Parts[1].curve()
	for k := range densities {
		densities[k], _ = weigh(a, b, a.mean+(b.mean-a.mean)*float64(k)/points)
	}
	for k, d := range densities {
		dip = max(dip, -math.Expm1(d-min(slices.Max(densities[:k+1]), slices.Max(densities[k:]))))
	}
	return dip
}
