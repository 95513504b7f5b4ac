package load

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/parallel"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/progress"
)

const (
	fileHeadings       headings = "filename file"
	fileSampleHeadings headings = "cases0samples0submitterid sampleid samplesubmitterid sample samplename barcode"
)

// readFileTable returns the sample of each file, from GDC's sample sheet or the
// JSON of its cart. It is empty for any other file.
func readFileTable(r *table.Reader) (map[string]string, error) {
	samples := map[string]string{}
	if strings.HasPrefix(strings.TrimSpace(r.Start()), "[") {
		var cart []struct {
			File     string `json:"file_name"`
			Entities []struct {
				ID string `json:"entity_submitter_id"`
			} `json:"associated_entities"`
		}
		_ = json.NewDecoder(r.Whole()).Decode(&cart) // the cart's other JSON files are no error
		for _, entry := range cart {
			if entry.File != "" && len(entry.Entities) > 0 {
				samples[entry.File] = entry.Entities[0].ID
			}
		}
		return samples, nil
	}
	file, sample := headerOf(r).find(fileHeadings), headerOf(r).find(fileSampleHeadings)
	if file < 0 || sample < 0 {
		return samples, nil
	}
	return samples, r.Each(func(row table.Row) error {
		if isID(row.Text(sample)) {
			samples[filepath.Base(row.Text(file))] = row.Text(sample)
		}
		return nil
	})
}

// quiet returns a loader with a record of its own, for use beside others.
func (l *Loader) quiet() *Loader {
	return &Loader{Inputs: l.Inputs, shared: newJournal(l.journal().pipes)}
}

// fileSamples returns the sample of each file name, from the first of some paths that is a file-to-sample table.
func (l *Loader) fileSamples(ctx context.Context, paths []string) (map[string]string, error) {
	for _, path := range paths {
		own := l.quiet()
		samples, err := readTable(ctx, own, path, "file-to-sample table", readFileTable)
		if err != nil && !isNoTable(err) {
			return nil, err
		}
		if len(samples) > 0 {
			l.journal().record.add(own.TakeRecord())
			return samples, nil
		}
	}
	return nil, errors.New("nothing says which sample each file is: put GDC's sample sheet, or any table with the columns file_name and sample, into the folder, or give it as --samples")
}

// readFolder merges a download from GDC, which has a file for each sample.
func (l *Loader) readFolder(ctx context.Context, dir, role string) (*sheet, error) {
	var paths, top []string
	if l.Inputs.Samples != "" && l.Inputs.Samples != stdin {
		top = append(top, l.Inputs.Samples)
	}
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			if paths = append(paths, path); filepath.Dir(path) == filepath.Clean(dir) {
				top = append(top, path)
			}
		}
		return err
	})
	if err = cmp.Or(err, l.recordFolder(dir)); err != nil {
		return nil, err
	}
	samples, err := l.fileSamples(ctx, top)
	if err != nil {
		return nil, inFile(dir, err)
	}
	paths = l.listedFiles(dir, paths, samples)
	columns, err := l.readSampleFiles(ctx, paths, samples, role)
	if err != nil {
		return nil, err
	}
	if columns = l.oneKindOfFile(dir, columns, role); len(columns) == 0 {
		return nil, inFile(dir, fmt.Errorf("none of the %s that its file-to-sample table names is there and holds counts for --%s: check the folder and the table", words.Count(len(samples), "file"), role))
	}
	return mergeColumns(columns)
}

// listedFiles returns the paths that have a sample, and reports what only the folder or only the table has.
func (l *Loader) listedFiles(dir string, paths []string, samples map[string]string) []string {
	absent := maps.Clone(samples)
	var unlisted []string
	paths = slices.DeleteFunc(paths, func(path string) bool {
		name := filepath.Base(path)
		if delete(absent, name); samples[name] == "" && (strings.Contains(name, "counts") || strings.Contains(name, "quantification")) && filepath.Ext(name) != ".parcel" {
			unlisted = append(unlisted, name)
		}
		return samples[name] == ""
	})
	l.drop("file", dir, "not in the file-to-sample table", unlisted)
	l.drop("file", dir, "in the file-to-sample table, but not in the folder", slices.Sorted(maps.Keys(absent)))
	return paths
}

// sampleFile is the values of one sample. The files of a download share their list of IDs.
type sampleFile struct {
	sheet
	counts []float64
	record Record
}

func (l *Loader) readSampleFiles(ctx context.Context, paths []string, samples map[string]string, role string) ([]*sampleFile, error) {
	task := progress.Start(ctx, "Reading the files of each sample", len(paths))
	defer task.Done()
	var mu sync.Mutex
	firstOf := map[matrixLayout]*sheet{}
	return parallel.Map(ctx, len(paths), func(i int) (*sampleFile, error) {
		defer task.Add(1)
		own := l.quiet()
		s, err := readTable(ctx, own, paths[i], role, func(r *table.Reader) (*sheet, error) {
			return readSheet(ctx, r, samples[filepath.Base(paths[i])], fileSize{})
		})
		if err != nil {
			return nil, err
		}
		if len(s.cols) != 1 {
			return nil, inFile(paths[i], errors.New("it holds several samples: give it by itself, not in a folder"))
		}
		f := &sampleFile{*s, slices.Concat(s.values...), own.TakeRecord()}
		f.path, f.cols, f.values = paths[i], []string{samples[filepath.Base(paths[i])]}, nil
		mu.Lock()
		defer mu.Unlock()
		if first := firstOf[s.matrixLayout]; first == nil {
			firstOf[s.matrixLayout] = &f.sheet
		} else if slices.Equal(first.rows, s.rows) {
			f.rows, f.genes = first.rows, first.genes
		}
		return f, nil
	})
}

// oneKindOfFile keeps the files of the best layout for a role, and of those the first for each sample.
func (l *Loader) oneKindOfFile(dir string, files []*sampleFile, role string) []*sampleFile {
	layouts := append(slices.Clone(matrixLayouts), htseqLayout)
	best := slices.IndexFunc(layouts, func(layout matrixLayout) bool {
		fits := layout.miRNAs == (role == miRNARole) || role == inspected || !layout.oneSample()
		return fits && slices.ContainsFunc(files, func(f *sampleFile) bool { return f.matrixLayout == layout })
	})
	if best < 0 {
		return nil
	}
	files = slices.DeleteFunc(files, func(f *sampleFile) bool { return f.matrixLayout != layouts[best] })
	slices.SortStableFunc(files, func(x, y *sampleFile) int { return strings.Compare(x.cols[0], y.cols[0]) })
	var kept []*sampleFile
	var seconds []string
	for _, f := range files {
		if len(kept) > 0 && kept[len(kept)-1].cols[0] == f.cols[0] {
			seconds = append(seconds, filepath.Base(f.path))
			continue
		}
		kept = append(kept, f)
		l.journal().record.add(f.record)
	}
	l.drop("file", dir, "another file of the same sample is used", seconds)
	return kept
}

// mergeColumns joins the files of single samples. A miRNA that a file lacks had no reads; genes must be the same in all.
func mergeColumns(files []*sampleFile) (*sheet, error) {
	first := files[0]
	s := &sheet{matrixLayout: first.matrixLayout, rows: slices.Clone(first.rows), genes: first.genes}
	s.name = "a folder of " + s.name
	for range s.rows {
		s.values = append(s.values, make([]float64, len(files)))
	}
	position := expr.NewIndex(s.rows)
	for j, f := range files {
		s.cols = append(s.cols, f.cols[0])
		same := slices.Equal(f.rows, first.rows)
		if !same && !s.miRNAs && !slices.Equal(slices.Sorted(slices.Values(f.rows)), slices.Sorted(slices.Values(first.rows))) {
			return nil, inFile(f.path, fmt.Errorf("its %d genes are not the %d of %s: fetch it again, and take all files from one release", len(f.rows), len(first.rows), first.path))
		}
		for i, v := range f.counts {
			at, known := i, same
			if !same {
				at, known = position[f.rows[i]]
			}
			if !known {
				at, position[f.rows[i]] = len(s.rows), len(s.rows)
				s.rows, s.values = append(s.rows, f.rows[i]), append(s.values, make([]float64, len(files)))
			}
			s.values[at][j] = v
		}
	}
	return s, nil
}
