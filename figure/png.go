package figure

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	dotsPerUnit = 4    // 400 to the inch
	mostDots    = 8000 // along one side
)

// WritePNG writes the figure as an image of 400 dots to the inch, or fewer if it is over 20 inches long.
func (f *Figure) WritePNG(out io.Writer) error {
	page := f.page()
	zoom := min(dotsPerUnit, mostDots/max(page.width(), page.height()))
	b := bitmap{gg.NewContext(int(math.Ceil(zoom*page.width())), int(math.Ceil(zoom*page.height()))), zoom}
	b.SetColor(white.nrgba())
	b.Clear()
	b.SetLineCapButt()
	b.Scale(zoom, zoom)
	b.Translate(-page.left, -page.top)
	f.paint(b)
	var file bytes.Buffer
	if err := b.EncodePNG(&file); err != nil {
		return err
	}
	const header = 33 // the signature and the IHDR chunk
	_, err := out.Write(slices.Insert(file.Bytes(), header, resolutionChunk(zoom)...))
	return err
}

// resolutionChunk returns the pHYs chunk, which image/png does not write and journals check.
func resolutionChunk(zoom float64) []byte {
	const unitsPerMetre, inMetres = 100 / 0.0254, 1
	dots, order := uint32(math.Round(zoom*unitsPerMetre)), binary.BigEndian
	body := append(order.AppendUint32(order.AppendUint32([]byte("pHYs"), dots), dots), inMetres)
	return slices.Concat(order.AppendUint32(nil, uint32(len(body)-len("pHYs"))), body, order.AppendUint32(nil, crc32.ChecksumIEEE(body)))
}

type bitmap struct {
	*gg.Context
	zoom float64
}

// finish fills and strokes the outline that has been traced.
func (b bitmap) finish(s style) {
	if s.fill != 0 {
		b.SetColor(s.fill.nrgba())
		b.FillPreserve()
	}
	if s.stroke != 0 {
		b.SetColor(s.stroke.nrgba())
		b.SetLineWidth(b.zoom * s.width)
		if b.SetDash(); s.dashed {
			b.SetDash(b.zoom*dashes[0], b.zoom*dashes[1])
		}
		b.StrokePreserve()
	}
	b.ClearPath()
}

func (b bitmap) path(p path) {
	for _, at := range p.points {
		b.LineTo(at.x, at.y)
	}
	if p.closed {
		b.ClosePath()
	}
	b.finish(p.style)
}

func (b bitmap) dots(d dots) {
	for _, at := range d.centres {
		b.DrawCircle(at.x, at.y, d.radius)
		b.finish(d.style)
	}
}

func (b bitmap) label(l label) {
	b.Push()
	defer b.Pop()
	b.Translate(l.at.x, l.at.y)
	if l.upwards {
		b.Rotate(-math.Pi / 2)
	}
	text := l.inTypeface()
	b.Translate(-l.anchor*l.advance(text), l.baseline())
	b.Scale(l.height()/em, l.height()/em)
	var scratch sfnt.Buffer
	for _, letter := range text {
		glyph, width := l.typeface().glyph(&scratch, letter)
		outline, _ := l.typeface().parsed().LoadGlyph(&scratch, glyph, fixed.Int26_6(em), nil)
		b.trace(outline)
		b.Translate(width*em, 0)
	}
	b.finish(style{fill: l.ink()})
}

// trace follows a TrueType outline, which has only lines and quadratic curves.
func (b bitmap) trace(outline sfnt.Segments) {
	for _, s := range outline {
		x, y := float64(s.Args[0].X), float64(s.Args[0].Y)
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			b.MoveTo(x, y)
		case sfnt.SegmentOpLineTo:
			b.LineTo(x, y)
		default:
			b.QuadraticTo(x, y, float64(s.Args[1].X), float64(s.Args[1].Y))
		}
	}
}

func (b bitmap) raster(r raster) {
	pixel := func(x, y float64) image.Point {
		x, y = b.TransformPoint(x, y)
		return image.Pt(int(math.Round(x)), int(math.Round(y)))
	}
	place := image.Rectangle{pixel(r.left, r.top), pixel(r.right, r.bottom)}
	draw.NearestNeighbor.Scale(b.Image().(draw.Image), place, r.pixels, r.pixels.Rect, draw.Src, nil)
}
