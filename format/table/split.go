package table

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// longestQuoted is how far the quote that closes a cell is looked for. A quote
// that is not closed is an ordinary character.
const longestQuoted = 1 << 20

// separator is the byte between cells. A space stands for any run of spaces,
// and oneColumn for a list.
type separator byte

const oneColumn separator = '\n'

// cut appends the cells of the first row of text to cells. It returns them, the
// text after the row, and the number of lines that the row took.
func (s separator) cut(text string, cells []string) (_ []string, rest string, lines int) {
	line, rest, _ := strings.Cut(text, "\n")
	if s != ' ' && strings.IndexByte(line, '"') < 0 {
		return s.split(line, cells), rest, 1
	}
	for rest = text; ; {
		var cell string
		cell, rest = s.cutCell(rest)
		cells = append(cells, cell)
		if s == ' ' {
			rest = strings.TrimLeft(rest, " ")
		}
		if rest == "" || rest[0] == '\n' {
			return cells, strings.TrimPrefix(rest, "\n"), 1 + strings.Count(text[:len(text)-len(rest)], "\n")
		}
		if s != ' ' {
			rest = rest[1:]
		}
	}
}

// split splits a line that has no quotes, eight bytes at a time.
func (s separator) split(line string, cells []string) []string {
	start, i := 0, 0
	for ; i+8 <= len(line); i += 8 {
		for marks := s.marks(word(line, i)); marks != 0; marks &= marks - 1 {
			end := i + bits.TrailingZeros64(marks)/8
			cells, start = append(cells, line[start:end]), end+1
		}
	}
	for ; i < len(line); i++ {
		if line[i] == byte(s) {
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	return append(cells, line[start:])
}

// eachByte spreads a byte over a word.
const eachByte = 0x0101010101010101

// word returns eight bytes of text, that at i as the lowest. The caller sees to it that they are there.
func word(text string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i))[:])
}

// marks returns the top bit of each byte of w that is the separator.
func (s separator) marks(w uint64) uint64 {
	const low = 0x7f * eachByte
	w ^= uint64(s) * eachByte
	return ^((w&low + low) | w | low)
}

// cutCell returns the first cell, and the text from the separator or line end that follows it.
func (s separator) cutCell(text string) (cell, rest string) {
	text = strings.TrimLeft(text, " ")
	if strings.HasPrefix(text, `"`) {
		if end := s.closingQuote(text); end > 0 && end < len(text) {
			return strings.ReplaceAll(text[1:end], `""`, `"`), strings.TrimLeft(text[end+1:], " ")
		}
	}
	end := 0
	for end < len(text) && text[end] != byte(s) && text[end] != '\n' {
		end++
	}
	return text[:end], text[end:]
}

// closingQuote returns the position of the quote that ends the cell which text[0] opens.
// That is -1 if the cell is not a quoted one, and len(text) if text ends too soon to tell.
func (s separator) closingQuote(text string) int {
	for at := 1; ; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			next = len(text) - at
		}
		switch at += next; {
		case at > longestQuoted:
			return -1
		case at == len(text):
			return at
		case strings.HasPrefix(text[at+1:], `"`):
			continue
		}
		after := text[at+1:]
		if s != ' ' {
			after = strings.TrimLeft(after, " ")
		}
		if after == "" || after[0] == byte(s) || after[0] == '\n' {
			return at
		}
		return -1
	}
}

// wholeRows returns the length of the longest start of text that holds only whole rows.
func (s separator) wholeRows(text string) int {
	end := strings.LastIndexByte(text, '\n') + 1
	for at := 0; at < end; at++ {
		next := strings.IndexByte(text[at:end], '"')
		if next < 0 {
			break
		}
		if at += next; !s.startsCell(text[:at]) {
			continue
		}
		if length := s.closingQuote(text[at:]); at+length >= end {
			end, at = strings.LastIndexByte(text[:at], '\n')+1, -1
		} else if length > 0 {
			at += length
		}
	}
	return end
}

// startsCell reports whether a cell begins after the given text.
func (s separator) startsCell(before string) bool {
	if s != ' ' {
		before = strings.TrimRight(before, " ")
	}
	return before == "" || before[len(before)-1] == byte(s) || before[len(before)-1] == '\n'
}
