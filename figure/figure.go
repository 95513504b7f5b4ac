// Package figure draws plots from plain data, and writes them as SVG, PNG or PDF.
//
// Each kind of plot is a struct with a Draw method, which skips values that are
// not finite, and returns nil if that leaves nothing to show. Every format gets
// the same marks, and the same data give the same bytes.
//
// Lengths are in units of 0.01 inch, and y grows downwards. A figure grows to
// hold whatever is drawn on it, so no label is ever cut.
package figure

import (
	"image"
	"math"
)

// margin is the blank border of a figure.
const margin = 4

// Figure is a finished drawing.
type Figure struct {
	marks  []mark
	extent box
}

// Size returns the width and height of the figure, in units of 0.01 inch.
func (f *Figure) Size() (width, height float64) {
	page := f.page()
	return page.width(), page.height()
}

// page returns the extent with its margin, in whole units.
func (f *Figure) page() box {
	b := f.extent.grown(margin)
	return box{math.Floor(b.left), math.Floor(b.top), math.Ceil(b.right), math.Ceil(b.bottom)}
}

// A mark is one of the four things that every format can paint.
type mark interface {
	bounds() box
	paint(surface)
}

// surface is a format in the making.
type surface interface {
	path(path)
	dots(dots)
	label(label)
	raster(raster)
}

// style says how to paint a shape. A colour that is not set paints nothing.
type style struct {
	fill, stroke Colour
	width        float64
	dashed       bool
}

// dashes are the lengths of a dash and a gap.
var dashes = []float64{4, 3}

// path is a line through points, or a polygon if it is closed.
type path struct {
	points []point
	closed bool
	style
}

// dots are circles of one size and style.
type dots struct {
	centres []point
	radius  float64
	style
}

// raster is an image whose pixels are stretched over a box, without smoothing.
type raster struct {
	box
	pixels *image.NRGBA
}

func (p path) bounds() box   { return around(p.points).grown(p.width / 2) }
func (d dots) bounds() box   { return around(d.centres).grown(d.radius + d.width/2) }
func (r raster) bounds() box { return r.box }

func (p path) paint(s surface)   { s.path(p) }
func (d dots) paint(s surface)   { s.dots(d) }
func (l label) paint(s surface)  { s.label(l) }
func (r raster) paint(s surface) { s.raster(r) }

// add draws a mark, unless it lies nowhere.
func (f *Figure) add(m mark) {
	b := m.bounds()
	if !finite(b.left, b.top, b.right, b.bottom) {
		return
	}
	if len(f.marks) > 0 {
		b = b.union(f.extent)
	}
	f.marks, f.extent = append(f.marks, m), b
}

func (f *Figure) paint(s surface) {
	for _, m := range f.marks {
		m.paint(s)
	}
}

func (f *Figure) line(s style, points ...point) { f.add(path{points, false, s}) }

func (f *Figure) polygon(s style, points ...point) { f.add(path{points, true, s}) }

func (f *Figure) rectangle(s style, b box) {
	f.polygon(s, point{b.left, b.top}, point{b.right, b.top}, point{b.right, b.bottom}, point{b.left, b.bottom})
}

func (f *Figure) circles(s style, radius float64, centres ...point) { f.add(dots{centres, radius, s}) }

// write draws one line of text.
func (f *Figure) write(at point, text string, how font) {
	if text != "" {
		f.add(label{at, printable(text), how})
	}
}

// Unprintable returns the labels with letters that PNG and PDF show as □, since the
// built-in font has only Latin, Greek and Cyrillic. An SVG keeps every letter.
func (f *Figure) Unprintable() (texts []string) {
	for _, m := range f.marks {
		if l, ok := m.(label); ok && l.inTypeface() != l.text {
			texts = append(texts, l.text)
		}
	}
	return texts
}
