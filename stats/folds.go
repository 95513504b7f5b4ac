package stats

import (
	"math/rand/v2"
	"slices"
)

// Folds deals items at random into k folds of equal size, and returns the fold
// of each. Every stratum, such as a class, is spread evenly over the folds.
func Folds(rng *rand.Rand, strata []int, k int) []int {
	order := rng.Perm(len(strata))
	slices.SortStableFunc(order, func(i, j int) int { return strata[i] - strata[j] })
	folds := make([]int, len(strata))
	for turn, i := range order {
		folds[i] = turn % k
	}
	return folds
}

// Split returns the items outside one fold, and those in it.
func Split(folds []int, fold int) (train, test []int) {
	for i, f := range folds {
		if f == fold {
			test = append(test, i)
		} else {
			train = append(train, i)
		}
	}
	return train, test
}

// FoldsOfUnits is Folds for items that come in named units, such as a patient's samples.
// It deals out whole units, by the classes that they have. Fewer than two units are ignored.
func FoldsOfUnits(rng *rand.Rand, classes []int, units []string, k int) []int {
	var strata []int
	numbers, unitOf := map[string]int{}, make([]int, len(units))
	for i, unit := range units {
		if _, seen := numbers[unit]; !seen {
			numbers[unit], strata = len(strata), append(strata, 0)
		}
		unitOf[i] = numbers[unit]
		strata[unitOf[i]] |= 1 << classes[i]
	}
	if len(strata) < 2 {
		return Folds(rng, classes, k)
	}
	return Pick(Folds(rng, strata, k), unitOf)
}
