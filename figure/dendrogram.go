package figure

import (
	"image"
	"math"
	"slices"
)

// Leaf is an item of a dendrogram.
type Leaf struct {
	Join   float64 // the height at which it joins the leaf before it; not used for the first
	Group  string  // empty for none
	Colour Colour  // of its group
}

// Dendrogram is a plot of a clustering tree, above a strip that shows each leaf's group.
type Dendrogram struct {
	Height, Groups string // titles of the axis and the strip
	Leaves         []Leaf // from left to right
}

// MostLeaves is as many leaves as print can tell apart. A larger tree is thinned to that.
const MostLeaves = 1200

// Draw draws the plot.
func (p Dendrogram) Draw() *Figure {
	if len(p.Leaves) < 2 || slices.ContainsFunc(p.Leaves[1:], func(l Leaf) bool { return !finite(Axis{}.transform(l.Join)) }) {
		return nil
	}
	shown, joins := thinned(p.Leaves)
	var heights span
	heights.add(joins...)
	hang := 0.03 * (heights.high - heights.low)
	f, area := &Figure{}, box{0, 0, 600, 190}
	y := Axis{Title: p.Height}.fit(area.bottom, area.top, joins, []float64{heights.low - hang})
	strip := box{area.left + 6, area.bottom + 8, area.right, area.bottom + 26}
	step := strip.width() / float64(len(shown))
	f.line(style{stroke: Ink, width: min(max(step/3, 0.3), 0.9)}, outline(joins, hang, strip.left, step, y)...)
	f.leftAxis(y, area)

	pixels := image.NewNRGBA(image.Rect(0, 0, len(shown), 1))
	for i, leaf := range shown {
		if leaf.Group == "" {
			leaf.Colour = faint
		}
		pixels.SetNRGBA(i, 0, leaf.Colour.nrgba())
	}
	f.add(raster{strip, pixels})
	f.write(point{area.left - 4, strip.centre().y}, p.Groups, font{anchor: end})
	f.groupNames(shown, strip)
	return f
}

// thinned returns one leaf from each of at most MostLeaves equal runs, that which
// joins lowest, and the heights at which those neighbours join in the whole tree.
func thinned(leaves []Leaf) (shown []Leaf, joins []float64) {
	runs, last := min(len(leaves), MostLeaves), 0
	for run := range runs {
		best := run * len(leaves) / runs
		for i := best + 1; i < (run+1)*len(leaves)/runs; i++ {
			if best == 0 || leaves[i].Join < leaves[best].Join {
				best = i
			}
		}
		if run > 0 {
			join := math.Inf(-1)
			for _, between := range leaves[last+1 : best+1] {
				join = max(join, between.Join)
			}
			joins = append(joins, join)
		}
		shown, last = append(shown, leaves[best]), best
	}
	return shown, joins
}

// outline returns one line that runs over every branch of the tree in which
// leaves i and i+1 join at joins[i]. Leaves hang a little below their first join.
func outline(joins []float64, hang, left, step float64, y scale) []point {
	var walk func(first, last int, above float64) []point // from the subtree's top, and back
	walk = func(first, last int, above float64) []point {
		if first == last {
			return []point{{left + (float64(first)+0.5)*step, y.at(above - hang)}}
		}
		split := first + slices.Index(joins[first:last], slices.Max(joins[first:last]))
		a, b := walk(first, split, joins[split]), walk(split+1, last, joins[split])
		level := y.at(joins[split])
		top, overA, overB := point{(a[0].x + b[0].x) / 2, level}, point{a[0].x, level}, point{b[0].x, level}
		return slices.Concat([]point{top, overA}, a, []point{overA, overB}, b, []point{overB, top})
	}
	return walk(0, len(joins), 0)
}

// groupNames writes under a strip the name of each group at its longest run, longest first, where there is room.
func (f *Figure) groupNames(leaves []Leaf, strip box) {
	type run struct{ first, length int }
	var runs []run
	for i, leaf := range leaves {
		if i == 0 || leaf.Group != leaves[i-1].Group {
			runs = append(runs, run{first: i})
		}
		runs[len(runs)-1].length++
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.length - a.length })
	named := map[string]bool{"": true}
	for _, r := range runs {
		if group := leaves[r.first].Group; !named[group] {
			named[group] = true
			x := strip.left + strip.width()*(float64(r.first)+float64(r.length)/2)/float64(len(leaves))
			how := font{size: smallSize, anchor: middle}
			_ = f.writeIfFree(point{x, strip.bottom + 9}, name(group), how) || f.writeIfFree(point{x, strip.bottom + 21}, name(group), how)
		}
	}
}
