package table

import (
	"regexp"
	"slices"
	"strings"
)

// sampleRows is the number of rows from which a table's dialect and columns are told.
const sampleRows = 200

// mostHeadLines is the number of lines in which they are looked for.
const mostHeadLines = 10_000

// headRow is a row at the start of a table, with the text from its first byte on.
type headRow struct {
	Row
	from   string
	remark bool
}

// headRows splits text until it has so many rows that are not remarks. It leaves out empty rows.
func (r *Reader) headRows(text string, s separator, most int) (rows []headRow) {
	for line, plain := 1, 0; text != "" && plain < most && line <= mostHeadLines; {
		cells, rest, lines := s.cut(text, nil)
		row := headRow{Row: Row{Line: line, cells: cells, table: r}, from: text}
		if count, _ := row.filled(); count > 0 {
			row.remark = row.isRemark(plain > 0)
			if rows = append(rows, row); !row.remark {
				plain++
			}
		}
		text, line = rest, line+lines
	}
	return rows
}

var notDecimalComma = regexp.MustCompile(`\D,|,\D`)

// findSeparator returns tabs if they split most rows, and else the separator that splits
// the most rows evenly. Spaces come last, unless the only commas are decimal ones.
func (r *Reader) findSeparator(text string) separator {
	best, bestEven := oneColumn, 0
	for _, s := range []separator{'\t', ';', ',', '|', ' '} {
		rows := slices.DeleteFunc(r.headRows(text, s, 40), func(row headRow) bool { return row.remark })
		width, even := usualWidth(rows)
		split := 0
		for _, row := range rows {
			if row.Len() > 1 {
				split++
			}
			if row.Len() == width-1 && width > 2 && row.Line == rows[0].Line {
				even++ // R's short header
			}
		}
		switch {
		case split == 0 || 2*split < len(rows):
		case s == '\t':
			return s
		case s == ' ' && best != oneColumn && (best != ',' || notDecimalComma.MatchString(text[len(text)-len(rows[len(rows)/2].from):])):
		case width > 1 && even > bestEven:
			best, bestEven = s, even
		}
	}
	return best
}

// usualWidth returns the commonest number of cells in a row, and how many rows have it. Later rows settle ties.
func usualWidth(rows []headRow) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		if row.remark {
			continue
		}
		if counts[row.Len()]++; counts[row.Len()] >= count {
			width, count = row.Len(), counts[row.Len()]
		}
	}
	return width, count
}

// findHeader returns the position of the first row that is neither a remark nor a title, or -1.
func findHeader(rows []headRow) int {
	width, _ := usualWidth(rows)
	fullest := 0
	for _, row := range rows {
		if count, _ := row.filled(); !row.remark && row.Len() == width {
			fullest = max(fullest, count)
		}
	}
	for i, row := range rows {
		count, span := row.filled()
		aboveNumber := i+1 < len(rows) && rows[i+1].hasNumber()
		switch {
		case row.remark:
			// BioGRID and STRING start the header with #. cBioPortal has four such lines above its header.
			if row.Text(0)[0] == '#' && count == width && width > 1 && aboveNumber && (i == 0 || rows[i-1].Len() != width) {
				return i
			}
		case i == 1 && slices.Contains([]string{"#1.2", "#1.3"}, rows[0].Text(0)):
			// the sizes of a GCT file
		case count == 1 && fullest > 1:
			if fullest == 2 && (span == 2 || aboveNumber && rows[i+1].IsNumber(1) && row.Len() == 1) {
				return i // one sample, under an empty or absent corner
			}
		case count >= fullest-1 && fullest != 3 || count >= fullest || aboveNumber && 2*count >= fullest || 2*count > fullest+1 || span >= fullest:
			return i
		}
	}
	return slices.IndexFunc(rows, func(row headRow) bool { return !row.remark })
}

func (r Row) hasNumber() bool {
	for j := range min(r.Len(), 100) {
		if r.IsNumber(j) {
			return true
		}
	}
	return false
}

// sniff finds the dialect, the header and the first rows.
func (r *Reader) sniff(text string) bool {
	r.separator = r.findSeparator(text)
	rows := r.headRows(text, r.separator, sampleRows)
	plain := make([]Row, len(rows))
	for i, row := range rows {
		plain[i] = row.Row
	}
	r.mark = findDecimalMark(plain, r.separator)
	at := findHeader(rows)
	if at < 0 {
		return false
	}
	header := rows[at]
	r.Above, r.First = plain[:at], header.Row
	r.Sample = slices.DeleteFunc(plain[at+1:], func(row Row) bool { return row.isRemark(true) })
	r.start, r.line, r.headerLine = len(text)-len(header.from), header.Line, header.Line

	r.Header = columnNames(header.Row, r.Sample)
	return true
}

// columnNames returns a name for each column that has a heading or holds something.
func columnNames(header Row, below []Row) []string {
	names := header.Texts()
	names[0] = strings.TrimSpace(strings.TrimPrefix(names[0], "#"))
	_, named := header.filled()
	used, longer := named, 0
	for _, row := range below {
		_, span := row.filled()
		if used = max(used, span); row.Len() == len(names)+1 && span > named {
			longer++
		}
	}
	if names[0] != "" && 2*longer > len(below) {
		return slices.Insert(names[:named], 0, "") // R leaves the row names without a heading
	}
	return names[:min(used, len(names))]
}
