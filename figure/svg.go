package figure

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"math"
	"strconv"

	"golang.org/x/image/draw"
)

// WriteSVG writes the figure as one svg element, fit for a file or an HTML page.
// Its text can be searched and edited.
func (f *Figure) WriteSVG(out io.Writer) error {
	var s svg
	page := f.page()
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%gin" height="%gin" viewBox="%g %g %g %g"`,
		page.width()/100, page.height()/100, page.left, page.top, page.width(), page.height())
	s.printf(` font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" font-size="%d" fill="%s" stroke-linejoin="round">`+"\n", normalSize, Ink.Hex())
	s.printf(`<rect x="%g" y="%g" width="%g" height="%g" fill="#fff"/>`+"\n", page.left, page.top, page.width(), page.height())
	f.paint(&s)
	s.WriteString("</svg>\n")
	_, err := s.WriteTo(out)
	return err
}

type svg struct{ bytes.Buffer }

func (s *svg) printf(format string, args ...any) { fmt.Fprintf(s, format, args...) }

// length spells a length to a ten-thousandth of an inch.
func length(v float64) string { return strconv.FormatFloat(math.Round(100*v)/100+0, 'f', -1, 64) }

func (s *svg) colour(attribute string, c Colour) {
	s.printf(` %s="%s"`, attribute, c.Hex())
	if c.opacity() < 1 {
		s.printf(` %s-opacity="%.2f"`, attribute, c.opacity())
	}
}

func (s *svg) style(st style) {
	if st.fill == 0 {
		s.WriteString(` fill="none"`)
	} else {
		s.colour("fill", st.fill)
	}
	if st.stroke == 0 {
		return
	}
	s.colour("stroke", st.stroke)
	s.printf(` stroke-width="%s"`, length(st.width))
	if st.dashed {
		s.printf(` stroke-dasharray="%g %g"`, dashes[0], dashes[1])
	}
}

func (s *svg) path(p path) {
	s.WriteString(`<path d="M`)
	for i, at := range p.points {
		if i > 0 {
			s.WriteByte(' ')
		}
		s.WriteString(length(at.x) + "," + length(at.y))
	}
	if p.closed {
		s.WriteByte('Z')
	}
	s.WriteByte('"')
	s.style(p.style)
	s.WriteString("/>\n")
}

func (s *svg) dots(d dots) {
	s.WriteString("<g")
	s.style(d.style)
	s.WriteByte('>')
	for _, at := range d.centres {
		s.printf(`<circle cx="%s" cy="%s" r="%s"/>`, length(at.x), length(at.y), length(d.radius))
	}
	s.WriteString("</g>\n")
}

func (s *svg) label(l label) {
	if l.upwards {
		s.printf(`<text transform="translate(%s %s) rotate(-90)"`, length(l.at.x+l.baseline()), length(l.at.y))
	} else {
		s.printf(`<text x="%s" y="%s"`, length(l.at.x), length(l.at.y+l.baseline()))
	}
	switch l.anchor {
	case middle:
		s.WriteString(` text-anchor="middle"`)
	case end:
		s.WriteString(` text-anchor="end"`)
	}
	if l.height() != normalSize {
		s.printf(` font-size="%s"`, length(l.height()))
	}
	if l.bold {
		s.WriteString(` font-weight="bold"`)
	}
	if l.ink() != Ink {
		s.colour("fill", l.ink())
	}
	s.WriteString(">" + html.EscapeString(l.text) + "</text>\n")
}

func (s *svg) raster(r raster) {
	s.printf(`<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none" style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>`+"\n",
		length(r.left), length(r.top), length(r.width()), length(r.height()), base64.StdEncoding.EncodeToString(r.png()))
}

// png returns the pixels, each repeated so often that a viewer which smooths images leaves their edges sharp.
func (r raster) png() []byte {
	const pixelsPerUnit = 2
	size := r.pixels.Rect.Size()
	across := int(math.Ceil(pixelsPerUnit * r.width() / float64(size.X)))
	down := int(math.Ceil(pixelsPerUnit * r.height() / float64(size.Y)))
	large := image.NewRGBA(image.Rect(0, 0, size.X*max(across, 1), size.Y*max(down, 1)))
	draw.NearestNeighbor.Scale(large, large.Rect, r.pixels, r.pixels.Rect, draw.Src, nil)
	var file bytes.Buffer
	_ = png.Encode(&file, large) // it fails only on an empty image
	return file.Bytes()
}
