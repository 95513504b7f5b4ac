package twin

import (
	"context"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/stats"
)

const (
	mostRepeats  = 4  // further measurements of one sample
	leastSamples = 10 // that show how far apart different samples lie
)

// Within returns the groups of samples of one cohort that are twins, each in order. Twins
// are equal, or else share quirks and have a squared distance under a quarter of that to
// the next sample, and of that between neighbours in the cohort at large.
func Within(ctx context.Context, m *expr.Matrix) (groups [][]int, err error) {
	genes := mostVariable(m.Values)
	if genes.Rows < genesForPerfect || genes.Cols < 2 {
		return nil, nil
	}
	samples := departures(genes, genes)
	around, err := neighbourhoods(ctx, samples)
	if err != nil {
		return nil, err
	}
	usual := usualDistance(around)
	twins, err := parallel.Map(ctx, samples.Rows, func(j int) ([]int, error) { return around[j].twins(samples, j, usual), nil })
	return groupsOf(twins), err
}

// mostVariable returns the genes in which samples differ most, and noise counts least.
func mostVariable(m matrix.Dense) matrix.Dense {
	const mostGenes = 2000
	variances := make([]float64, m.Rows)
	for i := range variances {
		_, variances[i] = stats.MeanVariance(m.Row(i))
	}
	return m.PickRows(stats.OrderDown(variances)[:min(mostGenes, m.Rows)])
}

// neighbourhood lists the samples that are nearest to one, with their squared distances.
type neighbourhood struct {
	samples   []int
	distances []float64
}

func neighbourhoods(ctx context.Context, samples matrix.Dense) ([]neighbourhood, error) {
	around, squares, all := make([]neighbourhood, samples.Rows), make([]float64, samples.Rows), matrix.PackT(samples)
	for j := range squares {
		squares[j] = matrix.Dot(samples.Row(j), samples.Row(j))
	}
	return around, parallel.Blocks(ctx, samples.Rows, 96, func(from, to int) error {
		products := matrix.New(to-from, samples.Rows)
		all.Mul(products, samples.SliceRows(from, to))
		for j := from; j < to; j++ {
			for i, product := range products.Row(j - from) {
				if i != j {
					around[j].add(i, squares[i]+squares[j]-2*product)
				}
			}
		}
		return nil
	})
}

// add keeps a sample if it is among the nearest so far.
func (n *neighbourhood) add(sample int, distance float64) {
	const most = mostRepeats + mostNeighbours
	if at, _ := slices.BinarySearch(n.distances, distance); at < most {
		kept := min(len(n.samples), most-1)
		n.samples, n.distances = slices.Insert(n.samples[:kept], at, sample), slices.Insert(n.distances[:kept], at, distance)
	}
}

// usualDistance returns the median distance to the nearest sample that is no repeat, or 0 if that is not known.
func usualDistance(around []neighbourhood) float64 {
	if len(around) < leastSamples {
		return 0
	}
	distances := make([]float64, len(around))
	for j, n := range around {
		distances[j] = n.distances[mostRepeats]
	}
	return stats.Median(distances)
}

// twins returns those of the neighbours of sample j that are its twins.
func (n neighbourhood) twins(samples matrix.Dense, j int, usual float64) []int {
	x := samples.Row(j)
	for k := min(mostRepeats, len(n.samples)-1); k > 0; k-- {
		if gap*n.distances[k-1] < min(n.distances[k], usual) &&
			shareQuirks(x, samples.Row(n.samples[k-1]), nearest(samples, n.samples[k:], samples.Rows-k-1)) {
			return n.samples[:k]
		}
	}
	copies, _ := slices.BinarySearch(n.distances, 2*(1-perfect)*matrix.Dot(x, x))
	return n.samples[:copies]
}

// groupsOf joins each sample with its twins, and with theirs.
func groupsOf(twins [][]int) (groups [][]int) {
	first := stats.Indices(len(twins))
	firstOf := func(j int) int {
		for first[j] != j {
			j = first[j]
		}
		return j
	}
	for j, own := range twins {
		for _, i := range own {
			a, b := firstOf(i), firstOf(j)
			first[max(a, b)] = min(a, b)
		}
	}
	groups = make([][]int, len(twins))
	for j := range twins {
		groups[firstOf(j)] = append(groups[firstOf(j)], j)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}
