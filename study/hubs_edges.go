package study

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
)

// EdgeLimits choose the edges of a network. A limit on a number that the network lacks does not apply.
type EdgeLimits struct {
	MaxPAdj             float64 // 1 keeps all
	MinMScor, MinWeight float64
}

// edgeFilter applies limits to a stream of edges, from several goroutines.
type edgeFilter struct {
	EdgeLimits
	keptAny atomic.Bool
	// These explain an empty network, so they stop counting once an edge is kept.
	read, significant atomic.Int64
}

func (f *edgeFilter) keep(e load.Evidence) bool {
	passes := significant(e, f.MaxPAdj)
	kept := passes && !(e.MScor <= f.MinMScor) && !(e.Effect() <= f.MinWeight)
	if !f.keptAny.Load() {
		if f.read.Add(1); passes {
			f.significant.Add(1)
		}
		if kept {
			f.keptAny.Store(true)
		}
	}
	return kept
}

// explainEmpty says why the network has no edges. Best is nil if the limits are not the cause.
func (f *edgeFilter) explainEmpty(job *Job, best *load.Edge) {
	switch edges := words.Count(int(f.read.Load()), "edge"); {
	case best == nil:
		job.Findf("No module: the network has no edges.")
		return
	case f.significant.Load() == 0:
		job.Findf("No module: none of the network's %s has an adjusted p below %g (--max-padj).", edges, f.MaxPAdj)
	default:
		job.Findf("No module: of the network's %s, %d pass --max-padj %g, and none of those passes --min-mscor %g and --min-weight %g.",
			edges, int(f.significant.Load()), f.MaxPAdj, f.MinMScor, f.MinWeight)
	}
	var figures []string
	if !math.IsNaN(best.Effect()) {
		figures = append(figures, fmt.Sprintf("weight %.2g", best.Effect()))
	}
	if !math.IsNaN(best.PAdj) {
		figures = append(figures, fmt.Sprintf("adjusted p %.2g", best.PAdj))
	}
	job.Findf("The best edge, which misses the limits, joins %s and %s (%s).", best.A, best.B, strings.Join(figures, ", "))
}
