package figure

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Shape is the way that a series is drawn.
type Shape int

// The shapes of a series.
const (
	Points Shape = iota
	Line
	DashedLine
	LineAndPoints
	Area  // a line, shaded down to the axis
	Bars  // bars that rise from the axis
	Tiles // squares, the darker the greater their count
)

func (s Shape) line(c Colour) style {
	if s == DashedLine {
		return style{stroke: c, width: 1.1, dashed: true}
	}
	return style{stroke: c, width: 1.6}
}

// Series is a set of points that are drawn alike.
type Series struct {
	Name   string // for the legend, which leaves out series without one
	X, Y   []float64
	Labels []string // of the first points; one that finds no room is left out
	Colour Colour   // Blue if not set
	Shape  Shape
	Width  float64   // of bars and tiles, on the axes
	Counts []float64 // of tiles
}

// XY is a plot of series against two axes: a scatter plot, curves or a histogram.
type XY struct {
	X, Y   Axis
	Series []Series // later ones cover earlier ones
}

// plotArea is the size of a plot that fills one column of a journal.
var plotArea = box{0, 0, 290, 200}

// Draw draws the plot.
func (p XY) Draw() *Figure {
	var shown []Series
	var xs, ys [][]float64
	for _, s := range p.Series {
		if s = s.within(p.X, p.Y); len(s.X) == 0 {
			continue
		}
		shown, xs, ys = append(shown, s), append(xs, s.X), append(ys, s.Y)
		xs = append(xs, []float64{slices.Min(s.X) - s.Width/2, slices.Max(s.X) + s.Width/2})
		if s.Shape == Tiles {
			ys = append(ys, []float64{slices.Min(s.Y) - s.Width/2, slices.Max(s.Y) + s.Width/2})
		}
	}
	if len(shown) == 0 {
		return nil
	}
	f, area := &Figure{}, plotArea
	x, y := p.X.fit(area.left, area.right, xs...), p.Y.fit(area.bottom, area.top, ys...)
	if !slices.ContainsFunc(shown, func(s Series) bool { return s.Shape == Bars || s.Shape == Area }) {
		x, y = x.inset(), y.inset()
	}
	var keys []Key
	for _, s := range shown {
		f.series(s, x, y)
		if s.Name != "" {
			keys = append(keys, Key{s.Name, s.Colour, s.Shape})
		}
	}
	f.bottomAxis(x, area)
	f.leftAxis(y, area)
	f.labelPoints(shown, x, y, area)
	f.legend(keys, area.left, area.right+30)
	return f
}

// within returns the series without the points that the axes cannot show.
func (s Series) within(x, y Axis) Series {
	kept := Series{Name: s.Name, Colour: cmp.Or(s.Colour, Blue), Shape: s.Shape, Width: s.Width}
	for i := range min(len(s.X), len(s.Y)) {
		if finite(x.transform(s.X[i]), y.transform(s.Y[i])) {
			kept.X, kept.Y = append(kept.X, s.X[i]), append(kept.Y, s.Y[i])
			if i < len(s.Labels) {
				kept.Labels = append(kept.Labels, s.Labels[i])
			}
			if i < len(s.Counts) {
				kept.Counts = append(kept.Counts, s.Counts[i])
			}
		}
	}
	return kept
}

func (s Series) places(x, y scale) []point {
	places := make([]point, len(s.X))
	for i := range places {
		places[i] = point{x.at(s.X[i]), y.at(s.Y[i])}
	}
	return places
}

func (f *Figure) series(s Series, x, y scale) {
	places, half := s.places(x, y), s.Width/2
	switch s.Shape {
	case Points:
		f.scatter(places, s.Colour)
	case Bars:
		for i, at := range places {
			bar := box{x.at(s.X[i] - half), at.y, x.at(s.X[i] + half), y.from}
			gap := min(0.5, bar.width()/8)
			f.rectangle(style{fill: s.Colour}, box{bar.left + gap, bar.top, bar.right - gap, bar.bottom})
		}
	case Tiles:
		var counts span
		counts.add(s.Counts...)
		for i, count := range s.Counts {
			shade := ramp{s.Colour.mix(white, 0.7), s.Colour, s.Colour.mix(Ink, 0.4)}.at(math.Log(count) / math.Log(counts.high+1))
			f.rectangle(style{fill: shade}, box{x.at(s.X[i] - half), y.at(s.Y[i] + half), x.at(s.X[i] + half), y.at(s.Y[i] - half)}.grown(0.1))
		}
	case Area:
		floor := []point{{places[len(places)-1].x, y.from}, {places[0].x, y.from}}
		f.polygon(style{fill: s.Colour.withOpacity(0.12)}, slices.Concat(places, floor)...)
		f.line(s.Shape.line(s.Colour), places...)
	case LineAndPoints:
		f.line(s.Shape.line(s.Colour), places...)
		f.circles(style{fill: s.Colour}, 2.6, places...)
	default:
		f.line(s.Shape.line(s.Colour), places...)
	}
}

// scatter draws points, the smaller the more there are. A crowd is counted on a
// fine grid and shaded by its density, so that a million points make a small file.
func (f *Figure) scatter(places []point, c Colour) {
	const crowd, cell, shades = 3000, 2.5, 8
	if len(places) <= crowd {
		radius := min(max(4.6-0.4*math.Log(float64(len(places))), 1.5), 3.6)
		f.circles(style{fill: c.withOpacity(0.75)}, radius, places...)
		return
	}
	counts, most := map[point]uint{}, uint(0)
	var cells []point
	for _, at := range places {
		at = point{cell * math.Round(at.x/cell), cell * math.Round(at.y/cell)}
		if counts[at]++; counts[at] == 1 {
			cells = append(cells, at)
		}
		most = max(most, counts[at])
	}
	var byShade [shades][]point
	for _, at := range cells {
		shade := (bits.Len(counts[at]) - 1) * (shades - 1) / max(bits.Len(most)-1, 1)
		byShade[shade] = append(byShade[shade], at)
	}
	for shade, centres := range byShade {
		f.circles(style{fill: c.mix(white, 0.5).mix(c.mix(Ink, 0.35), float64(shade)/(shades-1))}, 0.65*cell, centres...)
	}
}

// labelPoints names points where there is room beside them: clear of all points
// and rules if it can be, and else of all but one.
func (f *Figure) labelPoints(all []Series, x, y scale, area box) {
	if !slices.ContainsFunc(all, func(s Series) bool { return s.Labels != nil }) {
		return
	}
	var obstacles []box
	for _, s := range all {
		for _, at := range s.places(x, y) {
			obstacles = append(obstacles, box{at.x, at.y, at.x, at.y}.grown(3.5))
		}
	}
	for _, rule := range x.Rules {
		obstacles = append(obstacles, box{x.at(rule.At), area.top, x.at(rule.At), area.bottom})
	}
	for _, rule := range y.Rules {
		obstacles = append(obstacles, box{area.left, y.at(rule.At), area.right, y.at(rule.At)})
	}
	area.top, area.right = area.top-12, area.right+30
	for _, s := range slices.Backward(all) {
		for i, text := range s.Labels {
			at := point{x.at(s.X[i]), y.at(s.Y[i])}
			_ = f.labelPoint(at, text, area, obstacles, 0) || f.labelPoint(at, text, area, obstacles, 1)
		}
	}
}

// labelPoint writes a name on the first side of a point where it touches at most
// so many obstacles, and reports whether there was one.
func (f *Figure) labelPoint(at point, text string, within box, obstacles []box, most int) bool {
	for _, side := range []struct{ dx, dy, anchor float64 }{
		{6, 0, start}, {-6, 0, end}, {0, -10, middle}, {0, 10, middle}, {4, -8, start}, {-4, -8, end}, {4, 8, start}, {-4, 8, end},
	} {
		how := font{size: smallSize, anchor: side.anchor}
		l := label{point{at.x + side.dx, at.y + side.dy}, how.shorten(text, 125), how}
		room, touched := l.bounds(), 0
		for _, obstacle := range obstacles {
			if room.overlaps(obstacle) {
				touched++
			}
		}
		if room.union(within) == within && touched <= most && f.writeIfFree(l.at, l.text, how) {
			return true
		}
	}
	return false
}
