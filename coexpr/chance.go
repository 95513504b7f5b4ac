package coexpr

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/corr"
	"github.com/spicule-bio/spicule/stats"
)

const (
	chanceStarts = 20  // of the search, for a module that is in doubt
	chanceRounds = 3   // in which a group is chosen and its profile fitted again
	chanceMargin = 1.1 // how much tighter than the search's best a module must be
)

// beyondChance returns the modules that are tighter than a search can match in scrambled genes.
// Clustering makes modules of noise, of the genes that peak in the same sample. Shuffling each
// gene's samples shows how tight those get when genes are mostly zero. Turning the sign of random
// values shows it when some samples are noisy in all genes, which a shuffle would undo.
func beyondChance(ctx context.Context, unit matrix.Dense, modules summary, seed uint64) (summary, error) {
	modules, err := beyondScrambled(ctx, unit, modules, seed, random.Shuffle)
	if err != nil || len(modules.members) == 0 {
		return modules, err
	}
	return beyondScrambled(ctx, unit, modules, seed, turnSigns)
}

func turnSigns(rng *rand.Rand, x []float64) {
	for i := range x {
		x[i] *= float64(1 - 2*int(rng.Uint32()&1))
	}
	corr.Normalise(x)
}

// beyondScrambled is beyondChance for one way to scramble. Genes with high peaks are no
// standard for others, so a module meets only genes that peak little higher than its own.
func beyondScrambled(ctx context.Context, unit matrix.Dense, modules summary, seed uint64, scramble func(*rand.Rand, []float64)) (summary, error) {
	peaks := make([]float64, unit.Rows)
	for i := range peaks {
		peaks[i] = floats.Norm(unit.Row(i), math.Inf(1))
	}
	order := stats.Order(peaks)
	scrambled := unit.PickRows(order)
	err := parallel.For(ctx, unit.Rows, func(i int) error {
		scramble(random.Nth(seed, i, "chance genes"), scrambled.Row(i))
		return nil
	})
	if err != nil {
		return modules, err
	}
	matched, err := parallel.Map(ctx, len(modules.members), func(k int) (bool, error) {
		own := slices.Sorted(slices.Values(stats.Pick(peaks, modules.members[k])))
		highest := 1.15 * stats.Quantile(own, 0.9)
		alike := sort.Search(len(order), func(i int) bool { return peaks[order[i]] > highest })
		higher := len(own) - sort.Search(len(own), func(i int) bool { return own[i] > highest })
		rivals := scrambled.SliceRows(0, alike+higher) // with one more for each of its own that peaks higher
		rng, profile := random.Nth(seed, k, "chance search"), slices.Clone(modules.eigengenes.Row(k))
		for range chanceStarts {
			switch chance := tightest(rivals, profile, len(own)); {
			case chanceMargin*chance >= modules.explained[k]:
				return true, nil
			case 2*chance < modules.explained[k]: // no other start will come close
				return false, nil
			}
			scramble(rng, profile)
		}
		return false, nil
	})
	if err != nil {
		return modules, err
	}
	return modules.pick(slices.DeleteFunc(stats.Indices(len(matched)), func(k int) bool { return matched[k] })), nil
}

// tightest climbs from a profile to a tight group of so many genes, and returns the
// share of their variance that the last profile explains.
func tightest(unit matrix.Dense, profile []float64, size int) (explained float64) {
	for range chanceRounds {
		r := matrix.Project(unit, profile)
		profile, explained = make([]float64, unit.Cols), 0
		for _, i := range strongest(r, size) {
			matrix.Axpy(r[i], unit.Row(i), profile)
			explained += r[i] * r[i] / float64(size)
		}
		floats.Scale(1/floats.Norm(profile, 2), profile)
	}
	return explained
}

// strongest returns the positions of the n correlations that are furthest from 0. It sorts only those near the top.
func strongest(r []float64, n int) []int {
	for limit := 0.8; ; limit -= 0.05 {
		var above []int
		var sizes []float64
		for i, v := range r {
			if !(math.Abs(v) < limit) {
				above, sizes = append(above, i), append(sizes, math.Abs(v))
			}
		}
		if len(above) >= n {
			return stats.Pick(above, stats.OrderDown(sizes)[:n])
		}
	}
}
