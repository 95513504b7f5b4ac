// Package diagram holds the drawing of a pathway, whatever format it came in.
// Lengths are in the file's own pixels, and y grows downwards.
package diagram

import (
	"errors"
	"fmt"
	"math"
)

// Diagram is a pathway as boxes and lines.
type Diagram struct {
	Title string `json:"title"`
	Nodes []Node `json:"nodes"`
	Lines []Line `json:"lines"`
}

// Point is a place in a diagram.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Kind is what a node stands for.
type Kind string

// The kinds of node.
const (
	Gene     Kind = "gene"     // or several that can take each other's place
	Compound Kind = "compound" // a small molecule
	Process  Kind = "process"  // another pathway, an outcome, or the state of a gene
	Frame    Kind = "frame"    // a complex, compartment or other outline behind the rest
	Text     Kind = "text"
)

// Outline is the shape of a node.
type Outline string

// The outlines other than a rectangle, which has no name.
const (
	Oval     Outline = "oval"
	Triangle Outline = "triangle"
	Hexagon  Outline = "hexagon"
)

// Node is a shape with a label, or a text.
type Node struct {
	Kind     Kind    `json:"kind"`
	Label    string  `json:"label,omitempty"`
	Centre   Point   `json:"centre"`
	Width    float64 `json:"width"`
	Height   float64 `json:"height"`
	Outline  Outline `json:"outline,omitempty"`
	FontSize float64 `json:"font_size,omitempty"` // 0 if the file gives none
	// IDs are the database IDs of a node's genes, and Symbols their names, the likeliest first.
	IDs     []string `json:"ids,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// Known says that one of a node's genes is in the data, and Marked that one stands out.
	Known  bool `json:"known,omitempty"`
	Marked bool `json:"marked,omitempty"`
}

// Head is the end of a line.
type Head string

// The heads. A plain end has none.
const (
	Arrow Head = "arrow"
	Bar   Head = "bar" // inhibition
)

// Line is an interaction or a plain stroke, through two or more points.
type Line struct {
	Points []Point `json:"points"`
	Start  Head    `json:"start,omitempty"`
	End    Head    `json:"end,omitempty"`
	Dashed bool    `json:"dashed,omitempty"`
}

// reach is far beyond the size of any real diagram.
const reach = 20_000

// Check reports a diagram that cannot be drawn.
func (d *Diagram) Check() error {
	if len(d.Nodes)+len(d.Lines) == 0 {
		return errors.New("it has nothing to draw: download the pathway again")
	}
	var lengths []float64
	for _, n := range d.Nodes {
		lengths = append(lengths, n.Centre.X, n.Centre.Y, n.Width, n.Height, n.FontSize)
	}
	for _, l := range d.Lines {
		if len(l.Points) < 2 {
			return errors.New("it has a line with fewer than two points: mend its coordinates")
		}
		for _, p := range l.Points {
			lengths = append(lengths, p.X, p.Y)
		}
	}
	for _, v := range lengths {
		if !(math.Abs(v) <= reach) {
			return fmt.Errorf("it has a length of %g, which no page can hold: mend that coordinate", v)
		}
	}
	return nil
}
