package study

import (
	"math"
	"slices"

	"github.com/spicule-bio/spicule/expr"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/load"
	"github.com/spicule-bio/spicule/result"
)

// Job is a stage at work: where it reads from, writes to and tells what it found.
// Its messages are formatted by words.Sprintf.
type Job struct {
	*result.Folder
	Load        *load.Loader
	Seed        uint64
	AsPublished bool

	study   *Study
	dropped []load.Dropped
	names   []load.Name
	saved   result.Parts // its progress
	division
}

// Findf states a result in one plain sentence. The first is the stage's headline.
// An empty result says which step emptied it.
func (j *Job) Findf(format string, args ...any) {
	j.Manifest.Findings = append(j.Manifest.Findings, j.sprintf(format, args))
}

// Notef says what was done with the input, or left out.
func (j *Job) Notef(format string, args ...any) { j.say(&j.Manifest.Notes, "", format, args) }

// Warnf gives a reason to doubt the result, and what to do about it.
func (j *Job) Warnf(format string, args ...any) {
	j.say(&j.Manifest.Warnings, "Warning: ", format, args)
}

func (j *Job) say(list *[]string, prefix, format string, args []any) {
	message := j.sprintf(format, args)
	*list = append(*list, message)
	j.study.log(prefix + message)
}

func (j *Job) sprintf(format string, args []any) string {
	message := words.Sprintf(format, args...)
	if j.study.reword != nil {
		return j.study.reword(message)
	}
	return message
}

// Value keeps a single number, if it is finite, in the manifest.
func (j *Job) Value(name string, v float64) {
	if !math.IsNaN(v) && !math.IsInf(v, 0) {
		j.Manifest.Values[name] = v
	}
}

// Drop lists IDs of one kind, such as "gene", in dropped.tsv.
func (j *Job) Drop(kind, file, reason string, ids ...string) {
	for _, id := range ids {
		j.dropped = append(j.dropped, load.Dropped{ID: id, Kind: kind, File: file, Reason: reason})
	}
}

// Matrix writes a table with a column for each sample; corner heads the row names.
func (j *Job) Matrix(name, corner string, m *expr.Matrix) {
	table := j.Table(name, append([]string{corner}, m.Samples...)...)
	table.Rows(len(m.Genes), func(table *tsv.Writer, i int) { table.Row(m.Genes[i], m.Values.Row(i)) })
}

// keep stores the record of what was read.
func (j *Job) keep(record load.Record) {
	m := &j.Manifest
	m.Inputs = append(m.Inputs, record.Files...)
	m.Notes = slices.Concat(record.Notes, m.Notes)
	m.Warnings = slices.Concat(record.Warnings, m.Warnings)
	if record.Covariates != "" {
		m.Phrases["covariates"] = record.Covariates
	}
	j.dropped = slices.Concat(record.Dropped, j.dropped)
	j.names = append(j.names, record.Names...)
}

func (j *Job) writeDropped() {
	if len(j.dropped) > 0 {
		table := j.Table("dropped.tsv", "id", "kind", "file", "reason")
		for _, d := range j.dropped {
			table.Row(d.ID, d.Kind, d.File, d.Reason)
		}
	}
}
