package table

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// This file reads numbers as programs print them. Each comes out as from [strconv.ParseFloat], bit for bit.

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

func (mark decimalMark) point() byte {
	if mark == likelyPoint {
		return '.'
	}
	return byte(mark)
}

// parsePlain reads a number such as -1.25e-3. Where the digits and the power of ten
// are both exact in a float64, one division rounds correctly (Clinger 1990).
func (mark decimalMark) parsePlain(cell string) (v float64, ok bool) {
	i, sign := 0, 1.0
	if cell != "" && cell[0] == '-' {
		i, sign = 1, -1
	}
	var digits uint64
	first := i
	for ; i < len(cell) && cell[i]-'0' < 10; i++ {
		digits = 10*digits + uint64(cell[i]-'0')
	}
	count, places := i-first, 0
	if i < len(cell) && cell[i] == mark.point() {
		i++
		from := i
		for ; i+8 <= len(cell) && notDigits(word(cell, i)^'0'*eachByte) == 0; i += 8 {
			digits = 1e8*digits + eightDigits(word(cell, i)^'0'*eachByte)
		}
		for ; i < len(cell) && cell[i]-'0' < 10; i++ {
			digits = 10*digits + uint64(cell[i]-'0')
		}
		places = i - from
	}
	if count += places; count == 0 {
		return 0, false
	}
	if i < len(cell) {
		if cell[i]|0x20 != 'e' {
			return 0, false
		}
		exponent, err := strconv.Atoi(cell[i+1:])
		if err != nil || exponent < -999 || exponent > 999 {
			return 0, false
		}
		places -= exponent
	}
	switch {
	case count > 19:
	case digits < 1<<53 && uint(places) < uint(len(powersOfTen)):
		return sign * float64(int64(digits)) / powersOfTen[places], true
	case uint(places) <= 18:
		return sign * quotient(digits, uint64(powersOfTen[places])), true
	}
	if mark == ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil
}

// quotient returns a/b, rounded once. It divides to 62 bits or more, of which the last says whether anything remains.
func quotient(a, b uint64) float64 {
	upA, upB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	q, remainder := bits.Div64(a<<upA>>2, a<<upA<<62, b<<upB)
	return float64(int64(q|min(remainder, 1))) * math.Float64frombits(uint64(1023+upB-upA-62)<<52)
}

// notDigits marks the bytes above 9, and may mark others after the first of those.
func notDigits(w uint64) uint64 { return (w + 0x76*eachByte | w) & (0x80 * eachByte) }

// eightDigits returns the number whose digits are the bytes of w, by joining them in twos, fours and eights.
func eightDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// cutNumbers cuts the first row of text into its cells before [Reader.NumbersFrom], and its
// numbers. It gives up unless the row is an ordinary line with a plain or missing number in every place.
func (r *Row) cutNumbers(text string) (rest string, ok bool) {
	t := r.table
	if t.NumbersFrom == 0 || t.separator == ' ' {
		return "", false
	}
	line, rest, _ := strings.Cut(text, "\n")
	for r.cells = r.cells[:0]; len(r.cells) < t.NumbersFrom; line = line[1:] {
		var cell string
		if cell, line = t.separator.cutCell(line); line == "" || strings.HasPrefix(cell, `"`) {
			return "", false
		}
		r.cells = append(r.cells, cell)
	}
	count := len(t.Header) - t.NumbersFrom
	r.numbers = slices.Grow(r.numbers[:0], count)[:count]
	return rest, isOrdinary(r.cells[0]) && t.mark.parseLine(r.numbers, line, t.separator)
}

// parseLine fills numbers from a line that has just so many.
func (mark decimalMark) parseLine(numbers []float64, line string, s separator) bool {
	for short := true; ; {
		if short {
			count, length := parseShort(numbers, line, s, mark.point())
			numbers, line = numbers[count:], line[length:]
		}
		cell, more := line, false
		if end := strings.IndexByte(line, byte(s)); end >= 0 {
			cell, line, more = line[:end], line[end+1:], true
		}
		v, ok := mark.parsePlain(cell)
		if !ok {
			v, ok = math.NaN(), Missing(cell)
		}
		if !ok || len(numbers) == 0 {
			return false
		}
		if numbers[0], numbers, short = v, numbers[1:], len(cell) <= 8; !more {
			return len(numbers) == 0
		}
	}
}

// parseShort reads numbers for as long as they have at most eight characters and no exponent. It takes each
// as one word, with no branch that depends on its length or sign. It returns how many it read, and their length.
func parseShort(numbers []float64, line string, s separator, point byte) (count, at int) {
	separators := uint64(s) * eachByte
	for ; count < len(numbers) && at+8 < len(line); count++ {
		w := word(line, at)
		x := w ^ separators
		width := uint(bits.TrailingZeros64((x-eachByte)&^x&(0x80*eachByte))) &^ 7 // bits before the separator
		var negative uint64
		if byte(w) == '-' {
			negative = 1
		}
		w = (w ^ '0'*eachByte ^ negative*('-'^'0')) << (-width % 64) // its digits, after leading zeros
		atPoint := notDigits(w) >> 7
		points := min(atPoint, 1)
		if line[at+int(width/8)] != byte(s) || atPoint&(atPoint-1) != 0 || w&(atPoint*0xff) != atPoint*uint64(point^'0') || uint64(width/8) <= negative+points {
			break
		}
		whole := atPoint<<8 - points // the bytes up to the point, which move over it
		v := float64(int64(eightDigits(w&^whole|w<<8&whole))) / powersOfTen[uint(bits.LeadingZeros64(atPoint))/8%8]
		numbers[count] = math.Float64frombits(math.Float64bits(v) | negative<<63)
		at += int(width/8) + 1
	}
	return count, at
}
