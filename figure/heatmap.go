package figure

import (
	"image"
	"math"
	"slices"
)

// Heatmap is a table of numbers shown as colours.
type Heatmap struct {
	Notes                 []string    // a title, then lines below it
	Rows, Columns         []string    // names; left out where they would not fit
	Values                [][]float64 // by row; NaN is grey
	RowTitle, ColumnTitle string
	Scale                 string // what the colours measure
	// Limit, if positive, makes the colours diverge from -Limit to Limit. Otherwise they show shares, from 0 to 1.
	Limit float64
	Texts [][]string // written in the cells, if given
	// Bands name consecutive columns, such as the samples of one subtype.
	Bands []Band
}

// Band is a run of columns of one class.
type Band struct {
	Name    string
	Colour  Colour
	Columns int
}

// Draw draws the heat map.
func (p Heatmap) Draw() *Figure {
	var values span
	for _, row := range p.Values {
		values.add(row...)
	}
	ragged := func(row []float64) bool { return len(row) != len(p.Columns) }
	if !values.any || len(p.Values) != len(p.Rows) || slices.ContainsFunc(p.Values, ragged) {
		return nil
	}
	colours, values := sequential, span{0, 1, true}
	if p.Limit > 0 {
		colours, values = diverging, span{-p.Limit, p.Limit, true}
	}
	f, cell := &Figure{}, p.cell()
	area := box{0, 0, cell.x * float64(len(p.Columns)), cell.y * float64(len(p.Rows))}
	shade := func(i, j int) Colour { return colours.at(values.share(p.Values[i][j])) }
	if p.Texts != nil {
		f.writtenCells(p, cell, shade)
	} else {
		pixels := image.NewNRGBA(image.Rect(0, 0, len(p.Columns), len(p.Rows)))
		for i, row := range p.Values {
			for j := range row {
				pixels.SetNRGBA(j, i, shade(i, j).nrgba())
			}
		}
		f.add(raster{area, pixels})
	}
	f.heatmapNames(p, cell, area)
	f.bands(p.Bands, cell.x, area)
	f.colourBar(colours, values, p.Scale, area.left)
	f.notes(p.Notes, area.left)
	return f
}

// cell returns the width and height of a cell.
func (p Heatmap) cell() point {
	rows, columns := float64(len(p.Rows)), float64(len(p.Columns))
	cell := point{min(520/columns, 20), min(780/rows, max(13, 60/rows), 30)}
	if p.Texts != nil {
		cell = point{36, min(max(240/rows, 16), 34)}
		for _, row := range p.Texts {
			cell.x = max(cell.x, font{}.widest(row)+10)
		}
	}
	if names := (font{size: smallSize}).widest(p.Columns) + 6; names*columns <= 360 {
		cell.x = max(cell.x, names) // so that they can lie flat
	}
	return cell
}

func (f *Figure) writtenCells(p Heatmap, cell point, shade func(i, j int) Colour) {
	for i, row := range p.Values {
		for j := range row {
			b := box{float64(j) * cell.x, float64(i) * cell.y, float64(j+1) * cell.x, float64(i+1) * cell.y}
			f.rectangle(style{fill: shade(i, j)}, b.grown(-0.5))
			if i < len(p.Texts) && j < len(p.Texts[i]) {
				f.write(b.centre(), p.Texts[i][j], font{anchor: middle, colour: shade(i, j).contrast()})
			}
		}
	}
}

func (f *Figure) heatmapNames(p Heatmap, cell point, area box) {
	how := font{size: smallSize, anchor: end}
	if cell.y >= smallSize {
		for i, row := range p.Rows {
			f.write(point{area.left - 5, (float64(i) + 0.5) * cell.y}, name(row), how)
		}
	}
	f.write(point{f.extent.left - 11, area.centre().y}, p.RowTitle, font{anchor: middle, upwards: true})
	flat := how.widest(p.Columns)+4 <= cell.x
	for j, column := range p.Columns {
		switch x := (float64(j) + 0.5) * cell.x; {
		case flat:
			f.write(point{x, area.bottom + 9}, column, font{size: smallSize, anchor: middle})
		case cell.x >= smallSize:
			f.write(point{x, area.bottom + 5}, how.shorten(column, 170), font{size: smallSize, anchor: end, upwards: true})
		}
	}
	f.write(point{area.centre().x, f.extent.bottom + 11}, p.ColumnTitle, font{anchor: middle})
}

// bands marks classes of columns above an area. They are named in place if all fit, and else in a legend.
func (f *Figure) bands(bands []Band, columnWidth float64, area box) {
	fit := !slices.ContainsFunc(bands, func(b Band) bool { return font{}.width(b.Name)+4 > columnWidth*float64(b.Columns) })
	var keys []Key
	left := area.left
	for i, band := range bands {
		b := box{left, area.top - 10, math.Min(left+columnWidth*float64(band.Columns), area.right), area.top - 3}
		f.rectangle(style{fill: band.Colour}, b)
		if i > 0 {
			f.line(style{stroke: white, width: 1.2}, point{left, b.top}, point{left, area.bottom})
		}
		if fit {
			f.write(point{b.centre().x, b.top - 8}, band.Name, font{anchor: middle})
		} else {
			keys = append(keys, Key{band.Name, band.Colour, Bars})
		}
		left = b.right
	}
	f.legend(keys, area.left, max(area.right, area.left+260))
}
