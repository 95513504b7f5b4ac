package figure

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

// pointsPerUnit converts lengths to printers' points.
const pointsPerUnit = 0.72

// WritePDF writes the figure as a PDF page of its own size, with the font embedded.
func (f *Figure) WritePDF(out io.Writer) error {
	page := f.page()
	size := fpdf.SizeType{Wd: pointsPerUnit * page.width(), Ht: pointsPerUnit * page.height()}
	p := &pdf{Fpdf: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size}), page: page}
	p.SetCatalogSort(true)
	p.SetCreationDate(time.Unix(0, 0).UTC())
	p.SetModificationDate(time.Unix(0, 0).UTC())
	p.AddPage()
	p.SetLineJoinStyle("round")
	f.paint(p)
	return p.Output(out)
}

type pdf struct {
	*fpdf.Fpdf
	page    box
	fonts   []string // those embedded so far
	rasters int
}

func (p *pdf) place(at point) (x, y float64) {
	return pointsPerUnit * (at.x - p.page.left), pointsPerUnit * (at.y - p.page.top)
}

// choose makes c the colour of one kind of paint.
func (p *pdf) choose(set func(r, g, b int), c Colour) {
	v := c.nrgba()
	set(int(v.R), int(v.G), int(v.B))
	p.SetAlpha(c.opacity(), "Normal")
}

// draw fills and then strokes a shape, since each may have its own opacity.
func (p *pdf) draw(s style, shape func(operation string)) {
	if s.fill != 0 {
		p.choose(p.SetFillColor, s.fill)
		shape("F")
	}
	if s.stroke != 0 {
		p.choose(p.SetDrawColor, s.stroke)
		p.SetLineWidth(pointsPerUnit * s.width)
		if p.SetDashPattern(nil, 0); s.dashed {
			p.SetDashPattern([]float64{pointsPerUnit * dashes[0], pointsPerUnit * dashes[1]}, 0)
		}
		shape("D")
	}
}

func (p *pdf) path(shape path) {
	p.draw(shape.style, func(operation string) {
		p.MoveTo(p.place(shape.points[0]))
		for _, at := range shape.points[1:] {
			p.LineTo(p.place(at))
		}
		if shape.closed {
			p.ClosePath()
		}
		p.DrawPath(operation)
	})
}

func (p *pdf) dots(d dots) {
	p.draw(d.style, func(operation string) {
		for _, at := range d.centres {
			x, y := p.place(at)
			p.Circle(x, y, pointsPerUnit*d.radius, operation)
		}
	})
}

func (p *pdf) label(l label) {
	weight := ""
	if l.bold {
		weight = "B"
	}
	if !slices.Contains(p.fonts, weight) {
		p.fonts = append(p.fonts, weight)
		p.AddUTF8FontFromBytes("LiberationSans", weight, bytes.Clone(l.typeface().file)) // it writes in its copy
	}
	p.SetFont("LiberationSans", weight, pointsPerUnit*l.height())
	p.choose(p.SetTextColor, l.ink())
	x, y := p.place(l.at)
	if l.upwards {
		p.TransformBegin()
		defer p.TransformEnd()
		p.TransformRotate(90, x, y)
	}
	text := l.inTypeface()
	p.Text(x-pointsPerUnit*l.anchor*l.advance(text), y+pointsPerUnit*l.baseline(), text)
}

func (p *pdf) raster(r raster) {
	p.rasters++
	name, options := strconv.Itoa(p.rasters), fpdf.ImageOptions{ImageType: "PNG"}
	p.RegisterImageOptionsReader(name, options, bytes.NewReader(r.png()))
	p.SetAlpha(1, "Normal")
	x, y := p.place(point{r.left, r.top})
	p.ImageOptions(name, x, y, pointsPerUnit*r.width(), pointsPerUnit*r.height(), false, options, 0, "")
}
