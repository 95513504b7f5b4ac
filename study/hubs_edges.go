package study

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"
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

	mu    sync.Mutex
	named []load.Edge // the kept edges that name their miRNAs, in no fixed order
	// These explain an empty network, so they stop counting once an edge is kept.
	read, significant int
	best              load.Edge
}

func (f *edgeFilter) keep(e load.Edge) bool {
	kept := significant(e, f.MaxPAdj) && !(e.MScor <= f.MinMScor) && !(effectSize(e) <= f.MinWeight)
	if f.keptAny.Load() && (!kept || e.MiRNAs == "") {
		return kept
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.read++; significant(e, f.MaxPAdj) {
		f.significant++
	}
	if f.read == 1 || cmp.Or(cmp.Compare(f.best.PAdj, e.PAdj), cmp.Compare(effectSize(e), effectSize(f.best)), cmp.Compare(f.best.A, e.A), cmp.Compare(f.best.B, e.B)) > 0 {
		f.best = load.Edge{A: strings.Clone(e.A), B: strings.Clone(e.B), Weight: e.Weight, MScor: e.MScor, PAdj: e.PAdj}
	}
	if kept {
		f.keptAny.Store(true)
		if e.MiRNAs != "" {
			f.named = append(f.named, load.Edge{A: strings.Clone(e.A), B: strings.Clone(e.B), MiRNAs: strings.Clone(e.MiRNAs)})
		}
	}
	return kept
}

func effectSize(e load.Edge) float64 {
	if math.IsNaN(e.Weight) {
		return e.MScor
	}
	return e.Weight
}

func (f *edgeFilter) explainEmpty(job *Job) {
	switch {
	case f.read == 0 || f.keptAny.Load(): // only loops were kept
		job.Findf("No module: the network has no edges.")
		return
	case f.significant == 0:
		job.Findf("No module: none of the network's %s has an adjusted p below %g (--max-padj).", words.Count(f.read, "edge"), f.MaxPAdj)
	default:
		job.Findf("No module: of the network's %s, %d pass --max-padj %g, and none of those passes --min-mscor %g and --min-weight %g.",
			words.Count(f.read, "edge"), f.significant, f.MaxPAdj, f.MinMScor, f.MinWeight)
	}
	figures := fmt.Sprintf("weight %.2g", effectSize(f.best))
	if !math.IsNaN(f.best.PAdj) {
		figures += fmt.Sprintf(", adjusted p %.2g", f.best.PAdj)
	}
	job.Findf("The best edge, which misses the limits, joins %s and %s (%s).", f.best.A, f.best.B, figures)
}
