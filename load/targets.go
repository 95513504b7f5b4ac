package load

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/target"
)

// Targets returns the distinct pairs of all target files, in the cohort's IDs.
// Pairs whose gene or miRNA was not measured are among them.
func (l *Loader) Targets(ctx context.Context) (target.Table, error) {
	return cached(l, "targets", []any{l.Inputs, l.into}, func() (target.Table, error) {
		sources, err := l.TargetSources(ctx)
		if err != nil {
			return nil, err
		}
		if len(sources) == 1 {
			return sources[0], nil
		}
		merged, err := target.Merge(ctx, sources)
		if err != nil {
			return nil, err
		}
		return merged.Table(), nil
	})
}

// TargetSources returns the distinct pairs of each target file. Without a cohort, files
// that name genes differently are brought to symbols, and miRNAs to their current names.
func (l *Loader) TargetSources(ctx context.Context) ([]target.Table, error) {
	if len(l.Inputs.Targets) == 0 {
		return nil, settingf("no miRNA targets were given: give --targets")
	}
	return l.readTargets(ctx, l.Inputs.Targets)
}

// TargetPairs reads the distinct pairs of one file of targets or candidates, as [Loader.Targets] does.
func (l *Loader) TargetPairs(ctx context.Context, path string) (target.Table, error) {
	sources, err := l.readTargets(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	return sources[0], nil
}

func (l *Loader) readTargets(ctx context.Context, paths []string) ([]target.Table, error) {
	m, err := l.targetMatcher(ctx)
	if err != nil {
		return nil, err
	}
	files := make([]*targetFile, len(paths))
	for i, path := range paths {
		files[i], err = readTable(ctx, l, path, "targets", func(r *table.Reader) (*targetFile, error) {
			return l.readTargetFile(ctx, r, m.isMiRNA, m.species)
		})
		if err != nil {
			return nil, err
		}
		if err := m.check(files[i]); err != nil {
			return nil, inFile(path, err)
		}
	}
	if m.genes.Len() == 0 {
		m.agreeOnGenes(files)
	}
	sources := make([]target.Table, len(paths))
	for i, f := range files {
		if sources[i], err = m.translate(ctx, f); err != nil {
			return nil, err
		}
		l.notef("%s: %s%s.", paths[i], f.describe(len(sources[i])), f.skipped)
		l.warnOfDates(paths[i], f.genes.firsts())
		if err := l.reportMatch(paths[i], f, m, sources[i]); err != nil {
			return nil, inFile(paths[i], err)
		}
	}
	return sources, nil
}

func (f *targetFile) describe(pairs int) string {
	return words.Sprintf("%s, with %s of %s and %s", f.name, words.Count(pairs, "pair"), words.Count(len(f.miRNAs.ids), "miRNA"), words.Count(len(f.genes.ids), "gene"))
}

// coverage is what the pairs of a file and the cohort have in common.
type coverage struct {
	pairs         int          // between what was measured
	genes, miRNAs map[int]bool // in those pairs
	anyGene       bool
	anyMiRNA      bool
}

func (m *targetMatcher) coverage(pairs target.Table) coverage {
	geneAt, miRNAAt := expr.NewIndex(m.genes.IDs()), expr.NewIndex(m.measured)
	c := coverage{genes: map[int]bool{}, miRNAs: map[int]bool{}}
	for _, pair := range pairs {
		i, measured := miRNAAt[pair.MiRNA]
		measured = measured || m.measured == nil
		if c.anyMiRNA = c.anyMiRNA || measured; !measured && c.anyGene {
			continue
		}
		g, found := geneAt[pair.Gene]
		if c.anyGene = c.anyGene || found; found && measured {
			c.genes[g], c.miRNAs[i], c.pairs = true, true, c.pairs+1
		}
	}
	return c
}

// reportMatch says how much of the cohort a file's pairs cover. It fails if that is nothing.
func (l *Loader) reportMatch(path string, f *targetFile, m *targetMatcher, pairs target.Table) error {
	if m.genes.Len() == 0 {
		return nil
	}
	c := m.coverage(pairs)
	switch {
	case !c.anyGene:
		return fmt.Errorf("it has no gene in common with the data: %s, or give targets with the same kind of ID", mismatch(f.genes.firsts(), m.genes.IDs()))
	case !c.anyMiRNA && most(f.miRNAs.firsts(), annotation.IsPrecursor) && !m.miRNAs.Precursors:
		return fmt.Errorf("it names precursors, such as %s, and the expression has %s. A precursor's two arms bind different genes: give the targets of mature miRNAs",
			f.miRNAs.ids[0][0], annotation.Kind(m.measured))
	case !c.anyMiRNA:
		return fmt.Errorf("it has no miRNA in common with the data: %s, from miRBase's names (see 'spicule data list')", mismatch(f.miRNAs.firsts(), m.measured))
	case c.pairs == 0:
		return errors.New("none of its pairs joins a measured miRNA to a measured gene: give a larger table of targets")
	case m.measured == nil:
		l.notef("%s: %s reach %d of the %d genes.", path, words.Count(c.pairs, "pair"), len(c.genes), m.genes.Len())
		return nil
	}
	l.notef("%s: %s join %d of the %d measured miRNAs to %d of the %d measured genes.", path, words.Count(c.pairs, "pair"), len(c.miRNAs), len(m.measured), len(c.genes), m.genes.Len())
	if m.miRNAs.Precursors && !most(f.miRNAs.firsts(), annotation.IsPrecursor) {
		l.warnf("%s measures precursors (hairpins), and %s names mature miRNAs. Each precursor is given the targets of both its arms, though one arm usually dominates. "+
			"Mature counts, such as those of GDC's isoform files, are better.", l.Inputs.MiRNA, path)
	}
	unmatched := slices.Clone(m.measured)
	for i := range c.miRNAs {
		unmatched[i] = ""
	}
	l.list("miRNA", path, "measured, but has no measured target in this file", slices.DeleteFunc(unmatched, func(id string) bool { return id == "" }))
	return nil
}
