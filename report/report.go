// Package report draws a result folder as one HTML page that needs no network,
// and as a file for each figure.
//
// It reads only the folder. The same tables give the same bytes, and a table
// that is absent or damaged costs no more than what would be drawn from it.
package report

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/result"
	"github.com/spicule-bio/spicule/stats"
)

// Page is the name of the page in a result folder. Its figures go in figures/.
const Page = "report.html"

// Options are the settings of a report. The zero value is the default.
type Options struct {
	// Formats are those that figures are written in: SVG always, and "png" and "pdf" if listed.
	Formats []string
	// Warn hears, as the page's reader will, of each file that is damaged or changed,
	// and of letters that a format cannot show. It may be nil.
	Warn func(message string)
}

var formats = map[string]func(*figure.Figure, io.Writer) error{
	"svg": (*figure.Figure).WriteSVG,
	"png": (*figure.Figure).WritePNG,
	"pdf": (*figure.Figure).WritePDF,
}

// Check returns an error if a setting is not valid.
func (o Options) Check() error {
	for _, format := range o.Formats {
		if formats[format] == nil {
			return fmt.Errorf("figures %q is not known: choose from svg, png and pdf", format)
		}
	}
	return nil
}

// Write adds the page and its figures to a finished result folder, in place of any earlier report.
func Write(ctx context.Context, dir string, options Options) error {
	if err := options.Check(); err != nil {
		return err
	}
	folder, err := result.Amend(dir, "report")
	if err != nil {
		return err
	}
	defer folder.Close()
	if folder.Manifest.Command == result.ShardCommand {
		return fmt.Errorf("%s holds a shard, not results: join all shards with 'spicule merge' first", dir)
	}
	task := progress.Start(ctx, "Drawing the report", 3)
	defer task.Done()

	study := readStudy(ctx, dir, &folder.Manifest)
	err = parallel.For(ctx, len(study.Stages), func(i int) error {
		study.Stages[i].draw()
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	task.Add(1)
	if err := writeFigures(ctx, folder, study.plates(), options.Formats); err != nil {
		return err
	}
	if slices.ContainsFunc(options.Formats, func(format string) bool { return format != "svg" }) {
		study.checkLetters()
	}
	task.Add(1)
	if err := writePage(folder.File(Page), study); err != nil {
		return fmt.Errorf("cannot write the report to %s: %w; earlier results there are untouched", dir, err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, problem := range study.problems() {
		if options.Warn != nil {
			options.Warn(problem)
		}
	}
	return folder.Commit()
}

// checkLetters warns of the figures whose labels PNG and PDF cannot show in full.
func (all *study) checkLetters() {
	var figures, labels []string
	for _, p := range all.plates() {
		if texts := p.figure.Unprintable(); texts != nil {
			figures, labels = append(figures, p.Name), appendNew(labels, texts...)
		}
	}
	if figures != nil {
		all.Root.problemf("PNG and PDF have only Latin, Greek and Cyrillic letters, so □ stands for letters of %s in %s (%s). The SVG files keep every letter: export those with Inkscape or a browser.",
			words.List(labels, 3), words.Count(len(figures), "figure"), words.List(figures, 3))
	}
}

// writeFigures writes each figure in each format, and keeps its SVG for the page.
func writeFigures(ctx context.Context, folder *result.Folder, plates []*plate, wanted []string) error {
	for _, format := range stats.Distinct(append([]string{"svg"}, wanted...)) {
		files, err := parallel.Map(ctx, len(plates), func(i int) ([]byte, error) {
			var file bytes.Buffer
			err := formats[format](plates[i].figure, &file)
			return file.Bytes(), err
		})
		if err != nil {
			return fmt.Errorf("cannot draw a figure as %s: %w", format, err)
		}
		for i, p := range plates {
			_, _ = folder.File("figures/" + p.Name + "." + format).Write(files[i]) // the folder keeps any error
			if format == "svg" {
				p.svg = files[i]
			}
		}
	}
	return nil
}
