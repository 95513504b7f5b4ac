package load

import (
	"fmt"
	"testing"
)

func TestReadingAheadChangesNothing(t *testing.T) {
	var paths []string
	for i := range 6 {
		paths = append(paths, write(t, fmt.Sprintf("gene S1 S2 S3 / A 1.5 2 %d / B 3 1.5 -2 / C%d 1 1 1", i, i)))
	}
	samples := write(t, "sample age / S1 40 / S2 50")
	story := func(paths []string, ahead bool) string {
		var log, cohorts []string
		l := &Loader{Log: func(line string) { log = append(log, line) }}
		var loaders []*Loader
		for _, path := range paths {
			loaders = append(loaders, l.Other(Inputs{Genes: []string{path}, Samples: samples}))
		}
		if ahead {
			if err := ReadAhead(t.Context(), loaders); err != nil {
				return fmt.Sprint(log, err)
			}
			same(t, "cohorts at hand", len(l.journal().cache), fmt.Sprint(1+2*len(paths)))
		}
		for _, loader := range loaders {
			c, err := loader.AdjustedCohort(t.Context())
			if err != nil {
				return fmt.Sprint(log, err)
			}
			cohorts = append(cohorts, show(c.Genes))
		}
		return fmt.Sprint(log, cohorts, l.TakeRecord())
	}
	onAnyThreads(t, func(t *testing.T) {
		for _, paths := range [][]string{paths, {paths[0], paths[1], "absent1", paths[2], "absent2"}} {
			same(t, "log, cohorts and record", story(paths, true), story(paths, false))
		}
	})
}
