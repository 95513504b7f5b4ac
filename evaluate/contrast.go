package evaluate

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/spicule-bio/spicule/dist"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/stats"
)

// Contrast compares a module's scores in two subtypes.
//
// GSVA scores have two modes. The paper names Welch's test, which takes a few samples in the
// same mode for a subtype that hardly varies. Its code pools the variance over all subtypes,
// which fails where they vary unequally. So P is from a t-test on the normal quantiles of the
// scores' ranks, which have one mode. As published, it is the pooled test's, adjusted within the module.
type Contrast struct {
	Module, A, B string
	Difference   float64 // A's mean less B's
	P            float64
}

func contrast(module string, scores []float64, classes expr.Groups, o Options) (contrasts []Contrast) {
	groups, normal := byClass(scores, classes), byClass(normalScores(scores), classes)
	var p []float64
	for a, x := range groups {
		for b, y := range groups[:a] {
			c := Contrast{Module: module, A: classes.Names[a], B: classes.Names[b], Difference: stats.Mean(x) - stats.Mean(y), P: 1}
			if o.AsPublished {
				c.P = pooledP(x, y, groups)
			} else if t := moderatedT(normal[a], normal[b]); !(t*c.Difference < 0) { // unless the ranks point the other way
				c.P = dist.TTwoSided(t, float64(len(x)+len(y)-2))
			}
			contrasts, p = append(contrasts, c), append(p, c.P)
		}
	}
	if o.AsPublished {
		for i, adjusted := range stats.BH(p) {
			contrasts[i].P = adjusted
		}
	}
	return contrasts
}

// pooledP is Student's test of two groups, with the variance within all of them.
func pooledP(x, y []float64, all [][]float64) float64 {
	var squares, df float64
	for _, group := range all {
		_, variance := stats.MeanVariance(group)
		squares, df = squares+variance*float64(len(group)-1), df+float64(len(group)-1)
	}
	return dist.TTwoSided((stats.Mean(x)-stats.Mean(y))/math.Sqrt(squares/df*(1/float64(len(x))+1/float64(len(y)))), df)
}

func byClass(values []float64, classes expr.Groups) [][]float64 {
	groups := make([][]float64, len(classes.Names))
	for c := range groups {
		groups[c] = stats.Pick(values, classes.Members(c))
	}
	return groups
}

// normalScores returns van der Waerden's scores: the normal quantile of each value's rank.
func normalScores(x []float64) []float64 {
	scores := stats.Ranks(x)
	for i, rank := range scores {
		scores[i] = mathext.NormalQuantile(rank / float64(len(x)+1))
	}
	return scores
}

// priorSamples is the number of typical samples that moderate the spread of a subtype.
const priorSamples = 4

// moderatedT returns Student's t for the mean of x less that of y, with the variance scaled for
// their unequal spread, so that for large groups it is close to Welch's. Spread is measured about
// the joint mean, as the null hypothesis has it: a few samples that lie close together but far
// out count as spread. It is NaN if neither group varies.
func moderatedT(x, y []float64) float64 {
	if stats.Constant(x) && stats.Constant(y) {
		return nan
	}
	nx, ny := float64(len(x)), float64(len(y))
	meanX, varX := stats.MeanVariance(x)
	meanY, varY := stats.MeanVariance(y)
	n, gap := nx+ny, meanX-meanY
	withinX, withinY := (nx-1)*varX, (ny-1)*varY
	offX, offY := gap*ny/n, gap*nx/n // from the joint mean
	aboutX, aboutY := withinX+nx*offX*offX, withinY+ny*offY*offY
	typical := (aboutX + aboutY) / n
	spreadX, spreadY := (aboutX/typical+priorSamples)/(nx+priorSamples), (aboutY/typical+priorSamples)/(ny+priorSamples)
	return gap / math.Sqrt((withinX+withinY)/(n-2)*(spreadX/nx+spreadY/ny))
}
