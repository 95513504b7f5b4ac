package rdata

import (
	"cmp"
	"slices"
	"sort"
)

// Frame is an object seen as a table.
type Frame struct {
	Rows    int
	header  []string
	columns []column
}

// column appends the text of a row's cell.
type column func(to []byte, row int) []byte

// The headings of a list whose items are stacked: the item's name, and its elements if it is a vector.
const (
	nameHeading   = "list_name"
	memberHeading = "list_member"
)

// Frame returns o as a table, or nil if it is none. That is a matrix or data frame,
// with its row names first; the first assay of a SummarizedExperiment; a vector, with
// its names; or a named list of vectors or data frames, which are stacked.
func (o *Object) Frame() *Frame {
	if o.IsExperiment() {
		if parts := o.Parts(); parts.tags[0] != "colData" {
			o = parts.Items[0]
		}
	}
	if f := o.flat(); f != nil || o == nil || o.kind != list {
		return f
	}
	return o.stacked()
}

func (o *Object) flat() *Frame {
	switch dim := o.Attr("dim"); {
	case o.atomic() && dim.Len() == 2:
		return o.matrix(dim)
	case o.atomic() && dim.Len() < 2:
		f := &Frame{Rows: o.Len()}
		f.addRowNames(cmp.Or(o.Attr("names"), append(slices.Clone(o.Attr("dimnames").items()), nil)[0])) // tapply gives the latter
		return f.add("x", o)
	case o.is("data.frame"):
		return columnsFrame(o, o.Attr("row.names"))
	case o.Attr("nrows") != nil && o.Attr("listData") != nil: // Bioconductor's DataFrame
		return columnsFrame(o.Attr("listData"), o.Attr("rownames"))
	}
	return nil
}

// add adds a column, if the values are a vector of the frame's length.
func (f *Frame) add(heading string, values *Object) *Frame {
	if values.atomic() && values.Len() == f.Rows {
		f.header, f.columns = append(f.header, heading), append(f.columns, values.formatter())
	}
	return f
}

// addRowNames adds names that are text or, as Entrez IDs are, integers. R stores mere row numbers as NA and their count.
func (f *Frame) addRowNames(names *Object) {
	if names.texts() != nil || names.Len() > 0 && names.kind == integers && names.Ints[0] != missingInt {
		f.add("", names)
	}
}

// NewFrame returns the table of a list of equally long vectors.
func NewFrame(columns *Object) *Frame { return columnsFrame(columns, nil) }

func columnsFrame(columns, rowNames *Object) *Frame {
	f := &Frame{Rows: len(rowNames.texts())}
	if i := slices.IndexFunc(columns.items(), (*Object).atomic); i >= 0 && f.Rows == 0 {
		f.Rows = columns.Items[i].Len()
	}
	f.addRowNames(rowNames)
	for j, name := range columns.Names() {
		if j < len(columns.Items) {
			f.add(name, columns.Items[j])
		}
	}
	if f.columns == nil {
		return nil
	}
	return f
}

func (o *Object) matrix(dim *Object) *Frame {
	if len(dim.Ints) != 2 || dim.Ints[0] <= 0 || int64(dim.Ints[0])*int64(dim.Ints[1]) != int64(o.Len()) || o.Len() == 0 {
		return nil
	}
	f := &Frame{Rows: int(dim.Ints[0])}
	names := append(slices.Clone(o.Attr("dimnames").items()), nil, nil)
	f.addRowNames(names[0])
	format := o.formatter()
	for j := range int(dim.Ints[1]) {
		heading := ""
		if j < len(names[1].texts()) {
			heading = names[1].Strings[j]
		}
		f.header = append(f.header, heading)
		f.columns = append(f.columns, func(to []byte, i int) []byte { return format(to, j*f.Rows+i) })
	}
	return f
}

// members returns an item of a list as a table. A record stands for its longest vector of text, as a gene set's does.
func (o *Object) members() *Frame {
	if o != nil && o.kind == list && !o.is("data.frame") && len(o.Items) > 0 && !slices.ContainsFunc(o.Items, func(item *Object) bool { return item.texts() == nil }) {
		longest := o.Items[0]
		for _, item := range o.Items {
			if item.Len() >= longest.Len() {
				longest = item
			}
		}
		o = longest
	}
	if o.atomic() && o.Attr("dim") == nil {
		return (&Frame{Rows: o.Len()}).add(memberHeading, o)
	}
	f := o.flat()
	if f != nil && f.header[0] == "" {
		f.header, f.columns = f.header[1:], f.columns[1:]
	}
	return f
}

func (o *Object) stacked() *Frame {
	var names []string
	var parts []*Frame
	var ends []int
	f := &Frame{}
	for i, name := range o.Names() {
		if o.Items[i].Len() == 0 {
			continue
		}
		part := o.Items[i].members()
		if part == nil || parts != nil && !slices.Equal(part.header, parts[0].header) {
			return nil
		}
		f.Rows += part.Rows
		names, parts, ends = append(names, name), append(parts, part), append(ends, f.Rows)
	}
	if parts == nil {
		return nil
	}
	f.header = append([]string{nameHeading}, parts[0].header...)
	for j := range f.header {
		f.columns = append(f.columns, func(to []byte, row int) []byte {
			k := sort.SearchInts(ends, row+1)
			if j == 0 {
				return append(to, names[k]...)
			}
			return parts[k].columns[j-1](to, row-ends[k]+parts[k].Rows)
		})
	}
	return f
}
