package load

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/result"
)

// Record says what was read.
type Record struct {
	Files    []result.Input
	Notes    []string
	Warnings []string
	Dropped  []Dropped
	Names    []Name // of the genes and miRNAs of cohorts and networks
	// Covariates says in words what was regressed out, if anything.
	Covariates string
}

// Dropped is a gene, miRNA, sample or set that was left out.
type Dropped struct{ ID, Kind, File, Reason string }

func (r *Record) add(more Record) {
	r.Files = append(r.Files, more.Files...)
	r.Notes = append(r.Notes, more.Notes...)
	r.Warnings = append(r.Warnings, more.Warnings...)
	r.Dropped = append(r.Dropped, more.Dropped...)
	r.Names = append(r.Names, more.Names...)
	r.Covariates = cmp.Or(r.Covariates, more.Covariates)
}

// recordFolder records the names in a folder, so that a file that is added later counts as a change.
func (l *Loader) recordFolder(dir string) error {
	sum, err := result.HashFile(dir)
	l.journal().record.add(Record{Files: []result.Input{{Path: dir, Kind: "folder", SHA256: sum}}})
	return err
}

// TakeRecord returns the record of all that was asked for since the last call,
// whether it was read afresh or not.
func (l *Loader) TakeRecord() Record {
	record := l.journal().record
	l.journal().record, l.journal().lastR = Record{}, rFile{}
	return record.distinct()
}

// Files returns the files that were asked for since the record was last taken.
func (l *Loader) Files() []result.Input { return distinct(slices.Clone(l.journal().record.Files)) }

func (r Record) distinct() Record {
	return Record{distinct(r.Files), distinct(r.Notes), distinct(r.Warnings), distinct(r.Dropped), distinct(r.Names), r.Covariates}
}

// distinct returns the first of each value, in place.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}

// journal is what the loaders of one study share.
type journal struct {
	record Record
	logged map[string]bool
	cache  map[string]cacheEntry

	handed []string // folders, each ending in a separator
	pipes  *pipes   // which quiet loaders share too
	lastR  rFile
}

type cacheEntry struct {
	value  any
	record Record
}

func (l *Loader) journal() *journal {
	if l.shared == nil {
		l.shared = newJournal(new(pipes))
	}
	return l.shared
}

func newJournal(read *pipes) *journal {
	return &journal{logged: map[string]bool{}, cache: map[string]cacheEntry{}, pipes: read}
}

// cached calls read once for a name and the settings that it depends on. What it
// noted goes into the record every time.
func cached[T any](l *Loader, name string, settings any, read func() (T, error)) (T, error) {
	j, key := l.journal(), fmt.Sprintf("%s %#v", name, settings)
	entry, ok := j.cache[key]
	if !ok {
		outer := j.record
		j.record = Record{}
		value, err := read()
		entry, j.record = cacheEntry{value, j.record.distinct()}, outer
		if err != nil {
			return value, err
		}
		j.cache[key] = entry
	}
	j.record.add(entry.record)
	return entry.value.(T), nil
}

// HandOver marks a folder as the work of an earlier stage. What is read from it is recorded, but not logged.
func (l *Loader) HandOver(dir string) {
	l.journal().handed = append(l.journal().handed, dir+string(filepath.Separator))
}

// isHanded reports whether a text begins with the path of a file that was handed over.
func (l *Loader) isHanded(text string) bool {
	return slices.ContainsFunc(l.journal().handed, func(dir string) bool { return strings.HasPrefix(text, dir) })
}

func (l *Loader) notef(format string, args ...any) {
	l.say(&l.journal().record.Notes, "", words.Sprintf(format, args...))
}

func (l *Loader) warnf(format string, args ...any) {
	l.say(&l.journal().record.Warnings, "Warning: ", words.Sprintf(format, args...))
}

func (l *Loader) say(list *[]string, prefix, message string) {
	*list = append(*list, message)
	if !l.isHanded(message) {
		l.log(prefix + message)
	}
}

// log passes a line to Log, once.
func (l *Loader) log(line string) {
	if logged := l.journal().logged; l.Log != nil && !logged[line] {
		logged[line] = true
		l.Log(line)
	}
}

// list puts IDs among those that were dropped.
func (l *Loader) list(kind, file, reason string, ids []string) {
	record := &l.journal().record
	for _, id := range ids {
		record.Dropped = append(record.Dropped, Dropped{id, kind, file, reason})
	}
}

// drop lists IDs that were left out, and notes how many. The reason completes "left out 3 genes: ...".
func (l *Loader) drop(kind, file, reason string, ids []string) {
	if len(ids) == 0 {
		return
	}
	l.list(kind, file, reason, ids)
	l.notef("%s: left out %s (%s): %s.", file, words.Count(len(ids), kind), words.List(ids, 3), reason)
}
