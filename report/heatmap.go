package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/matrix"
	"github.com/spicule-bio/spicule/numeric/eigen"
	"github.com/spicule-bio/spicule/stats"
)

// mostProfiles is as many rows as a heat map shows.
const mostProfiles = 32

// profiles is a table with a column for each sample.
type profiles struct {
	samples []string
	rows    []profile
}

type profile struct {
	name   string
	values []float64
}

// profiles reads those rows of a table that name gives a name to. Its samples begin at some column.
func (s *stage) profiles(file string, firstSample int, name func(row) string) profiles {
	var rows []profile
	header, ok := s.scan(file, func(r row) {
		if text := name(r); text != "" && len(r.cells) > firstSample {
			rows = append(rows, profile{strings.Clone(text), tsv.Numbers(r.cells[firstSample:])}) // a copy, so that the row can be freed
		}
	})
	if !ok || len(rows) == 0 {
		return profiles{}
	}
	return profiles{header[firstSample:], rows}
}

func firstCell(r row) string { return r.cells[0] }

// classed is a division of samples.
type classed struct {
	names   []string // sorted
	members [][]int  // of each class
	others  []int
}

func classify(samples []string, classOf map[string]string) classed {
	c := classed{names: distinct(each(samples, func(sample string) string { return classOf[sample] }))}
	c.members = make([][]int, len(c.names))
	for j, sample := range samples {
		if k, ok := slices.BinarySearch(c.names, classOf[sample]); ok {
			c.members[k] = append(c.members[k], j)
		} else {
			c.others = append(c.others, j)
		}
	}
	return c
}

// standardised returns z-scores, in which missing values stay missing, and the standard deviation.
func standardised(values []float64) (z []float64, sd float64) {
	mean, sd := stats.MeanSD(present(values))
	return each(values, func(v float64) float64 { return (v - mean) / cmp.Or(sd, 1) }), sd
}

func present(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
}

// classHeatmap returns the z-scores of the rows that differ most between classes, with samples by
// class and rows by the class in which they are highest. Without classes it takes the rows that
// vary most, and orders both by the first principal component.
func (s *stage) classHeatmap(p profiles, classOf map[string]string) figure.Heatmap {
	type candidate struct {
		profile
		merit, place float64
		turn         int
	}
	classes := classify(p.samples, classOf)
	rows := each(p.rows, func(r profile) candidate {
		z, sd := standardised(r.values)
		if len(classes.names) < 2 {
			return candidate{profile{r.name, z}, sd, 0, 0}
		}
		means, between := make([]float64, len(classes.names)), 0.0
		for k, members := range classes.members {
			means[k] = stats.Mean(present(stats.Pick(z, members)))
			between += float64(len(members)) * means[k] * means[k]
		}
		return candidate{profile{r.name, z}, between, float64(stats.OrderDown(means)[0]), 0}
	})
	slices.SortStableFunc(rows, func(a, b candidate) int { return cmp.Compare(b.merit, a.merit) })
	turns := map[float64]int{} // so that every class gets its best rows
	for i, r := range rows {
		rows[i].turn = turns[r.place]
		turns[r.place]++
	}
	slices.SortStableFunc(rows, func(a, b candidate) int { return a.turn - b.turn })
	rows = rows[:min(len(rows), mostProfiles)]

	plot := figure.Heatmap{Scale: "z-score", Limit: 2.5}
	order := slices.Concat(slices.Concat(classes.members...), classes.others)
	if len(classes.names) < 2 {
		loadings, scores := firstComponent(each(rows, func(c candidate) []float64 { return c.values }))
		for i := range rows {
			rows[i].place = -loadings[i]
		}
		order = stats.OrderDown(scores)
	} else {
		for k, class := range classes.names {
			plot.Bands = append(plot.Bands, figure.Band{Name: class, Colour: s.study.classColour(class), Columns: len(classes.members[k])})
		}
		if len(classes.others) > 0 {
			plot.Bands = append(plot.Bands, figure.Band{Name: "No label", Colour: figure.Grey, Columns: len(classes.others)})
		}
	}
	slices.SortStableFunc(rows, func(a, b candidate) int { return cmp.Compare(a.place, b.place) })
	plot.Columns, plot.ColumnTitle = stats.Pick(p.samples, order), "Samples (n = "+number(float64(len(order)))+")"
	for _, r := range rows {
		plot.Rows, plot.Values = append(plot.Rows, r.name), append(plot.Values, stats.Pick(r.values, order))
	}
	return plot
}

// topProfiles says, if a classHeatmap shows only some rows, how they were chosen.
func topProfiles(plot figure.Heatmap, all profiles, what string) string {
	if len(plot.Rows) == len(all.rows) {
		return ""
	}
	return topOf(len(plot.Rows), len(all.rows), what) + " They are those that " + choose(len(plot.Bands) > 0, "differ most between the classes.", "vary most.")
}

// firstComponent returns the leading singular vectors of some rows, signed like their mean. Missing values count as 0.
func firstComponent(rows [][]float64) (loadings, scores []float64) {
	m := matrix.FromRows(rows)
	if len(m.Data) == 0 {
		return make([]float64, m.Rows), nil
	}
	for i, v := range m.Data {
		if !finite(v) {
			m.Data[i] = 0
		}
	}
	_, scores = eigen.Component(m)
	if stats.Mean(matrix.Project(m, scores)) < 0 {
		matrix.Axpy(-2, scores, scores)
	}
	return matrix.Project(m, scores), scores
}

// crossTable returns a heat map of one column of numbers by two columns of names, in the order that they appear.
// A cell without a row gets the absent value.
func crossTable(t table, rowName, columnName func(row) string, value func(row) float64, absent float64) figure.Heatmap {
	var plot figure.Heatmap
	for _, r := range t.rows {
		plot.Rows, plot.Columns = appendNew(plot.Rows, rowName(r)), appendNew(plot.Columns, columnName(r))
	}
	for range plot.Rows {
		plot.Values = append(plot.Values, slices.Repeat([]float64{absent}, len(plot.Columns)))
	}
	for _, r := range t.rows {
		plot.Values[slices.Index(plot.Rows, rowName(r))][slices.Index(plot.Columns, columnName(r))] = value(r)
	}
	return plot
}

// reach returns how far from 0 the values of a heat map go, so that no colour need be capped.
func reach(plot figure.Heatmap) (limit float64) {
	for _, v := range present(slices.Concat(plot.Values...)) {
		limit = max(limit, v, -v)
	}
	return limit
}

// writeValues has the cells of a heat map show their values.
func writeValues(plot *figure.Heatmap, spell func(float64) string) {
	plot.Texts = each(plot.Values, func(values []float64) []string {
		return each(values, func(v float64) string { return choose(finite(v), spell(v), "") })
	})
}

func textOf(column string) func(row) string { return func(r row) string { return r.text(column) } }

func numberOf(column string) func(row) float64 {
	return func(r row) float64 { return r.number(column) }
}
