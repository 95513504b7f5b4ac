package effects

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/spicule-bio/spicule/enrich"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/numeric/classifier"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// crossValidate tries every kind of model on every view, all on the same folds.
// Folds take turns, so that only one set of scores is held at a time.
func crossValidate(ctx context.Context, c *Labelled, d *design, o ClassifyOptions) ([]*Trial, error) {
	task := progress.Start(ctx, "Cross-validating", o.Repeats*o.Folds)
	defer task.Done()
	var trials []*Trial
	for repeat := range o.Repeats {
		rng := random.Nth(o.Seed, repeat, "folds")
		folds := c.folds(rng, o)
		for fold := range o.Folds {
			train, held := stats.Split(folds, fold)
			if held == nil { // there are fewer patients than folds
				task.Add(1)
				continue
			}
			reference, err := enrich.FitOn(ctx, c.Genes, train, o.scoring())
			if err != nil {
				return nil, err
			}
			views, err := d.views(ctx, c, reference, repeat)
			if err != nil {
				return nil, err
			}
			if trials == nil {
				trials = planTrials(c, views, o)
			}
			seed := rng.Uint64()
			if err := parallel.For(ctx, len(trials), func(k int) error { return trials[k].holdOut(ctx, views, train, held, o.Trees, seed) }); err != nil {
				return nil, err
			}
			task.Add(1)
		}
	}
	// The largest class is that of the whole cohort. Among near equals, that of the
	// training folds tends to be the smallest in the held-out one, and too easy to beat.
	return append(bestSettings(trials), majority(CrossValidation, c.Classes, c.Classes)), nil
}

// folds returns the fold of each sample. It deals out whole patients:
// a model that has seen a patient's tumour tends to call the normal tissue one too.
func (c *Labelled) folds(rng *rand.Rand, o ClassifyOptions) []int {
	if o.AsPublished {
		return stats.Folds(rng, c.Classes.Of, o.Folds)
	}
	return stats.FoldsOfUnits(rng, c.Classes.Of, c.Patients, o.Folds)
}

// planTrials gives each model one trial, in which it tunes itself; or, as published, one for each setting.
func planTrials(c *Labelled, views []view, o ClassifyOptions) (trials []*Trial) {
	for _, kind := range o.Models {
		for _, v := range views {
			settings := []classifier.Setting{{}}
			if o.AsPublished {
				settings = classifier.Grid(kind, v.x.Rows)
			}
			for _, setting := range settings {
				trials = append(trials, newTrial(CrossValidation, v.Features, v.x.Rows, kind, setting, c.Classes))
			}
		}
	}
	return trials
}

// holdOut trains on some samples and calls the others.
func (t *Trial) holdOut(ctx context.Context, views []view, train, held []int, trees int, seed uint64) error {
	v, ok := t.viewAmong(views)
	if !ok {
		return nil
	}
	x := v.x.PickCols(train)
	scaling, options := fitScaling(x), classifier.Options{Kind: t.Kind, Trees: trees, Setting: t.Setting, Seed: seed}
	model, err := classifier.Train(ctx, scaling.apply(x), stats.Pick(t.Classes.Of, train), len(t.Classes.Names), options)
	if err != nil {
		return err
	}
	t.record(held, model.Probabilities(scaling.apply(v.x.PickCols(held))))
	return nil
}

// bestSettings keeps the most accurate of the trials that differ only in their setting.
func bestSettings(trials []*Trial) (best []*Trial) {
	for _, t := range trials {
		k := slices.IndexFunc(best, t.alike)
		if k < 0 {
			best = append(best, t)
		} else if t.Confusion.Accuracy() > best[k].Confusion.Accuracy() {
			best[k] = t
		}
	}
	return best
}
