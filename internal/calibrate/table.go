package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/stats"
)

// A row holds a scenario's outcomes, by the number of samples.
type row struct {
	scenario
	cells map[int][]outcome
	// lead is the default's, in a positive control.
	lead, leadStdErr float64
}

func (r row) samples() []int { return slices.Sorted(maps.Keys(r.cells)) }

func (r row) all() (cells [][]outcome) {
	for _, samples := range r.samples() {
		cells = append(cells, r.cells[samples])
	}
	return cells
}

// faults lists where the default misses its level, or trails the published procedure, beyond sampling error.
func (r row) faults() (faults []string) {
	if r.limit {
		return nil
	}
	for _, samples := range r.samples() {
		byDefault, _ := split(r.cells[samples])
		if e := errorRate(byDefault); e.exceedsLevel() {
			faults = append(faults, fmt.Sprintf("with %d samples, %s%% of null p-values are below %g", samples, e, level))
		}
		if fdr := falseDiscoveryRate(byDefault); fdr.exceedsLevel() {
			faults = append(faults, fmt.Sprintf("with %d samples, the false discovery rate is %s%%", samples, fdr))
		}
	}
	byDefault, _ := split(slices.Concat(r.all()...))
	if fdr := falseDiscoveryRate(byDefault); fdr.exceedsLevel() {
		faults = append(faults, fmt.Sprintf("the false discovery rate is %s%%", fdr))
	}
	if r.lead < -zFault*r.leadStdErr {
		faults = append(faults, fmt.Sprintf("the published procedure finds %.0f points more", -100*r.lead))
	}
	return faults
}

// String gives a rate in percent, with its 95% interval.
func (r rate) String() string {
	if r.items == 0 {
		return "none tested"
	}
	low, high := r.bounds(z95)
	return fmt.Sprintf("%s (%s–%s)", percent(r.share), percent(low), percent(high))
}

func percent(share float64) string {
	if share > 0 && share < 0.0995 {
		return fmt.Sprintf("%.1f", 100*share)
	}
	return fmt.Sprintf("%.0f", 100*share)
}

// markdown returns a test's section of docs/trust.md.
func markdown(t test, rows []row) string {
	negative := slices.DeleteFunc(slices.Clone(rows), row.positive)
	positive := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.positive() })
	return fmt.Sprintf("### %s\n\n", t.name) +
		table("Null "+t.item, negative, errorCell, []string{"Any call"}, func(r row) []string { return []string{fdrCell(r)} }) +
		table("Planted "+t.item, positive, powerCell, []string{"Lead", "FDR"}, func(r row) []string { return []string{leadCell(r), fdrCell(r)} })
}

// table has a column for each number of samples, and then some for the whole row.
func table(title string, rows []row, cell func([]outcome) string, last []string, lastCells func(row) []string) string {
	if len(rows) == 0 {
		return ""
	}
	var columns []int
	for _, r := range rows {
		columns = append(columns, r.samples()...)
	}
	columns = stats.Distinct(columns)
	header := []string{title}
	for _, samples := range columns {
		if header = append(header, words.Count(samples, "sample")); samples == 0 {
			header[len(header)-1] = "Rate"
		}
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{line(append(header, last...)), strings.Repeat("|---", len(header)+len(last)) + "|"}
	for _, r := range rows {
		cells := make([]string, 1+len(columns))
		if cells[0] = r.name; len(r.faults()) > 0 {
			cells[0] = "**" + r.name + "**"
		}
		for samples, outcomes := range r.cells {
			cells[1+slices.Index(columns, samples)] = cell(outcomes)
		}
		lines = append(lines, line(append(cells, lastCells(r)...)))
	}
	return strings.Join(lines, "\n") + "\n\n"
}

// both gives a rate by default and, in italics, as published.
func both(outcomes []outcome, rateOf func([][]verdict) rate) string {
	byDefault, published := split(outcomes)
	if published == nil {
		return rateOf(byDefault).String()
	}
	return fmt.Sprintf("%s<br>*%s*", rateOf(byDefault), rateOf(published))
}

func errorCell(outcomes []outcome) string { return both(outcomes, errorRate) }

func fdrCell(r row) string { return both(slices.Concat(r.all()...), falseDiscoveryRate) }

func powerCell(outcomes []outcome) string {
	byDefault, published := split(outcomes)
	if published == nil {
		return calledRate(byDefault).String()
	}
	return fmt.Sprintf("%s<br>%.0f : *%.0f*", calledRate(byDefault), 100*matchedPower(slices.Concat(byDefault...)), 100*matchedPower(slices.Concat(published...)))
}

func leadCell(r row) string {
	if r.effort.published == unpublished {
		return ""
	}
	return fmt.Sprintf("%+.1f ± %.1f", 100*r.lead, 100*z95*r.leadStdErr)
}
