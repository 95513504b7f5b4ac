package study

import (
	"sync/atomic"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
)

// OptionalLimits choose the edges of a network. A limit on a number that the network lacks
// does not apply. Nor does one that is nil, except that MaxPAdj is then 0.05 unless the job is as published.
type OptionalLimits struct{ MaxPAdj, MinMScor *float64 }

func (l OptionalLimits) inRange() error {
	if l.MaxPAdj == nil {
		return nil
	}
	return checkMaxPAdj(*l.MaxPAdj)
}

func checkMaxPAdj(limit float64) error {
	return require(limit > 0 && limit <= 1, "--max-padj is %g: give a probability above 0, up to 1", limit)
}

// significant reports whether an edge passes a limit on its adjusted p-value. A limit of 1 keeps all.
func significant(e load.Evidence, maxPAdj float64) bool { return maxPAdj == 1 || !(e.PAdj >= maxPAdj) }

// filter returns a test for the edges of one file, which is safe for concurrent
// use, and a function that afterwards tells of the edges that are not significant.
func (l OptionalLimits) filter(job *Job, path string) (keep func(load.Evidence) bool, tell func()) {
	var doubtful atomic.Int64
	keep = func(e load.Evidence) bool {
		switch {
		case l.MinMScor != nil && e.MScor <= *l.MinMScor:
			return false
		case l.MaxPAdj != nil:
			return significant(e, *l.MaxPAdj)
		case significant(e, 0.05):
			return true
		}
		doubtful.Add(1)
		return job.AsPublished
	}
	return keep, func() {
		switch edges := words.Count(int(doubtful.Load()), "edge"); {
		case doubtful.Load() == 0:
		case job.AsPublished:
			job.Warnf("%s has %s with an adjusted p-value of 0.05 or more; --max-padj 0.05 leaves those out.", path, edges)
		default:
			job.Notef("%s: left out %s with an adjusted p-value of 0.05 or more; --max-padj 1 keeps all.", path, edges)
		}
	}
}
