package table

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// The ways in which a cell fails to be a number.
var (
	errNotNumber = errors.New("is not a number: correct it, or write NA if it is missing")
	errAmbiguous = errors.New("may have a decimal mark or a thousands mark: save the table with decimal points and no thousands marks")
)

var missing = map[string]bool{
	"": true, "na": true, "n/a": true, "#n/a": true, "<na>": true, "nan": true, "null": true, "-": true, "--": true, "'--": true, ".": true,
	"[not available]": true, "[not applicable]": true, "[not evaluated]": true, "[unknown]": true, "[discrepancy]": true,
}

// Missing reports whether a cell is one of the usual spellings of a missing value.
func Missing(cell string) bool { return len(cell) <= 16 && missing[strings.ToLower(cell)] }

// decimalMark is '.' or ',', or one of two values for a table whose first rows do not tell.
type decimalMark byte

const (
	likelyPoint decimalMark = 0    // 1.234 is a fraction, and 1,234 is refused
	eitherMark  decimalMark = '\n' // between semicolons, both are refused
)

var (
	spellings    = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2019", " ", "'", " ")
	thousandsOr  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	numberByMark = map[decimalMark]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([, ]\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`),
		',': regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([. ]\d{3})+)(,\d*)?|,\d+)([eE][-+]?\d+)?$`),
	}
	plainByMark = map[decimalMark]*strings.Replacer{
		'.': strings.NewReplacer(",", "", " ", ""),
		',': strings.NewReplacer(".", "", " ", "", ",", "."),
	}
)

// findDecimalMark returns the mark that most of the numbers which tell have.
func findDecimalMark(rows []Row, s separator) decimalMark {
	points, commas := 0, 0
	for _, row := range rows {
		for j := range min(row.Len(), 100) {
			if cell := row.Text(j); strings.ContainsAny(cell, ".,") && !thousandsOr.MatchString(cell) {
				if numberByMark['.'].MatchString(cell) {
					points++
				} else if numberByMark[','].MatchString(cell) {
					commas++
				}
			}
		}
	}
	switch {
	case commas > points:
		return ','
	case points > 0 || s == ',':
		return '.'
	case s == ';':
		return eitherMark
	}
	return likelyPoint
}

// parse reads a trimmed cell in any spelling. A missing value is NaN.
func (mark decimalMark) parse(cell string) (float64, error) {
	if Missing(cell) {
		return math.NaN(), nil
	}
	cell = strings.TrimSpace(spellings.Replace(cell))
	if mark == likelyPoint || mark == eitherMark {
		if thousandsOr.MatchString(cell) && (mark == eitherMark || strings.Contains(cell, ",")) {
			return 0, errAmbiguous
		}
		if mark = '.'; !numberByMark[mark].MatchString(cell) {
			mark = ','
		}
	}
	switch {
	case numberByMark[mark].MatchString(cell):
		cell = plainByMark[mark].Replace(cell)
	case !strings.HasPrefix(strings.ToLower(strings.TrimLeft(cell, "+-")), "inf"):
		return 0, errNotNumber
	}
	v, err := strconv.ParseFloat(cell, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errNotNumber
	}
	return v, nil
}
