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

	searchesAtATime = 8
)

// beyondChance returns the positions of the modules that are tighter than a search can match in scrambled genes.
// Clustering makes modules of noise, of the genes that peak in the same sample. Shuffling each
// gene's samples shows how tight those get when genes are mostly zero. Turning the sign of random
// values shows it when some samples are noisy in all genes, which a shuffle would undo.
func beyondChance(ctx context.Context, unit matrix.Dense, covariates int, modules summary, seed uint64) ([]int, error) {
	kept := stats.Indices(len(modules.members))
	if len(kept) == 0 {
		return nil, nil
	}
	peaks := make([]float64, unit.Rows)
	for i := range peaks {
		peaks[i] = max(floats.Max(unit.Row(i)), -floats.Min(unit.Row(i)))
	}
	order, scrambled := stats.Order(peaks), matrix.New(unit.Rows, unit.Cols)
	for _, scramble := range []func(*rand.Rand, []float64){random.Shuffle[float64], turnSigns} {
		parallel.Briefly(unit.Rows, 64, func(from, to int) {
			for i := from; i < to; i++ {
				copy(scrambled.Row(i), unit.Row(order[i]))
				scramble(random.Nth(seed, i, "chance genes"), scrambled.Row(i))
			}
		})
		var searches []*search
		for i, k := range kept {
			members := modules.members[k]
			searches = append(searches, &search{
				rivals: scrambled.SliceRows(0, rivalsOf(members, peaks, order)), size: len(members),
				bar:     withoutCovariates(modules.explained[k], modules.eigengenes.Row(k), covariates),
				profile: slices.Clone(modules.eigengenes.Row(k)), rng: random.Nth(seed, i, "chance search"),
			})
		}
		if err := searchAll(ctx, scrambled, searches, scramble); err != nil {
			return nil, err
		}
		kept = stats.Pick(kept, slices.DeleteFunc(stats.Indices(len(kept)), func(i int) bool { return searches[i].matched() }))
	}
	return kept, nil
}

// withoutCovariates returns what the r² of a module's residuals with its eigengene is worth among scrambled genes,
// which covariates have not drawn together. They do so in two ways.
//
// Regression spreads a peak over the other samples, alike in all genes that have it. So an eigengene that is
// little but one peak loses the share that was spread: the sample's leverage, taken as twice the mean.
// And on df degrees of freedom, chance exceeds r² about (1-r²)^(df/2) of the time. The result is as rare on all df.
func withoutCovariates(r2 float64, eigengene []float64, covariates int) float64 {
	spent, peak := float64(covariates)/float64(len(eigengene)-2), floats.Norm(eigengene, math.Inf(1))
	inPeak := peak * peak / (1 - spent)
	r2 *= 1 - min(1, 2*spent*inPeak*inPeak)
	return 1 - math.Pow(max(0, 1-r2), 1-spent)
}

func turnSigns(rng *rand.Rand, x []float64) {
	for i := range x {
		x[i] *= float64(1 - 2*int(rng.Uint32()&1))
	}
	corr.Normalise(x)
}

// rivalsOf returns how many genes, in the order of their peaks, a module meets. Genes with high peaks are no
// standard for others, so it meets those that peak little higher than its own, and one more for each of its own that does.
func rivalsOf(members []int, peaks []float64, order []int) int {
	own := slices.Sorted(slices.Values(stats.Pick(peaks, members)))
	highest := 1.15 * stats.Quantile(own, 0.9)
	alike := sort.Search(len(order), func(i int) bool { return peaks[order[i]] > highest })
	return alike + len(own) - sort.Search(len(own), func(i int) bool { return own[i] > highest })
}

// search climbs from a profile to a tight group of rivals, of the size of a module.
type search struct {
	rivals         matrix.Dense
	size           int
	bar, explained float64 // the share of variance that a profile explains in the module, and in the last group
	profile        []float64
	rng            *rand.Rand
}

func (s *search) matched() bool { return chanceMargin*s.explained >= s.bar }

// climb takes the group that follows the profile most closely, given the correlations with it, and fits the profile to that.
func (s *search) climb(r []float64) {
	clear(s.profile)
	s.explained = 0
	for _, i := range strongest(r[:s.rivals.Rows], s.size) {
		matrix.Axpy(r[i], s.rivals.Row(i), s.profile)
		s.explained += r[i] * r[i] / float64(s.size)
	}
	floats.Scale(1/floats.Norm(s.profile, 2), s.profile)
}

// searchAll runs the searches side by side, so that their correlations are one product, until each is settled.
func searchAll(ctx context.Context, genes matrix.Dense, searches []*search, scramble func(*rand.Rand, []float64)) error {
	open, packed := slices.Clone(searches), matrix.PackT(genes)
	for range chanceStarts {
		err := parallel.Blocks(ctx, len(open), searchesAtATime, func(from, to int) error {
			profiles, r := matrix.New(to-from, genes.Cols), matrix.New(to-from, genes.Rows)
			for range chanceRounds {
				for k, s := range open[from:to] {
					copy(profiles.Row(k), s.profile)
				}
				packed.Mul(r, profiles)
				for k, s := range open[from:to] {
					s.climb(r.Row(k))
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		// Where a search gets less than half way, no other start will come close.
		open = slices.DeleteFunc(open, func(s *search) bool { return s.matched() || 2*s.explained < s.bar })
		for _, s := range open {
			scramble(s.rng, s.profile)
		}
	}
	return nil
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
