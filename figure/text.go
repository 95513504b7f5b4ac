package figure

import (
	"cmp"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Sizes of text: 8 and 7 points in print.
const (
	normalSize = 11
	smallSize  = 10
)

// longestName is the width at which a user's name for something is shortened.
const longestName = 290

// Where a label's point lies along its text.
const (
	start  = 0.0
	middle = 0.5
	end    = 1.0
)

// font says how to set a label. The zero font is normal text in ink that starts at its point.
type font struct {
	size    float64
	colour  Colour
	anchor  float64 // start, middle or end
	bold    bool
	upwards bool // turned a quarter, to be read from the bottom up
}

// label is a line of text. Its point is level with the middle of a capital letter.
type label struct {
	at   point
	text string
	font
}

func (f font) height() float64 { return cmp.Or(f.size, normalSize) }
func (f font) ink() Colour     { return cmp.Or(f.colour, Ink) }

func (l label) bounds() box {
	width, half := l.width(l.text), l.height()/2
	before, after := width*l.anchor, width*(1-l.anchor)
	if l.upwards {
		return box{l.at.x - half, l.at.y - after, l.at.x + half, l.at.y + before}
	}
	return box{l.at.x - before, l.at.y - half, l.at.x + after, l.at.y + half}
}

// baseline returns how far below its point the text stands.
func (l label) baseline() float64 { return 0.35 * l.height() }

// typeface is Liberation Sans, whose letters are as wide as Arial's and
// Helvetica's. So an SVG fits its labels with whichever of them a viewer has.
type typeface struct {
	file   []byte
	parsed func() *sfnt.Font
}

// em is the size at which glyphs are measured and outlined.
const em = 2048

var regular, bold = newTypeface(liberationsansregular.TTF), newTypeface(liberationsansbold.TTF)

func newTypeface(file []byte) typeface {
	return typeface{file, sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic("figure: the built-in font is damaged: " + err.Error())
		}
		return parsed
	})}
}

func (f font) typeface() typeface {
	if f.bold {
		return bold
	}
	return regular
}

// glyph returns the glyph of a letter, 0 if there is none, and its width in ems.
func (t typeface) glyph(scratch *sfnt.Buffer, letter rune) (sfnt.GlyphIndex, float64) {
	index, _ := t.parsed().GlyphIndex(scratch, letter)
	if index == 0 {
		return 0, 1 // a viewer's own glyph is no wider
	}
	advance, _ := t.parsed().GlyphAdvance(scratch, index, fixed.Int26_6(em), 0)
	return index, float64(advance) / em
}

// width returns the room that a text needs. That allows for the viewer of an SVG
// who has none of those fonts, and gets one as wide as DejaVu Sans.
func (f font) width(text string) float64 {
	if f.bold {
		return 1.22 * f.advance(text)
	}
	return 1.14 * f.advance(text)
}

// advance returns the width of a text in the typeface.
func (f font) advance(text string) float64 {
	var scratch sfnt.Buffer
	var ems float64
	for _, letter := range text {
		_, width := f.typeface().glyph(&scratch, letter)
		ems += width
	}
	return ems * f.height()
}

// widest returns the width of the longest text.
func (f font) widest(texts []string) float64 {
	var widest float64
	for _, text := range texts {
		widest = max(widest, f.width(text))
	}
	return widest
}

// shorten replaces the middle of a text by an ellipsis if it is too wide. The
// end stays, since that is where long names tend to differ.
func (f font) shorten(text string, width float64) string {
	if f.width(text) <= width {
		return text
	}
	letters := []rune(text)
	for keep := min(len(letters)-1, int(width)); keep > 0; keep-- {
		tail := keep / 3
		if short := string(letters[:keep-tail]) + "…" + string(letters[len(letters)-tail:]); f.width(short) <= width {
			return short
		}
	}
	return "…"
}

// name returns a user's name for something at a length that a figure can hold.
func name(text string) string { return font{}.shorten(text, longestName) }

// lines breaks a text between its words into at most three lines of some width.
func (f font) lines(text string, width float64) []string {
	const most = 3
	lines := f.wrapWords(text, width)
	if len(lines) > most {
		lines = append(lines[:most-1], strings.Join(lines[most-1:], " "))
	}
	for i, line := range lines {
		lines[i] = f.shorten(line, width)
	}
	return lines
}

// wrapWords breaks a text at spaces into lines of about a width.
func (f font) wrapWords(text string, width float64) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && f.width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// printable replaces what is not a visible letter, and so has no place in XML or on paper.
func printable(text string) string {
	return strings.Map(func(letter rune) rune {
		if !unicode.IsGraphic(letter) {
			return ' '
		}
		return letter
	}, text)
}

// inTypeface replaces the letters that the typeface lacks by a square.
func (l label) inTypeface() string {
	var scratch sfnt.Buffer
	return strings.Map(func(letter rune) rune {
		if index, _ := l.typeface().glyph(&scratch, letter); index == 0 {
			return '□'
		}
		return letter
	}, l.text)
}
