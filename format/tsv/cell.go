// Package tsv writes Spicule's result tables and reads them back: tab-separated,
// with one header line, NA for what is missing, and ten significant digits.
package tsv

import (
	"math"
	"strconv"
	"strings"
)

// Missing is the cell of a value that is not known.
const Missing = "NA"

var flatten = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")

// Escape returns text as a cell that stays text: it has no tabs or line breaks,
// and an apostrophe keeps a spreadsheet from taking it for a formula.
func Escape(text string) string {
	text = flatten.Replace(text)
	if startsFormula(text) {
		return "'" + text
	}
	return text
}

// Unescape removes the apostrophe that Escape adds.
func Unescape(cell string) string {
	if strings.HasPrefix(cell, "'") && startsFormula(cell) {
		return cell[1:]
	}
	return cell
}

func startsFormula(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '=', '+', '-', '@': // these make a spreadsheet run a cell
			return true
		case '\'', '"':
		default:
			return false
		}
	}
	return false
}

func appendText(line []byte, text string) []byte {
	if text == "" {
		return append(line, Missing...)
	}
	text = Escape(text)
	if strings.Contains(text, `"`) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}

func appendNumber(line []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return append(line, Missing...)
	case math.IsInf(v, 1):
		return append(line, "Inf"...)
	case v == 0:
		return append(line, '0')
	}
	return strconv.AppendFloat(line, v, 'g', 10, 64)
}
