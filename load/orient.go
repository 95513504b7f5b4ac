package load

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/tsv"
)

// Orientation says where a matrix has its samples.
type Orientation string

// The orientations. Without one, each file's is told from its names.
const (
	SamplesInColumns Orientation = "samples-in-columns"
	SamplesInRows    Orientation = "samples-in-rows"
)

var sampleAccession = regexp.MustCompile(`(?i)^(X?TCGA[-._]\w\w[-._]\w{4}|GTEX[-._]|GSM\d+|[SED]RR\d+)`)

// orient turns the sheets that have their samples in rows. What their names look like decides
// first, then the names that they share with the sample table, then those shared with each other.
func (l *Loader) orient(sheets []*source, samples *tsv.Table, known *annotation.Table) error {
	var sampleNames []string
	if samples != nil {
		for _, j := range append(plainHeader(samples.Header).all(sampleHeadings), 0) {
			sampleNames = append(sampleNames, column(samples, j)...)
		}
	}
	var open []*source
	settle := func(s *source, o Orientation) {
		if o == SamplesInRows {
			s.transpose()
			s.name += " with samples in rows"
		}
		sampleNames = append(sampleNames, s.cols...)
	}
	for _, s := range sheets {
		if s.oneSample() || s.signs != "" || s.matrixLayout == gctLayout {
			settle(s, SamplesInColumns) // as these layouts always have them
		} else if o := l.Inputs.Orientation; o != "" && o != "auto" {
			settle(s, o)
		} else if o := s.orientationByLooks(known); o != "" {
			settle(s, o)
		} else {
			open = append(open, s)
		}
	}
	for i, s := range open {
		index := newSampleIndex(sampleNames)
		inRows, inCols := index.count(s.rows), index.count(s.cols)
		for _, other := range open[i+1:] {
			if inRows+inCols == 0 && other.role != s.role {
				index = newSampleIndex(slices.Concat(other.rows, other.cols))
				inRows, inCols = index.count(s.rows), index.count(s.cols)
			}
		}
		switch {
		case inRows > 2*inCols && 2*inRows >= min(len(s.rows), len(index.exact)/4):
			settle(s, SamplesInRows)
		case inCols > 2*inRows, 2*inCols > len(s.cols) && 2*inRows < len(s.rows), inRows+inCols == 0 && !s.mayBeTurned():
			settle(s, SamplesInColumns)
		default:
			return inFile(s.path, fmt.Errorf("its names do not tell whether the samples are the %d rows or the %d columns: give --orientation %s or %s",
				len(s.rows), len(s.cols), SamplesInColumns, SamplesInRows))
		}
	}
	return nil
}

// mayBeTurned reports whether a sheet is wider than long, and either wider than cohorts are
// or with names as varied as gene symbols across the top and as alike as samples' down the side.
func (s *sheet) mayBeTurned() bool {
	starts := func(names []string) int {
		seen := map[string]bool{}
		for _, name := range names {
			seen[name[:min(len(name), 2)]] = true
		}
		return len(seen)
	}
	return len(s.cols) > len(s.rows) && (len(s.cols) > 5000 || starts(s.cols) > max(20, 3*starts(s.rows)) && !most(s.cols, func(name string) bool { return name < "A" }))
}

func (s *sheet) orientationByLooks(known *annotation.Table) Orientation {
	isGene := func(id string) bool {
		return annotation.IsEnsembl(id) || annotation.IsMiRNA(id) || len(id) > 3 && id[0] > '9' && known.Knows(id)
	}
	upright := most(s.rows, isGene) || most(s.cols, sampleAccession.MatchString)
	turned := most(s.cols, isGene) || most(s.rows, sampleAccession.MatchString)
	switch {
	case upright == turned:
		return ""
	case turned:
		return SamplesInRows
	}
	return SamplesInColumns
}

// most reports whether most of the names, judged by an even spread of them, pass a test.
func most(names []string, test func(string) bool) bool {
	balance := 0
	for i := 0; i < len(names); i += len(names)/200 + 1 {
		if balance--; test(names[i]) {
			balance += 2
		}
	}
	return balance > 0
}
