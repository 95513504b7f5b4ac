package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
)

// Axis describes a scale of numbers.
type Axis struct {
	Title string
	Log   bool      // values that are not positive are then left out
	Whole bool      // ticks only at whole numbers
	Holds []float64 // values that it shows whatever the data, such as 0
	Rules []Rule
}

// Rule is a dashed line across the plot at one value of an axis, such as a limit.
type Rule struct {
	At    float64
	Label string
}

var (
	axisLine = style{stroke: muted, width: 0.75}
	ruleLine = style{stroke: muted, width: 0.75, dashed: true}
	gridLine = style{stroke: faint, width: 0.75}
)

const tickLength = 4

// scale is an axis fitted to data and laid between two places of the figure.
type scale struct {
	Axis
	span     // of transformed values
	from, to float64
}

// largest bounds what an axis shows, so that its arithmetic cannot overflow.
const largest = 1e150

// transform returns v as the axis spaces it, or something not finite if it cannot be shown.
func (a Axis) transform(v float64) float64 {
	switch {
	case a.Log:
		return math.Log10(v)
	case math.Abs(v) > largest:
		return math.NaN()
	}
	return v
}

// fit returns the scale that holds the data, with a little room at any end that Holds does not set.
func (a Axis) fit(from, to float64, data ...[]float64) scale {
	var held, all span
	for _, v := range a.Holds {
		held.add(a.transform(v))
	}
	for _, rule := range a.Rules {
		all.add(a.transform(rule.At))
	}
	for _, values := range append(data, a.Holds) {
		for _, v := range values {
			all.add(a.transform(v))
		}
	}
	room := 0.05 * (all.high - all.low)
	flat := room <= 1e-12*max(math.Abs(all.high), 1e-100)
	if flat {
		room = max(0.1*math.Abs(all.high), 0.5)
	}
	if !held.any || all.low < held.low-1e-9*room {
		all.low -= room
	}
	if !held.any || all.high > held.high+1e-9*room || flat {
		all.high += room
	}
	return scale{a, all, from, to}
}

// inset returns the scale with its ends drawn in, so that points at those ends stay clear of the axes.
func (s scale) inset() scale {
	by := math.Copysign(5, s.to-s.from)
	s.from, s.to = s.from+by, s.to-by
	return s
}

// at returns the place of a value.
func (s scale) at(v float64) float64 { return s.from + s.share(s.transform(v))*(s.to-s.from) }

// ticks returns round values of the scale, about one for each gap of its length.
func (s scale) ticks(gap float64) []float64 {
	most := max(math.Abs(s.to-s.from)/gap, 3)
	if !s.Log {
		return roundValues(s.span, most, s.Whole)
	}
	if s.high-s.low < 0.8 {
		return roundValues(span{math.Pow(10, s.low), math.Pow(10, s.high), true}, most-1, s.Whole)
	}
	multiples := []float64{1}
	if 3*(s.high-s.low) <= most+1 {
		multiples = []float64{1, 2, 5}
	} else if s.high-s.low < 2 {
		multiples = []float64{1, 3}
	}
	var ticks []float64
	step := math.Ceil((s.high - s.low) / most)
	for power := step * math.Floor(s.low/step); power <= s.high; power += step {
		for _, m := range multiples {
			if at := power + math.Log10(m); at >= s.low-1e-9 && at <= s.high+1e-9 {
				ticks = append(ticks, m*math.Pow(10, power))
			}
		}
	}
	return ticks
}

// roundValues returns the multiples in a span of the least round step, such as 0.2 or 25, that gives at most so many gaps.
func roundValues(s span, most float64, whole bool) []float64 {
	least := (s.high - s.low) / most
	if whole {
		least = max(least, 1)
	}
	if !finite(least) || least <= 0 {
		return nil
	}
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, m := range []float64{1, 2, 2.5, 5, 10} {
		if m*step >= least*(1-1e-9) && (m != 2.5 || step >= 10) {
			step *= m
			break
		}
	}
	var values []float64
	first := math.Ceil(s.low/step - 1e-9)
	for i := 0.0; i <= most && (first+i)*step <= s.high+1e-9*step; i++ {
		values = append(values, (first+i)*step)
	}
	return values
}

// Number spells a number to some significant digits, with a true minus sign and its thousands grouped.
func Number(v float64, digits int) string {
	if math.IsNaN(v) {
		return "NA"
	} else if math.IsInf(v, 0) {
		return strings.NewReplacer("+Inf", "∞", "-Inf", "−∞").Replace(strconv.FormatFloat(v, 'g', -1, 64))
	}
	short := strconv.FormatFloat(v, 'e', digits-1, 64)
	rounded, _ := strconv.ParseFloat(short, 64)
	switch size := math.Abs(rounded); {
	case size == 0:
		return "0"
	case size >= math.Pow10(digits-1) && size < 1e9 || size >= 1000 && size < 1e9:
		short = words.Sprintf("%d", int(math.Round(v)))
	case size >= 1e-4 && size < 1e9:
		short = strconv.FormatFloat(rounded, 'f', -1, 64)
	default:
		short = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(rounded, 'e', -1, 64))
	}
	return strings.ReplaceAll(short, "-", "−")
}

// tickLabels spells ticks. Those of an evenly spaced axis get the same number of decimals.
func (s scale) tickLabels(ticks []float64) []string {
	labels, decimals := make([]string, len(ticks)), 0
	for i, v := range ticks {
		labels[i] = Number(v, 12)
		if _, after, ok := strings.Cut(labels[i], "."); ok {
			decimals = max(decimals, len(after))
		}
	}
	if !s.Log && decimals > 0 && !strings.Contains(strings.Join(labels, ""), "e") {
		for i, v := range ticks {
			labels[i] = strings.Replace(strconv.FormatFloat(v+0, 'f', decimals, 64), "-", "−", 1)
		}
	}
	return labels
}

// across returns the ticks of a horizontal scale, spaced so that their labels do not touch.
func (s scale) across() (ticks []float64, labels []string) {
	const gap = 38
	ticks = s.ticks(gap)
	ticks = s.ticks(max(gap, font{size: smallSize}.widest(s.tickLabels(ticks))+9))
	return ticks, s.tickLabels(ticks)
}

// bottomAxis draws a horizontal scale along the bottom of an area, with its rules.
func (f *Figure) bottomAxis(s scale, area box) {
	f.line(axisLine, point{area.left, area.bottom}, point{area.right, area.bottom})
	ticks, labels := s.across()
	for i, v := range ticks {
		f.line(axisLine, point{s.at(v), area.bottom}, point{s.at(v), area.bottom + tickLength})
		f.writeIfFree(point{s.at(v), area.bottom + 12}, labels[i], font{size: smallSize, anchor: middle})
	}
	f.write(point{area.centre().x, area.bottom + 28}, s.Title, font{anchor: middle})
	for _, rule := range s.Rules {
		f.line(ruleLine, point{s.at(rule.At), area.top}, point{s.at(rule.At), area.bottom})
		f.writeIfFree(point{s.at(rule.At), area.top - 7}, rule.Label, font{size: smallSize, colour: muted, anchor: middle})
	}
}

// leftAxis draws a vertical scale along the left of an area, with its rules.
func (f *Figure) leftAxis(s scale, area box) {
	f.line(axisLine, point{area.left, area.top}, point{area.left, area.bottom})
	ticks := s.ticks(26)
	labels, how := s.tickLabels(ticks), font{size: smallSize, anchor: end}
	for i, v := range ticks {
		f.line(axisLine, point{area.left - tickLength, s.at(v)}, point{area.left, s.at(v)})
		f.writeIfFree(point{area.left - 7, s.at(v)}, labels[i], how)
	}
	f.write(point{area.left - how.widest(labels) - 17, area.centre().y}, s.Title, font{anchor: middle, upwards: true})
	for _, rule := range s.Rules {
		f.line(ruleLine, point{area.left, s.at(rule.At)}, point{area.right, s.at(rule.At)})
		f.writeIfFree(point{area.right + 4, s.at(rule.At)}, rule.Label, font{size: smallSize, colour: muted})
	}
}

// writeIfFree draws a label unless it would touch another, and reports whether it did.
func (f *Figure) writeIfFree(at point, text string, how font) bool {
	room := label{at, text, how}.bounds().grown(0.5)
	room.left, room.right = room.left-3, room.right+3
	for _, m := range f.marks {
		if l, ok := m.(label); ok && l.near(room) && l.bounds().overlaps(room) {
			return false
		}
	}
	f.write(at, text, how)
	return true
}

// near reports, without measuring the text, whether the label might reach into a box.
func (l label) near(b box) bool {
	if b = b.grown(l.height()); l.upwards {
		return b.left < l.at.x && l.at.x < b.right
	}
	return b.top < l.at.y && l.at.y < b.bottom
}
