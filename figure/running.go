package figure

import "slices"

// Hit is a gene of a pathway, at its place in a ranking of all genes.
type Hit struct {
	Gene          string
	Rank          float64
	Before, After float64 // the running score on either side of it
	Core          bool
}

// RunningScore is a plot of a pathway's enrichment score along a ranking of genes.
type RunningScore struct {
	Ranking string   // the title of the axis
	Genes   float64  // in the ranking
	Hits    []Hit    // in order of rank
	Notes   []string // a title, then lines such as the p-value
}

// Draw draws the plot.
func (p RunningScore) Draw() *Figure {
	hits := slices.DeleteFunc(slices.Clone(p.Hits), func(h Hit) bool { return !finite(h.Rank, h.Before, h.After) })
	if len(hits) == 0 {
		return nil
	}
	curve := Series{X: []float64{0}, Y: []float64{0}, Colour: Blue, Shape: Line}
	var core []string
	for _, h := range hits {
		curve.X, curve.Y = append(curve.X, h.Rank, h.Rank), append(curve.Y, h.Before, h.After)
		if h.Core {
			core = append(core, h.Gene)
		}
	}
	if p.Genes >= hits[len(hits)-1].Rank {
		curve.X, curve.Y = append(curve.X, p.Genes), append(curve.Y, 0)
	}
	curve = curve.within(Axis{}, Axis{})
	f, area, rug := &Figure{}, box{0, 0, 290, 150}, box{0, 156, 290, 174}
	x := Axis{Title: p.Ranking, Whole: true, Holds: []float64{0, p.Genes}}.fit(area.left+3, area.right, curve.X)
	y := Axis{Title: "Running enrichment score", Holds: []float64{0}}.fit(area.bottom, area.top, curve.Y)
	f.line(gridLine, point{area.left, y.at(0)}, point{area.right, y.at(0)})
	f.series(curve, x, y)
	for _, h := range slices.Backward(hits) {
		colour := Grey
		if h.Core {
			colour = Vermillion
			f.circles(style{fill: colour}, 1.7, point{x.at(h.Rank), y.at(h.After)})
		}
		f.line(style{stroke: colour, width: 0.7}, point{x.at(h.Rank), rug.top}, point{x.at(h.Rank), rug.bottom - 3})
	}
	f.bottomAxis(x, rug)
	f.leftAxis(y, area)
	f.nameList("Core genes", core, box{area.right + 22, area.top, 0, rug.bottom + 28})
	f.legend([]Key{{"Core gene", Vermillion, Bars}, {"Other gene of the pathway", Grey, Bars}}, area.left, area.right)
	f.notes(p.Notes, area.left)
	return f
}

// nameList writes as many names as fit between the top and bottom of a box.
func (f *Figure) nameList(heading string, names []string, b box) {
	if len(names) == 0 {
		return
	}
	how := font{size: smallSize}
	if lines := int(b.height() / lineHeight); len(names) > lines {
		names = append(slices.Clone(names[:lines-1]), "and "+Number(float64(len(names)-lines+1), 3)+" more")
	}
	f.write(point{b.left, b.top}, heading, font{size: smallSize, bold: true})
	for i, text := range names {
		f.write(point{b.left, b.top + lineHeight*float64(i+1)}, how.shorten(text, 125), how)
	}
}
