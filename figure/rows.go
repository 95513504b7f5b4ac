package figure

import (
	"cmp"
	"math"
	"slices"
)

// Row is one named value of a Rows plot.
type Row struct {
	Name      string
	Group     string // rows of a group lie together, under its name
	Value     float64
	Low, High float64  // an interval, drawn if Low < High
	Control   float64  // what the value is to be compared with, if the plot has controls
	Size      float64  // sets the area of the dot, if positive
	Colour    Colour   // Blue if not set
	Notes     []string // a text for each of the plot's Columns
}

// Rows is a plot of named values, one to a line: bars, ranked dots or a forest plot.
type Rows struct {
	X       Axis
	Rows    []Row
	Shape   Shape    // Points or Bars
	Columns []string // the headings of the rows' notes
	Keys    []Key
	Control string // names the rows' controls, which are drawn only if it is set
}

const rowHeight, lineHeight = 16, 11.5

// ring is the style of a control.
var ring = style{fill: white, stroke: muted, width: 1}

// Draw draws the plot.
func (p Rows) Draw() *Figure {
	rows := slices.DeleteFunc(slices.Clone(p.Rows), func(r Row) bool { return !finite(p.X.transform(r.Value)) })
	if len(rows) == 0 {
		return nil
	}
	values, largest := p.values(rows)
	names, levels, bottom := layRows(rows)
	if p.Shape == Bars {
		p.X.Holds = append([]float64{0}, p.X.Holds...)
	}
	f, area := &Figure{}, box{0, 0, 220, bottom}
	x := p.X.fit(area.left, area.right, values)
	if p.Shape != Bars {
		x = x.inset()
	}
	ticks, _ := x.across()
	for _, v := range ticks {
		f.line(gridLine, point{x.at(v), area.top}, point{x.at(v), area.bottom})
	}
	for i, r := range rows {
		top := levels[i] - lineHeight*float64(max(len(names[i])-1, 0))/2
		if startsGroup(rows, i) {
			f.write(point{area.left - 9, top - rowHeight}, name(r.Group), font{anchor: end, bold: true})
		}
		for k, line := range names[i] {
			f.write(point{area.left - 9, top + lineHeight*float64(k)}, line, font{anchor: end})
		}
		if p.Control != "" {
			control := point{x.at(r.Control), levels[i]}
			f.line(style{stroke: Grey, width: 1}, control, point{x.at(r.Value), levels[i]})
			f.circles(ring, 3.2, control)
		}
		f.row(r, p.Shape, x, levels[i], largest)
	}
	if p.Control != "" {
		p.Keys = append(slices.Clip(p.Keys), Key{Name: p.Control})
	}
	f.bottomAxis(x, area)
	f.noteColumns(p.Columns, rows, levels, area.right+14)
	f.legend(p.Keys, area.left, max(f.extent.right, area.right+60))
	return f
}

// values returns all that the axis must hold, and the size of the largest dot.
func (p Rows) values(rows []Row) (values []float64, largest float64) {
	for _, r := range rows {
		if values = append(values, r.Value); r.Low < r.High {
			values = append(values, r.Low, r.High)
		}
		if p.Control != "" {
			values = append(values, r.Control)
		}
		if finite(r.Size) {
			largest = max(largest, r.Size)
		}
	}
	return values, largest
}

// layRows returns the lines of each row's name, the level of its middle, and where the last row ends.
func layRows(rows []Row) (names [][]string, levels []float64, bottom float64) {
	bottom = 2
	for i, r := range rows {
		if startsGroup(rows, i) {
			bottom += rowHeight + 3
		}
		lines := font{}.lines(r.Name, longestName)
		height := rowHeight + lineHeight*float64(max(len(lines)-1, 0))
		names, levels, bottom = append(names, lines), append(levels, bottom+height/2), bottom+height
	}
	return names, levels, bottom + 2
}

func startsGroup(rows []Row, i int) bool {
	return rows[i].Group != "" && (i == 0 || rows[i].Group != rows[i-1].Group)
}

func (f *Figure) row(r Row, shape Shape, x scale, y, largest float64) {
	colour := cmp.Or(r.Colour, Blue)
	whisker := style{stroke: colour, width: 1.4}
	if shape == Bars {
		f.rectangle(style{fill: colour}, box{x.at(0), y - 5.5, x.at(r.Value), y + 5.5})
		whisker = style{stroke: Ink, width: 1}
	}
	if r.Low < r.High {
		// An end that the axis cannot show runs to its edge.
		low, high := x.at(r.Low), x.at(r.High)
		if !finite(low) {
			low = x.from
		}
		if !finite(high) {
			high = x.to
		}
		f.line(whisker, point{low, y}, point{high, y})
	}
	if shape != Bars {
		radius := 3.6
		if r.Size > 0 && finite(r.Size) {
			radius = max(6.5*math.Sqrt(r.Size/largest), 2)
		}
		f.circles(style{fill: colour}, radius, point{x.at(r.Value), y})
	}
}

// noteColumns writes the rows' notes in columns, from left onwards.
func (f *Figure) noteColumns(headings []string, rows []Row, levels []float64, left float64) {
	plain, strong := font{size: smallSize, anchor: end}, font{size: smallSize, anchor: end, bold: true}
	for j, heading := range headings {
		left = max(left, f.extent.right+8)
		notes := make([]string, len(rows))
		for i, r := range rows {
			if j < len(r.Notes) {
				notes[i] = name(r.Notes[j])
			}
		}
		right := left + max(plain.widest(notes), strong.width(heading))
		f.write(point{right, -7}, heading, strong)
		for i, note := range notes {
			f.write(point{right, levels[i]}, note, plain)
		}
	}
}
