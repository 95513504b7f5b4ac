package load

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/internal/words"
)

var totalRow = regexp.MustCompile(`(?i)^((grand )?totals?|sum|mean|average):?$`)

// tidy leaves a source with one row for each ID, and checks its sample names.
func (l *Loader) tidy(ctx context.Context, s *source) (err error) {
	seen := map[string]int{}
	for j, name := range s.cols {
		if first, repeated := seen[name]; repeated {
			return fmt.Errorf("the sample name %q is repeated (samples %d and %d): give each sample its own name, or remove one", name, first+1, j+1)
		}
		seen[name] = j
	}
	l.notef("%s: %s, of %s and %s.", s.path, s.name, words.Count(s.namedRows(), s.noun()), words.Count(len(s.cols), "sample"))
	l.drop("column", s.path, "text, not numbers", s.texts)
	l.drop("row", s.path, "a spreadsheet's summary", s.keepRows(func(i int) bool { return !totalRow.MatchString(s.rows[i]) }))
	if unnamed := s.keepRows(func(i int) bool { return isID(s.rows[i]) }); unnamed != nil {
		l.notef("%s: left out %s %s.", s.path, words.Count(len(unnamed), "row"), withoutID)
	}
	l.drop(s.noun(), s.path, "the Y chromosome's copy of a gene on the X", s.keepRows(func(i int) bool { return !annotation.IsPARY(s.rows[i]) }))
	if len(s.rows) == 0 {
		return errors.New("none of its rows has the ID of a gene or miRNA: put those in its first column")
	}
	for i, id := range s.rows {
		s.rows[i] = annotation.Unversioned(id)
	}
	l.warnOfDates(s.path, s.rows)
	if s.Survey, err = expr.NewSurvey(ctx, s.values); err != nil {
		return err
	}
	if repeated := s.mergeRepeats(func(sum, known float64) float64 { return sum / known }); repeated != nil {
		l.notef("%s: averaged the rows of %s (%s).", s.path, words.Count(len(repeated), "repeated "+s.noun()), words.List(repeated, 3))
	}
	return nil
}

// namedRows counts the rows of genes or miRNAs, as opposed to totals and rows without an ID.
func (s *sheet) namedRows() (n int) {
	for _, id := range s.rows {
		if isID(id) && !totalRow.MatchString(id) {
			n++
		}
	}
	return n
}

func (l *Loader) warnOfDates(path string, ids []string) {
	if dates := distinct(annotation.Dates(ids)); dates != nil && !l.isHanded(path) {
		l.warnf("%s has %s that a spreadsheet made from symbols such as MARCH1 or SEPT2 (%s). Such IDs match only as written: restore the symbols.",
			path, words.Count(len(dates), "date"), words.List(dates, 3))
	}
}
