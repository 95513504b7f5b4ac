package lncpath

import (
	"context"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// singles keeps the scores of every single lncRNA, once a query has needed them.
type singles struct {
	scores matrix.Dense // lncRNAs by pathways
	sorted []nullScores // of each pathway
}

// nullScores are one pathway's enrichment scores for every lncRNA.
type nullScores struct {
	rising   []float64
	mean, sd float64
}

// enumerable reports whether a query is compared with every lncRNA instead of a sample.
func (a *Analysis) enumerable(query sources) bool {
	return len(query) == 1 && len(a.walk.lncRNAs) <= a.options.Permutations
}

// scoreEach finds every pathway's enrichment score for every lncRNA.
func (a *Analysis) scoreEach(ctx context.Context) error {
	if a.singles.sorted != nil {
		return nil
	}
	job := fmt.Sprintf("scoring %d pathways for each of %d lncRNAs", len(a.Pathways), len(a.walk.lncRNAs))
	if err := memory.Check(2*8*len(a.walk.lncRNAs)*len(a.Pathways), job, "give fewer gene sets"); err != nil {
		return err
	}
	task := progress.Start(ctx, "Walking from each lncRNA", len(a.walk.lncRNAs))
	defer task.Done()
	scores, err := a.roughScores(ctx, alone(stats.IndicesOf[int32](len(a.walk.lncRNAs))), stats.Indices(len(a.Pathways)), task.Add)
	if err != nil {
		return err
	}
	sorted, err := parallel.Map(ctx, scores.Cols, func(pathway int) (nullScores, error) {
		null := nullScores{rising: scores.Col(pathway)}
		null.mean, null.sd = stats.MeanSD(null.rising)
		slices.Sort(null.rising)
		return null, nil
	})
	if err == nil {
		a.singles.scores, a.singles.sorted = scores, sorted
	}
	return err
}

// enumerated returns, for each pathway, the share of all lncRNAs that score as high as one of them.
func (s *singles) enumerated(lncRNA int32) []Chance {
	chances := make([]Chance, len(s.sorted))
	for pathway, es := range s.scores.Row(int(lncRNA)) {
		null := s.sorted[pathway]
		n := len(null.rising)
		lower, _ := slices.BinarySearch(null.rising, es)
		chances[pathway] = Chance{P: float64(n-lower) / float64(n), Draws: n}.against(es, null.mean, null.sd)
	}
	return chances
}
