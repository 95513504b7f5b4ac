package load

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/annotation"
	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/words"
)

// inspected is the kind of a file that is read to find out its kind.
const inspected = "inspected"

const expressionKind = "expression"

// Inspection says what some files are, and how they match.
type Inspection struct {
	Files   []*Description `json:"files"`
	Matches []Match        `json:"matches"`
}

// Description says what one file is.
type Description struct {
	Path    string         `json:"path"`
	Kind    string         `json:"kind,omitempty"` // such as "expression" or "targets"
	Summary string         `json:"summary,omitempty"`
	Counts  map[string]int `json:"counts,omitempty"`
	Scale   expr.Scale     `json:"scale,omitempty"`
	Columns []string       `json:"columns,omitempty"` // of a sample table
	Parts   []string       `json:"parts,omitempty"`   // of a file that holds several tables
	Notes   []string       `json:"notes,omitempty"`
	Error   string         `json:"error,omitempty"` // why it cannot be read

	genes, miRNAs idList
	samples       []string
	sheet         *sheet
	entries       entries
}

// Inspect reads each file as what it seems to be. Annotations among them help to
// match the others. A file that cannot be read is described by its error.
func (l *Loader) Inspect(ctx context.Context, paths []string) (*Inspection, error) {
	known, err := l.Annotation(ctx)
	if err != nil {
		return nil, err
	}
	var all entries
	if known != nil {
		all.genes, all.miRNAs = slices.Clip(known.Genes), slices.Clip(known.MiRNAs)
	}
	inspection := &Inspection{Matches: []Match{}}
	for _, path := range paths {
		d := &Description{Path: path, Counts: map[string]int{}}
		own := l.quiet()
		var parts partsError
		if err := own.describe(ctx, d); errors.As(err, &parts) && parts.parts != nil {
			d.Kind, d.Parts, d.Summary = "several tables", parts.parts, parts.what+" that holds "+words.List(parts.parts, 30)+"; name one as FILE:PART"
		} else if err != nil {
			*d = Description{Path: path, Error: strings.TrimPrefix(err.Error(), path+": ")}
		}
		record := own.TakeRecord()
		for _, note := range slices.Concat(record.Notes, record.Warnings) {
			if note = strings.TrimPrefix(note, path+": "); !strings.HasPrefix(d.Summary, strings.TrimSuffix(note, ".")) {
				d.Notes = append(d.Notes, note)
			}
		}
		all.genes, all.miRNAs = append(all.genes, d.entries.genes...), append(all.miRNAs, d.entries.miRNAs...)
		inspection.Files = append(inspection.Files, d)
	}
	inspection.match(annotation.New(all.genes, all.miRNAs))
	return inspection, ctx.Err()
}

func (l *Loader) describe(ctx context.Context, d *Description) (err error) {
	if folder(d.Path) {
		d.sheet, err = l.readFolder(ctx, d.Path, inspected)
	} else {
		_, err = readTable(ctx, l, d.Path, inspected, func(r *table.Reader) (any, error) { return nil, l.describeTable(ctx, r, d) })
	}
	if err == nil && d.sheet != nil {
		return l.describeExpression(ctx, d)
	}
	l.warnOfDates(d.Path, d.genes.firsts())
	return err
}

func (d *Description) count(noun string, n int) string {
	d.Counts[strings.ReplaceAll(strings.ToLower(noun), " ", "_")+"s"] = n
	return words.Count(n, noun)
}

func (l *Loader) describeExpression(ctx context.Context, d *Description) error {
	s := &source{sheet: d.sheet}
	s.path = d.Path
	if err := l.orient([]*source{s}, nil, nil); err != nil {
		return err
	}
	ids := &d.genes
	if most(s.rows, annotation.IsMiRNA) {
		s.role, ids = miRNARole, &d.miRNAs
	}
	d.Kind = expressionKind
	d.Summary = s.name + ", of " + d.count(s.noun(), s.namedRows()) + " and " + d.count("sample", len(s.cols))
	if err := l.tidy(ctx, s); err != nil {
		return err
	}
	d.Scale, d.samples, d.entries.genes, d.sheet = s.Scale, s.cols, s.genes, nil
	for _, id := range s.rows {
		ids.number(id)
	}
	d.Summary += words.Sprintf("; %s; %s (%.4g to %.4g), with %s", annotation.Kind(s.rows), scaleWords[d.Scale], s.Least, s.Greatest, d.count("missing value", s.Missing))
	return nil
}

func (l *Loader) describeTargets(ctx context.Context, r *table.Reader, d *Description) error {
	f, err := l.readTargetFile(ctx, r, annotation.IsMiRNA, speciesNamed("hsa"))
	if err != nil {
		return err
	}
	d.Kind, d.genes, d.miRNAs = "targets", f.genes, f.miRNAs
	d.Counts = map[string]int{"pairs": len(distinct(f.pairs)), "mirnas": len(f.miRNAs.ids), "genes": len(f.genes.ids)}
	d.Summary = f.describe(d.Counts["pairs"]) + "; " + annotation.Kind(f.miRNAs.firsts()) + "; " + annotation.Kind(f.genes.firsts()) + f.skipped.String()
	return nil
}

func (l *Loader) describeNetwork(ctx context.Context, r *table.Reader, d *Description) error {
	f, err := l.parseEdges(ctx, r, newTranslator(new(annotation.Names)), nil, func(edgeBlock) {})
	if err != nil {
		return err
	}
	for _, gene := range f.genes {
		d.genes.number(gene)
	}
	d.Kind = "network"
	d.Summary = f.name + ", with " + d.count("pair", f.read) + " among " + d.count("gene", len(d.genes.ids)) + "; " + annotation.Kind(d.genes.firsts()) + f.skipped.String()
	return nil
}

func (d *Description) readSets(r *table.Reader) error {
	sets, err := readSets(r)
	for _, set := range sets {
		for _, gene := range set.Genes {
			d.genes.number(gene)
		}
	}
	d.Kind = "gene sets"
	d.Summary = d.count("set", len(sets)) + " (" + examples(geneset.Names(sets)) + ") of " + d.count("gene", len(d.genes.ids)) + "; " + annotation.Kind(d.genes.firsts())
	return err
}

func (d *Description) readQuery(r *table.Reader) error {
	var q Query
	what, err := q.read(r, newTranslator(new(annotation.Names)), QueryOptions{MaxPAdj: 0.05, MinLogFC: 1})
	for _, gene := range q.Genes {
		d.genes.number(gene)
	}
	d.Kind, d.Summary = "genes", what+": "+d.count("gene", len(d.genes.ids))+"; "+annotation.Kind(q.Genes)
	return err
}

func (d *Description) readSamples(r *table.Reader) error {
	t, err := readSampleTexts(r)
	if err != nil {
		return err
	}
	d.Kind, d.Columns, d.samples = "samples", t.Header, distinct(column(t, max(plainHeader(t.Header).find(sampleHeadings), 0)))
	d.samples = slices.DeleteFunc(d.samples, func(name string) bool { return name == "" || totalRow.MatchString(name) })
	d.Summary = "a table of " + d.count("sample", len(d.samples)) + " (" + examples(d.samples) + ") with " + d.count("column", len(t.Header)) + ": " + words.List(t.Header, 12)
	return nil
}

func (d *Description) readFileTable(r *table.Reader) error {
	samples, err := readFileTable(r)
	d.Kind, d.samples = "samples", slices.Compact(slices.Sorted(maps.Values(samples)))
	d.Summary = "a file-to-sample table, of " + d.count("file", len(samples)) + " and " + d.count("sample", len(d.samples))
	return err
}

func (d *Description) readAnnotation(r *table.Reader) (err error) {
	d.entries, err = readAnnotation(r)
	d.Kind, d.Summary = "annotation", d.entries.String()
	d.Counts = map[string]int{"genes": len(d.entries.genes), "mirnas": len(d.entries.miRNAs)}
	return err
}
