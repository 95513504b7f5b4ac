package figure

import (
	"cmp"
	"slices"
)

// Intersection counts the items that are in some sets and in no other.
type Intersection struct {
	Sets  []string
	Count float64
}

// UpSet is a plot of how sets overlap (Lex et al. 2014): a bar for each
// intersection, above dots that mark its sets.
type UpSet struct {
	Title         string // of the axis: what is counted
	Intersections []Intersection
	Most          int // intersections to show, the largest first; the sets' totals count them all
}

// Draw draws the plot.
func (p UpSet) Draw() *Figure {
	all := slices.DeleteFunc(slices.Clone(p.Intersections), func(i Intersection) bool { return !finite(i.Count) || i.Count <= 0 })
	if len(all) == 0 {
		return nil
	}
	var sets []string
	totals := map[string]float64{}
	for _, in := range all {
		for _, set := range in.Sets {
			if totals[set] == 0 {
				sets = append(sets, set)
			}
			totals[set] += in.Count
		}
	}
	slices.SortStableFunc(all, func(a, b Intersection) int { return cmp.Compare(b.Count, a.Count) })
	if p.Most > 0 {
		all = all[:min(len(all), p.Most)]
	}

	count := font{size: smallSize, anchor: middle}
	column := max(22, 150/float64(len(all)))
	for _, in := range all {
		column = max(column, count.width(Number(in.Count, 3))+6)
	}
	f, area := &Figure{}, box{0, 0, column * float64(len(all)), 140}
	y := Axis{Title: p.Title, Whole: true, Holds: []float64{0}}.fit(area.bottom, area.top, []float64{all[0].Count})
	level := func(set int) float64 { return area.bottom + 14 + rowHeight*float64(set) }
	for i, set := range sets {
		if i%2 == 0 {
			f.rectangle(style{fill: faint.mix(white, 0.5)}, box{area.left, level(i) - rowHeight/2, area.right, level(i) + rowHeight/2})
		}
		f.write(point{area.left - 7, level(i)}, name(set), font{anchor: end})
		f.write(point{area.right + 7, level(i)}, Number(totals[set], 3), font{size: smallSize, colour: muted})
	}
	f.write(point{area.right + 7, level(-1)}, "In all", font{size: smallSize, colour: muted})
	for j, in := range all {
		x, half := (float64(j)+0.5)*column, min(0.35*column, 13)
		f.rectangle(style{fill: Blue}, box{x - half, y.at(in.Count), x + half, area.bottom})
		f.write(point{x, y.at(in.Count) - 7}, Number(in.Count, 3), count)
		var inside, outside []point
		for i, set := range sets {
			if slices.Contains(in.Sets, set) {
				inside = append(inside, point{x, level(i)})
			} else {
				outside = append(outside, point{x, level(i)})
			}
		}
		f.circles(style{fill: Grey.mix(white, 0.55)}, 4, outside...)
		f.line(style{stroke: Ink, width: 1.5}, inside...)
		f.circles(style{fill: Ink}, 4, inside...)
	}
	f.line(axisLine, point{area.left, area.bottom}, point{area.right, area.bottom})
	f.leftAxis(y, area)
	return f
}
