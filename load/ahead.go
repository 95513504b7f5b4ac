package load

import (
	"context"
	"maps"

	"github.com/spicule-bio/spicule/internal/parallel"
)

// ReadAhead reads the adjusted cohorts of one or more loaders side by side, so that they have them at hand.
// The loaders share a record, as by [Loader.Other]. The log and the error are those of reading in turn.
func ReadAhead(ctx context.Context, loaders []*Loader) error {
	// The first reads the files that all need, such as the annotation.
	if _, err := loaders[0].AdjustedCohort(ctx); err != nil {
		return err
	}
	type reading struct {
		journal
		log []string
		err error
	}
	shared, rest := loaders[0].journal(), loaders[1:]
	readings, err := parallel.Map(ctx, len(rest), func(i int) (*reading, error) {
		r, own := &reading{journal: *shared}, *rest[i]
		r.record, r.logged, r.cache = Record{}, map[string]bool{}, maps.Clone(shared.cache)
		own.shared, own.Log = &r.journal, func(line string) { r.log = append(r.log, line) }
		_, r.err = own.AdjustedCohort(ctx)
		return r, nil
	})
	if err != nil {
		return err
	}
	for i, r := range readings {
		for _, line := range r.log {
			rest[i].log(line)
		}
		if r.err != nil {
			return r.err
		}
		maps.Copy(shared.cache, r.cache)
	}
	return nil
}
