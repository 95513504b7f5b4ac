package report

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/format/gmt"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/result"
)

// stage is the folder of one command, and the section of the page that is drawn from it.
type stage struct {
	*result.Manifest
	ID     string // in links and the names of figures
	Folder string // within the study: empty, or ending in a slash

	Parts    []*part
	Problems []string
	// Its notes about its own work, and about the files that other stages passed to it.
	Asides, Handovers []string
	known             knowledge // what it adds to the look-up

	classOf map[string]string // by sample
	ctx     context.Context
	dir     string
	study   *study
}

func (s *stage) problemf(format string, args ...any) {
	if problem := words.Sprintf(format, args...); !slices.Contains(s.Problems, problem) {
		s.Problems = append(s.Problems, problem)
	}
}

// read passes a file of the stage to a reader, and reports whether all went well.
// A file that the stage never wrote is no problem; one that cannot be read, or has changed, is.
func (s *stage) read(name string, reader func(io.Reader) error) bool {
	at := slices.IndexFunc(s.Outputs, func(output result.Output) bool { return output.Name == name })
	if at < 0 {
		return false
	}
	hash := sha256.New()
	file, err := os.OpenInRoot(s.dir, name)
	if err == nil {
		defer file.Close()
		err = reader(io.TeeReader(file, hash))
	}
	if err == nil {
		_, err = io.Copy(hash, file) // whatever the reader left
	}
	if located := new(fs.PathError); errors.As(err, &located) {
		err = located.Err // without the path, which the page does not show
	}
	if err != nil {
		s.problemf("%s%s is left out, since it cannot be read (%v). Run the analysis again to restore it.", s.Folder, name, err)
	} else if hex.EncodeToString(hash.Sum(nil)) != s.Outputs[at].SHA256 {
		s.problemf("%s%s has changed since Spicule wrote it, so what is drawn from it may not match the findings. Run the analysis again to restore it.", s.Folder, name)
	}
	return err == nil
}

// scan calls visit with each row of a table, and reports whether it read them all.
// The row's cells are reused.
func (s *stage) scan(name string, visit func(row)) (header []string, ok bool) {
	columns, rows := map[string]int{}, 0
	var renamed []int
	ok = s.read(name, func(in io.Reader) error {
		return tsv.Scan(in, func(cells []string) error {
			if rows++; rows == 1 {
				header = slices.Clone(cells)
				for j, column := range slices.Backward(header) {
					columns[column] = j
				}
				renamed = s.study.names.columnsIn(name, header)
				return nil
			}
			for _, j := range renamed {
				cells[j] = s.study.names.of(cells[j])
			}
			visit(row{columns, cells})
			if rows%4096 == 0 {
				return s.ctx.Err()
			}
			return nil
		})
	})
	return header, ok
}

// top returns at most so many of the first rows of a table that pass a test, if there
// is one. The table is empty if it cannot be read.
func (s *stage) top(name string, most int, keep func(row) bool) table {
	t := table{name: name}
	header, ok := s.scan(name, func(r row) {
		if keep != nil && !keep(r) {
			return
		}
		if t.total++; t.total <= most {
			t.rows = append(t.rows, r.clone())
		}
	})
	if !ok {
		return table{name: name}
	}
	t.header = header
	return t
}

// table returns a whole table, which is empty if it cannot be read.
func (s *stage) table(name string) table { return s.top(name, math.MaxInt, nil) }

// geneSets returns the sets of a GMT file, or none if it cannot be read.
func (s *stage) geneSets(name string) (sets []geneset.Set) {
	s.read(name, func(in io.Reader) (err error) {
		sets, err = gmt.Read(in)
		return err
	})
	if names := s.study.names; len(names) > 0 {
		for i, set := range sets {
			sets[i].Name, sets[i].Genes = names.of(set.Name), each(set.Genes, names.of)
		}
	}
	return sets
}

// sibling returns a handle through which s may read the files of another stage while that is being drawn.
// What cannot be read there is for the other stage to report.
func (s *stage) sibling(other *stage) *stage {
	return &stage{Manifest: other.Manifest, ctx: s.ctx, dir: other.dir, study: s.study}
}

// setting returns a setting as the command line would spell it, or "" if the stage has none of that name.
func (s *stage) setting(name string) string { return s.study.Tidy(spell(lookUp(s.Settings, name))) }

// limit returns a setting that is a number, or NaN.
func (s *stage) limit(name string) float64 {
	if v, ok := lookUp(s.Settings, name).(float64); ok {
		return v
	}
	return math.NaN()
}

// value returns one of the single numbers of the manifest, or NaN.
func (s *stage) value(name string) float64 {
	if v, ok := s.Values[name]; ok {
		return v
	}
	return math.NaN()
}

// lookUp returns the setting at a path of names that dots separate.
func lookUp(settings map[string]any, path string) any {
	if group, rest, nested := strings.Cut(path, "."); nested {
		inner, _ := settings[group].(map[string]any)
		return lookUp(inner, rest)
	}
	return settings[path]
}

func spell(setting any) string {
	switch v := setting.(type) {
	case nil:
		return ""
	case float64:
		return figure.Number(v, 10)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = spell(item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(setting)
}
