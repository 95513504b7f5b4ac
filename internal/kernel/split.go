package kernel

// Pivots is the number of thresholds that SearchSplits tries on each feature.
const Pivots = 16

// Item is a sample in a node of a decision tree.
type Item struct {
	Sample, Class int32
	Value, Weight float32
}

// Run stands for consecutive items of one class.
type Run struct {
	Items int32   // at least one
	Total float32 // of their values
}

// SplitSearch describes a node, and receives its best splits.
type SplitSearch struct {
	Samples   [Pivots]int32 // whose values are the thresholds
	Weight    float32       // of all items
	Penalty   float32       // added to the weight of each side
	MinWeight float32       // of each side; positive

	Scores   [Pivots]float32 // each pivot's best score, or 0 if it splits nothing
	Features [Pivots]int32   // the first feature with that score
}

var splitSearches = portable(searchSplitsPortable)

// SearchSplits tries to split items at each pivot's value of each given feature,
// those with no greater value going left. Feature f of sample i is x[f·stride+i],
// and the caller answers for those bounds. A split scores the sum over both sides of
//
//	Σ over runs (total value)² / (total weight + Penalty).
func SearchSplits(x []float32, stride int, features []int32, items []Item, runs []Run, s *SplitSearch) {
	splitSearches.best()(x, stride, features, items, runs, s)
}

// searchSplitsPortable sorts the thresholds, so that an item is counted once, in
// the interval that holds it, and not once for each threshold.
func searchSplitsPortable(x []float32, stride int, features []int32, items []Item, runs []Run, s *SplitSearch) {
	clear(s.Scores[:])
	clear(s.Features[:])
	for _, f := range features {
		column := x[int(f)*stride:]
		thresholds, pivots := sortPivots(column, &s.Samples)
		var weights [Pivots + 1]float32
		var left, right [Pivots]float32
		rest := items
		for _, run := range runs {
			var values [Pivots + 1]float32
			for _, item := range rest[:run.Items] {
				k := countBelow(&thresholds, column[item.Sample])
				values[k] += item.Value
				weights[k] += item.Weight
			}
			rest = rest[run.Items:]
			var sum float32
			for k := range Pivots {
				sum += values[k]
				left[k] += sum * sum
				right[k] += (run.Total - sum) * (run.Total - sum)
			}
		}
		var weight float32
		for k, p := range pivots {
			weight += weights[k]
			score := left[k]/(weight+s.Penalty) + right[k]/(s.Weight-weight+s.Penalty)
			if weight >= s.MinWeight && s.Weight-weight >= s.MinWeight && score > s.Scores[p] {
				s.Scores[p], s.Features[p] = score, f
			}
		}
	}
}

// sortPivots places each threshold by counting those before it, which takes no branches.
func sortPivots(column []float32, samples *[Pivots]int32) (thresholds [Pivots]float32, pivots [Pivots]uint8) {
	var values [Pivots]float32
	var places [Pivots]uint
	for p, sample := range samples {
		v, place := column[sample], uint(p)
		for q, earlier := range values[:p] {
			after := less(v, earlier)
			places[q], place = places[q]+after, place-after
		}
		values[p], places[p] = v, place
	}
	for p, place := range &places {
		thresholds[place%Pivots], pivots[place%Pivots] = values[p], uint8(p)
	}
	return thresholds, pivots
}

// countBelow is a binary search with no branches to mispredict.
func countBelow(sorted *[Pivots]float32, v float32) (k uint) {
	k = 8 * less(sorted[7], v)
	k += 4 * less(sorted[(k+3)%Pivots], v)
	k += 2 * less(sorted[(k+1)%Pivots], v)
	return k + less(sorted[k%Pivots], v) + less(sorted[Pivots-1], v)
}

func less(a, b float32) uint { return One[uint](a < b) }
