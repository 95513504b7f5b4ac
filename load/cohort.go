package load

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// source is an expression file with its part in the cohort.
type source struct {
	*sheet
	role        string     // the flag that named it
	class       expr.Class // that the flag gives to its genes
	expr.Survey            // of all its values, before any sample is left out
	columns     []int      // of the cohort's samples
}

const miRNARole = "mirna"

// noun returns what the rows are.
func (s *source) noun() string {
	if s.role == miRNARole {
		return "miRNA"
	}
	return "gene"
}

// Cohort returns the expression on a log scale, with the samples that all its files
// have and --where selects. Constant genes are left out, and lncRNAs come first.
func (l *Loader) Cohort(ctx context.Context) (*expr.Cohort, error) {
	c, err := l.annotatedCohort(ctx)
	if err != nil {
		return nil, err
	}
	return c.Cohort, nil
}

// Unfilled returns the cohort's genes with their missing values as NaN, for a method that can leave those out.
func (l *Loader) Unfilled(ctx context.Context) (*expr.Matrix, error) {
	c, err := l.annotatedCohort(ctx)
	if err != nil {
		return nil, err
	}
	m := *c.Genes
	if slices.ContainsFunc(c.filled, func(samples []int32) bool { return samples != nil }) {
		m.Values = m.Values.Clone()
	}
	for i, samples := range c.filled {
		for _, j := range samples {
			m.Values.Set(i, int(j), math.NaN())
		}
	}
	return &m, nil
}

// annotatedCohort is a cohort with the annotation, which includes what its own files say of their genes.
type annotatedCohort struct {
	*expr.Cohort
	known  *annotation.Table
	names  *annotation.Names
	filled [][]int32 // the samples in which each gene's mean stands in
}

func (l *Loader) annotatedCohort(ctx context.Context) (*annotatedCohort, error) {
	settings := l.Inputs
	settings.Targets, settings.Covariates, settings.Species = nil, nil, ""
	return cached(l, "cohort", settings, func() (*annotatedCohort, error) { return l.readCohort(ctx) })
}

func (l *Loader) readCohort(ctx context.Context) (*annotatedCohort, error) {
	conditions, err := l.Inputs.check()
	if err != nil {
		return nil, err
	}
	known, err := l.Annotation(ctx)
	if err != nil {
		return nil, err
	}
	texts, err := l.sampleTexts(ctx)
	if err != nil {
		return nil, err
	}
	sources, err := l.readSources(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.orient(sources, texts, known); err != nil {
		return nil, err
	}
	for _, s := range sources {
		if err := l.tidy(ctx, s); err != nil {
			return nil, inFile(s.path, err)
		}
		known = known.With(s.genes)
	}
	names, err := l.commonSamples(sources)
	if err != nil {
		return nil, err
	}
	samples, err := l.joinSamples(texts, names)
	if err != nil {
		return nil, err
	}
	addTissue(samples)
	kept, err := l.selectSamples(samples, conditions)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		s.columns = stats.Pick(s.columns, kept)
	}
	cohort, err := l.assemble(ctx, sources, stats.Pick(names, kept), known)
	if err != nil {
		return nil, err
	}
	cohort.Samples = samples.Pick(kept)
	if l.nameGenes(known, cohort.Genes.Genes); cohort.MiRNAs != nil {
		l.nameMiRNAs(known, cohort.MiRNAs.Genes)
	}
	l.notef("Matched %s.", describe(cohort.Cohort))
	return cohort, nil
}

// check tests the settings, and returns those of --where.
func (in Inputs) check() ([]condition, error) {
	switch methods := []expr.Method{"", expr.Auto, expr.Normalise, expr.Log, expr.None}; {
	case !in.HasGenes():
		return nil, settingf("no gene expression was given: give --lncrna and --mrna, or --genes")
	case !slices.Contains(methods, in.Transform):
		return nil, settingf("--transform %q is not known: choose auto, normalise, log or none", in.Transform)
	case !slices.Contains(methods, in.MiRNATransform):
		return nil, settingf("--mirna-transform %q is not known: choose auto, normalise, log or none", in.MiRNATransform)
	case !slices.Contains([]Orientation{"", "auto", SamplesInColumns, SamplesInRows}, in.Orientation):
		return nil, settingf("--orientation %q is not known: choose auto, %s or %s", in.Orientation, SamplesInColumns, SamplesInRows)
	case !(in.MinDetected >= 0 && in.MinDetected <= 1):
		return nil, settingf("--min-detected is %g: give a share of the samples, from 0 to 1", in.MinDetected)
	case in.MostVariable < 0:
		return nil, settingf("--most-variable is %d: give a positive number", in.MostVariable)
	}
	return parseConditions(in.Where)
}

// readSources reads the expression files, with that of the miRNAs last.
func (l *Loader) readSources(ctx context.Context) (sources []*source, err error) {
	add := func(role string, class expr.Class, paths ...string) {
		for _, path := range paths {
			if path != "" && err == nil {
				s := &source{role: role, class: class}
				s.sheet, err = l.readExpression(ctx, path, role)
				sources = append(sources, s)
			}
		}
	}
	add("lncrna", expr.LncRNA, l.Inputs.LncRNA)
	add("mrna", expr.MRNA, l.Inputs.MRNA)
	add("genes", expr.Unclassified, l.Inputs.Genes...)
	add(miRNARole, expr.Unclassified, l.Inputs.MiRNA)
	return sources, err
}

func (l *Loader) readExpression(ctx context.Context, path, role string) (s *sheet, err error) {
	if folder(path) {
		s, err = l.readFolder(ctx, path, role)
	} else {
		s, err = readTable(ctx, l, path, role, func(r *table.Reader) (*sheet, error) { return readSheet(ctx, r, stem(path), sizeOf(ctx, path)) })
	}
	if err != nil {
		return nil, err
	}
	if s.path = path; isReference(path) {
		s.path += ":" + role // one name serves several flags
	}
	return s, nil
}

// stem returns the name of a file without its folder and extensions.
func stem(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

// commonSamples returns the samples that every source has, as the first names and
// orders them, and tells each source its columns.
func (l *Loader) commonSamples(sources []*source) ([]string, error) {
	first := sources[0]
	first.columns = stats.Indices(len(first.cols))
	for n, s := range sources[1:] {
		names := stats.Pick(first.cols, first.columns)
		s.columns = newSampleIndex(s.cols).pair(names)
		kept := slices.DeleteFunc(stats.Indices(len(names)), func(i int) bool { return s.columns[i] < 0 })
		if len(kept) == 0 {
			return nil, fmt.Errorf("%s and %s have no sample in common: one has %s, the other %s: use the same sample names in every file",
				first.path, s.path, examples(names), examples(s.cols))
		}
		for _, earlier := range sources[:n+2] {
			earlier.columns = stats.Pick(earlier.columns, kept)
		}
	}
	for _, s := range sources {
		unused := slices.Clone(s.cols)
		for _, j := range s.columns {
			unused[j] = ""
		}
		l.drop("sample", s.path, "not in every expression file", slices.DeleteFunc(unused, func(name string) bool { return name == "" }))
	}
	return stats.Pick(first.cols, first.columns), nil
}

// assemble makes the cohort's matrices from the chosen columns of the sources.
func (l *Loader) assemble(ctx context.Context, sources []*source, samples []string, known *annotation.Table) (*annotatedCohort, error) {
	var miRNAFile []*source
	if last := len(sources) - 1; sources[last].role == miRNARole {
		sources, miRNAFile = sources[:last], sources[last:]
	}
	l.separate(sources, known)
	genes, err := l.library(ctx, sources, samples, known)
	if err != nil {
		return nil, err
	}
	cohort := &expr.Cohort{Genes: genes.Matrix, Classes: genes.classes, Transform: genes.transform}
	if miRNAFile != nil {
		miRNAs, err := l.library(ctx, miRNAFile, samples, known)
		if err != nil {
			return nil, err
		}
		cohort.MiRNAs = miRNAs.Matrix
	}
	return &annotatedCohort{Cohort: cohort, known: known, filled: genes.filled}, nil
}

// separate leaves each gene in one source: the first that the annotation does not contradict.
func (l *Loader) separate(sources []*source, known *annotation.Table) {
	if len(sources) == 1 {
		return
	}
	owner := map[string]*source{}
	for _, s := range sources {
		for _, gene := range s.rows {
			if rival := owner[gene]; rival == nil || s.class != expr.Unclassified && known.Class(gene) == s.class {
				owner[gene] = s
			}
		}
	}
	for _, s := range sources {
		l.drop("gene", s.path, "another expression file has them too, and its rows are used", s.keepRows(func(i int) bool { return owner[s.rows[i]] == s }))
	}
}

// classOf returns the class of a source's row: by its flag, or else by the annotation.
func (s *source) classOf(i int, known *annotation.Table) expr.Class {
	if s.class != expr.Unclassified || s.role == miRNARole {
		return s.class
	}
	return known.Class(s.rows[i])
}

func describe(c *expr.Cohort) string {
	var counts [3]int
	for _, class := range c.Classes {
		counts[class]++
	}
	var parts []string
	other := "other gene"
	if counts[expr.Unclassified] == len(c.Classes) {
		other = "gene"
	}
	for _, class := range []expr.Class{expr.LncRNA, expr.MRNA, expr.Unclassified} {
		if counts[class] > 0 {
			parts = append(parts, words.Count(counts[class], cmp.Or(class.String(), other)))
		}
	}
	if c.MiRNAs != nil {
		parts = append(parts, words.Count(len(c.MiRNAs.Genes), "miRNA"))
	}
	return words.List(parts, 4) + " in " + words.Count(len(c.Genes.Samples), "sample")
}
