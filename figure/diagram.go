package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/diagram"
)

// Diagram is a pathway's own drawing, whose marked nodes hold core genes.
// It can be stored as JSON.
type Diagram struct {
	diagram.Diagram
	Notes []string `json:"notes"` // lines below the title
}

// Draw draws the diagram.
func (d Diagram) Draw() *Figure {
	if d.Check() != nil {
		return nil
	}
	f := &Figure{}
	nodes := slices.Clone(d.Nodes)
	slices.SortStableFunc(nodes, func(a, b diagram.Node) int { return cmp.Compare(b.Width*b.Height, a.Width*a.Height) })
	for _, n := range nodes {
		if n.Kind == diagram.Frame {
			f.diagramNode(n)
		}
	}
	for _, l := range d.Lines {
		f.diagramLine(l)
	}
	for _, n := range nodes {
		if n.Kind != diagram.Frame {
			f.diagramNode(n)
		}
	}
	left, right := f.extent.left, f.extent.right
	f.legend([]Key{{"Core gene", Vermillion, Bars}, {"Other gene of the network", knownGene, Bars}}, left, right)
	f.notes(append([]string{d.Title}, d.Notes...), left)
	return f
}

var knownGene = Grey.mix(white, 0.45)

var diagramCorners = map[diagram.Outline]int{diagram.Triangle: 3, diagram.Hexagon: 6, diagram.Oval: 48}

var diagramStyles = map[diagram.Kind]style{
	diagram.Gene:     {fill: white, stroke: muted, width: 0.7},
	diagram.Compound: {fill: white, stroke: Blue, width: 0.9},
	diagram.Process:  {fill: white, stroke: Grey, width: 0.9},
	diagram.Frame:    {stroke: Grey, width: 0.8},
}

func (f *Figure) diagramNode(n diagram.Node) {
	c := point{n.Centre.X, n.Centre.Y}
	b := box{c.x - n.Width/2, c.y - n.Height/2, c.x + n.Width/2, c.y + n.Height/2}
	s, how := diagramStyles[n.Kind], font{size: cmp.Or(n.FontSize, smallSize), anchor: middle}
	switch {
	case n.Marked:
		s.fill, how.colour, how.bold = Vermillion, white, true
	case n.Known:
		s.fill = knownGene
	}
	if corners, ok := diagramCorners[n.Outline]; ok {
		f.polygon(s, inscribed(b, corners)...)
	} else if n.Kind != diagram.Text {
		f.rectangle(s, b)
	}

	lines := strings.Split(n.Label, "\n")
	switch {
	case n.Kind == diagram.Frame:
		how.colour, c.y = muted, min(c.y, b.top+how.size*float64(len(lines)))
	case n.Kind == diagram.Compound && n.Width < 2*how.size: // a dot, named above
		how.size, how.colour, c.y = 0.8*how.size, Blue, b.top-how.size/2
	case n.Kind == diagram.Process && len(lines) == 1:
		lines = how.wrapWords(n.Label, n.Width-4)
		fallthrough
	case n.Kind != diagram.Text:
		how.size *= max(0.55, min(1, (n.Width-3)/how.widest(lines), n.Height/(1.1*how.size*float64(len(lines)))))
	}
	for i, line := range lines {
		f.write(point{c.x, c.y + 1.1*how.size*(float64(i)-float64(len(lines)-1)/2)}, line, how)
	}
}

// inscribed returns the corners of a regular polygon that is stretched to a box.
func inscribed(b box, corners int) []point {
	points := make([]point, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(points)))
		points[i] = point{b.centre().x + cos*b.width()/2, b.centre().y + sin*b.height()/2}
	}
	return points
}

func (f *Figure) diagramLine(l diagram.Line) {
	var points []point
	for _, p := range slices.Compact(slices.Clone(l.Points)) {
		points = append(points, point{p.X, p.Y})
	}
	if n := len(points); n >= 2 {
		f.line(style{stroke: muted, width: 0.8, dashed: l.Dashed}, points...)
		f.diagramHead(l.Start, points[1], points[0])
		f.diagramHead(l.End, points[n-2], points[n-1])
	}
}

func (f *Figure) diagramHead(head diagram.Head, from, tip point) {
	sin, cos := math.Sincos(math.Atan2(tip.y-from.y, tip.x-from.x))
	at := func(back, aside float64) point {
		return point{tip.x - back*cos - aside*sin, tip.y - back*sin + aside*cos}
	}
	switch head {
	case diagram.Arrow:
		f.polygon(style{fill: muted}, tip, at(7, 2.8), at(7, -2.8))
	case diagram.Bar:
		f.line(style{stroke: muted, width: 1.5}, at(1.5, 5), at(1.5, -5))
	}
}
