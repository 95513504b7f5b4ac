package load

import (
	"context"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/format/table"
)

// describeTable tells a file's kind from its first rows, and reads it as that.
func (l *Loader) describeTable(ctx context.Context, r *table.Reader, d *Description) (err error) {
	h, start := headerOf(r), strings.TrimSpace(r.Start())
	switch {
	case strings.HasPrefix(start, "<"):
		d.Kind, d.Summary = "XML", "an XML file; pathway diagrams in KGML or GPML go to --diagram"
	case strings.HasPrefix(start, "{"):
		d.Kind, d.Summary = "JSON", "a JSON file, such as a manifest or a model"
	case strings.HasPrefix(start, "[") || h.find(fileHeadings) >= 0 && h.find(fileSampleHeadings) >= 0:
		return d.readFileTable(r)
	case isExpressionLayout(r):
		d.sheet, err = readSheet(ctx, r, stem(d.Path), sizeOf(ctx, d.Path))
	case looksLikeTargets(r):
		return l.describeTargets(ctx, r, d)
	case layoutOf(edgeLayouts, h).signs != "" || hasEdgeHeadings(h):
		return l.describeNetwork(ctx, r, d)
	case looksLikeGMT(r, d.Path):
		return d.readSets(r)
	case h.find(pAdjHeadings) >= 0:
		return d.readQuery(r)
	case looksLikeSamples(r):
		return d.readSamples(r)
	case looksLikeMatrix(r):
		d.sheet, err = readSheet(ctx, r, stem(d.Path), sizeOf(ctx, d.Path))
	case annotationReader(r) != nil:
		return d.readAnnotation(r)
	case len(h) > firstColumn(r)+1 && len(r.Sample) > 0 && !numeric(r, firstColumn(r)+1) && h.find(geneHeadings) < 0:
		return l.describeNetwork(ctx, r, d)
	default:
		return d.readQuery(r)
	}
	return err
}

func isExpressionLayout(r *table.Reader) bool {
	h := headerOf(r)
	if len(r.Above) > 0 && strings.HasPrefix(r.Above[0].Text(0), "#1.") {
		return true
	}
	if len(h) == 2 && annotation.IsEnsembl(r.Header[0]) && len(r.Sample) > 100 && share(r, 1, func(cell string) bool { return strings.Trim(cell, "0123456789") == "" }) == 1 {
		return true // HTSeq's counts, and not a weighted list
	}
	return slices.ContainsFunc(matrixLayouts, func(l matrixLayout) bool { return l.signs != "" && h.hasAll(l.signs) }) && (numeric(r, len(h)-1) || h.find("crossmapped") >= 0 || len(r.Sample) == 0)
}

// numberShare returns the share of numbers among a table's first columns, but for those that describe its rows.
func numberShare(r *table.Reader) (share float64, columns int) {
	for j := firstColumn(r) + 1; j < min(len(r.Header), 50); j++ {
		if !describing.has(r.Header[j]) {
			if columns++; numeric(r, j) {
				share++
			}
		}
	}
	return share / float64(max(columns, 1)), columns
}

// looksLikeMatrix reports whether a table is mostly numbers. With one column of them it is a weighted list, unless that names a sample.
func looksLikeMatrix(r *table.Reader) bool {
	numbers, columns := numberShare(r)
	return numbers >= 0.8 && (columns > 1 || sampleAccession.MatchString(r.Header[len(r.Header)-1]))
}

func looksLikeTargets(r *table.Reader) bool {
	h := headerOf(r)
	lay := layoutOf(targetLayouts, h)
	switch {
	case len(h) < 2 || h.find(accessionHeadings) >= 0 && h.find(geneHeadings) < 0 || annotation.IsAccession(r.Header[0]) && strings.HasSuffix(r.Header[1], ";"):
		return false // miRNA annotations
	case lay.signs != "" || h.find("mscor") < 0 && h.find(miRNAHeadings) >= 0 && h.find(lay.second) >= 0 && h.find("hgncid") < 0:
		return true
	case len(h) > 2 && most(r.Header[1:], annotation.IsMiRNA):
		return numeric(r, 1) && share(r, 0, sampleAccession.MatchString) == 0 && share(r, 1, func(cell string) bool { return len(cell) <= 2 }) == 1
	}
	first := firstColumn(r)
	isMiRNA := func(j int) bool { return share(r, j, annotation.IsMiRNA) > 0.5 }
	return len(h) > first+1 && isMiRNA(first) != isMiRNA(first+1) && !numeric(r, first+1) && !strings.HasPrefix(r.Header[0], ">")
}

func hasEdgeHeadings(h header) bool {
	usual := edgeLayouts[len(edgeLayouts)-1]
	a, b := h.find(usual.first), h.find(usual.second)
	return a >= 0 && b >= 0 && max(a, b) < 3
}

// traitHeadings are columns that only a table of samples has.
const traitHeadings = tissueHeadings + " time status event age sex group condition batch subtype pam50 os ostime osmonths osdays osstatus osevent"

func looksLikeSamples(r *table.Reader) bool {
	h := headerOf(r)
	if h.find(traitHeadings) > 0 && h.find(geneHeadings) < 0 {
		return true
	}
	named := h.find("sample sampleid samplename submitteridsamples patientid patient barcode") >= 0 || share(r, 0, sampleAccession.MatchString) > 0.5
	numbers, columns := numberShare(r)
	if numbers == 1 && most(r.Header[1:], func(id string) bool { return annotation.IsEnsembl(id) || annotation.IsMiRNA(id) }) {
		return false
	}
	// Xena's matrices have "sample" in their corner.
	return named && !most(r.Header[1:], sampleAccession.MatchString) && (numbers < 0.9 || columns < 10)
}
