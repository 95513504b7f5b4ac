package figure

import (
	"image"
	"slices"
)

// Key is an entry of a legend.
type Key struct {
	Name   string
	Colour Colour // an open ring if not set
	Shape  Shape
}

// legend draws keys in rows above everything else, between two places.
func (f *Figure) legend(keys []Key, left, right float64) {
	const symbol, gap, keyHeight = 17, 10, 15
	var places []point
	var at point
	for _, key := range keys {
		width := symbol + font{}.width(name(key.Name))
		if at.x > 0 && left+at.x+width > right {
			at = point{0, at.y + keyHeight}
		}
		places = append(places, at)
		at.x += width + gap
	}
	top := f.extent.top - 13 - at.y
	for i, key := range keys {
		x, y := left+places[i].x, top+places[i].y
		switch {
		case key.Colour == 0:
			f.circles(ring, 3.2, point{x + 8, y})
		case key.Shape == Points:
			f.circles(style{fill: key.Colour}, 3.5, point{x + 8, y})
		case key.Shape == Bars || key.Shape == Tiles:
			f.rectangle(style{fill: key.Colour}, box{x + 3, y - 4.5, x + 12, y + 4.5})
		default:
			f.line(key.Shape.line(key.Colour), point{x, y}, point{x + 13, y})
		}
		f.write(point{x + symbol, y}, name(key.Name), font{})
	}
}

// colourBar draws the key of a ramp below everything else.
func (f *Figure) colourBar(colours ramp, values span, title string, left float64) {
	const steps = 64
	pixels := image.NewNRGBA(image.Rect(0, 0, steps, 1))
	for i := range steps {
		pixels.SetNRGBA(i, 0, colours.at((float64(i)+0.5)/steps).nrgba())
	}
	bar := box{left, f.extent.bottom + 12, left + 120, f.extent.bottom + 20}
	f.add(raster{bar, pixels})
	f.rectangle(style{stroke: Grey, width: 0.5}, bar)
	f.write(point{bar.right + 8, bar.centre().y - 1}, title, font{})
	s := scale{span: values, from: bar.left, to: bar.right}
	ticks, labels := s.across()
	for i, text := range labels {
		f.line(axisLine, point{s.at(ticks[i]), bar.bottom}, point{s.at(ticks[i]), bar.bottom + 3})
		f.writeIfFree(point{s.at(ticks[i]), bar.bottom + 10}, text, font{size: smallSize, anchor: middle})
	}
}

// notes writes lines above everything else. The first is a title.
func (f *Figure) notes(lines []string, left float64) {
	for i, line := range slices.Backward(lines) {
		how := font{size: smallSize, colour: muted}
		if i == 0 {
			how = font{bold: true}
		}
		for _, part := range slices.Backward(how.lines(line, 400)) {
			f.write(point{left, f.extent.top - 8}, part, how)
		}
	}
}
