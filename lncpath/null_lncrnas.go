package lncpath

import (
	"context"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/internal/memory"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/stats"
)

// randomLncRNAs compares each pathway's score for a query with its scores for
// random sets of lncRNAs: the null that the paper describes. Queries of one
// recipe share their draws. A draw depends only on the seed and the recipe, and a
// test stops by its own tally, so no query changes the result of another.
// It returns a function that gives the chances of one query.
func (a *Analysis) randomLncRNAs(ctx context.Context, queries []sources) (func(query int) []Chance, error) {
	if a.options.AsPublished {
		return func(int) []Chance { return nil }, nil
	}
	if slices.ContainsFunc(queries, a.enumerable) {
		if err := a.scoreEach(ctx); err != nil {
			return nil, err
		}
	}
	drawn, err := a.drawFor(ctx, queries)
	return func(q int) []Chance {
		if a.enumerable(queries[q]) {
			return a.singles.enumerated(queries[q][0].row)
		}
		return drawn[q]
	}, err
}

// drawFor tests the queries that are not enumerable.
func (a *Analysis) drawFor(ctx context.Context, queries []sources) ([][]Chance, error) {
	alike := map[string][]int{}
	for q, query := range queries {
		if !a.enumerable(query) {
			recipe := fmt.Sprint(a.recipeFor(query))
			alike[recipe] = append(alike[recipe], q)
		}
	}
	if len(alike) == 0 {
		return nil, nil
	}
	const testBytes = 96 // a score, its tally and its Chance
	job := words.Sprintf("testing %d pathways for each of %d queries", len(a.Pathways), len(queries))
	if err := memory.Check(a.bytes(0)+testBytes*len(queries)*len(a.Pathways), job, "give fewer of either"); err != nil {
		return nil, err
	}
	task := progress.Start(ctx, "Drawing random lncRNA sets", len(alike))
	defer task.Done()
	chances := make([][]Chance, len(queries))
	for _, group := range alike {
		tested, err := a.testAlike(ctx, stats.Pick(queries, group))
		if err != nil {
			return nil, err
		}
		for i, q := range group {
			chances[q] = tested[i]
		}
		task.Add(1)
	}
	return chances, nil
}

// testAlike tests queries that have one recipe. The first leastDraws random sets
// are all walked. Of the later ones, which seldom score as high as a query, only
// those are that pass a screen.
func (a *Analysis) testAlike(ctx context.Context, queries []sources) ([][]Chance, error) {
	observed, err := a.roughScores(ctx, queries, stats.Indices(len(a.Pathways)), func(int) {})
	if err != nil {
		return nil, err
	}
	recipe := a.recipeFor(queries[0])
	var screen *screen
	return sequential(ctx, observed, a.options.Permutations, func(r round) error {
		sets, err := a.randomSets(ctx, recipe, r)
		if err != nil {
			return err
		}
		if r.first == 0 {
			es, err := a.roughScores(ctx, sets, r.pathways, func(int) {})
			copy(r.es.Data, es.Data)
			return err
		}
		if screen == nil {
			if screen, err = a.newScreen(ctx, r.pathways); err != nil {
				return err
			}
		}
		return screen.score(ctx, sets, r)
	})
}

// randomSets returns the draws of a round.
func (a *Analysis) randomSets(ctx context.Context, recipe recipe, r round) ([]sources, error) {
	sets, lncRNAs := make([]sources, r.es.Rows), stats.IndicesOf[int32](len(a.walk.lncRNAs))
	return sets, parallel.With(ctx, r.blocks(), func() []int32 { return make([]int32, len(lncRNAs)) }, func(pool []int32, block int) error {
		rng := random.Nth(a.options.Seed, r.first+block, "pathways", "random lncRNAs")
		copy(pool, lncRNAs)
		for draw, end := r.rows(block); draw < end; draw++ {
			sets[draw] = recipe.draw(rng, pool)
		}
		return nil
	})
}
