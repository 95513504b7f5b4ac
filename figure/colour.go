package figure

import (
	"fmt"
	"image/color"
	"math"
)

// Colour is red, green, blue and opacity, as 0xRRGGBBAA. The zero Colour is none.
type Colour uint32

// The colours of Okabe and Ito, which people with any common colour blindness can tell apart.
const (
	Blue       Colour = 0x0072b2ff
	Orange     Colour = 0xe69f00ff
	Green      Colour = 0x009e73ff
	Vermillion Colour = 0xd55e00ff
	Purple     Colour = 0xcc79a7ff
	Sky        Colour = 0x56b4e9ff
	Yellow     Colour = 0xf0e442ff
)

// Grey is for what is not significant, or is a baseline.
const Grey Colour = 0xa3abb2ff

// Ink is the colour of text.
const Ink Colour = 0x1d2730ff

const (
	muted Colour = 0x5c6770ff
	faint Colour = 0xe6e9ecff
	white Colour = 0xffffffff
)

// classes goes on from Okabe and Ito's colours with Paul Tol's muted ones.
var classes = []Colour{
	Blue, Orange, Green, Vermillion, Purple, Sky,
	0x332288ff, 0x999933ff, 0x882255ff, Yellow, 0x44aa99ff, 0x663333ff,
}

// ClassColour returns the colour of the i-th class. They repeat after twelve.
func ClassColour(i int) Colour { return classes[i%len(classes)] }

// Hex returns the colour as #rrggbb, without its opacity.
func (c Colour) Hex() string { return fmt.Sprintf("#%06x", uint32(c>>8)) }

func (c Colour) nrgba() color.NRGBA {
	return color.NRGBA{uint8(c >> 24), uint8(c >> 16), uint8(c >> 8), uint8(c)}
}

func (c Colour) opacity() float64 { return float64(uint8(c)) / 255 }

func (c Colour) withOpacity(share float64) Colour { return c&^0xff | Colour(math.Round(255*share)) }

// mix returns the colour that lies a share of the way from c to d.
func (c Colour) mix(d Colour, share float64) Colour {
	var mixed Colour
	for shift := 0; shift < 32; shift += 8 {
		from, to := float64(uint8(c>>shift)), float64(uint8(d>>shift))
		mixed |= Colour(math.Round(from+share*(to-from))) << shift
	}
	return mixed
}

// contrast returns the colour of text that can be read on c.
func (c Colour) contrast() Colour {
	if p := c.nrgba(); 0.299*float64(p.R)+0.587*float64(p.G)+0.114*float64(p.B) < 140 {
		return white
	}
	return Ink
}

// ramp is a scale of colours, evenly spaced from 0 to 1.
type ramp []Colour

// Cynthia Brewer's RdBu and Blues.
var (
	diverging  = ramp{0x2166acff, 0x67a9cfff, 0xd1e5f0ff, 0xf7f7f7ff, 0xfddbc7ff, 0xef8a62ff, 0xb2182bff}
	sequential = ramp{0xf7fbffff, 0xc6dbefff, 0x6baed6ff, 0x2171b5ff, 0x08306bff}
)

// at returns the colour at a share of the ramp, which is held within 0 and 1. NaN is grey.
func (r ramp) at(share float64) Colour {
	if math.IsNaN(share) {
		return Grey.mix(white, 0.4)
	}
	position := min(max(share, 0), 1) * float64(len(r)-1)
	i := min(int(position), len(r)-2)
	return r[i].mix(r[i+1], position-float64(i))
}
