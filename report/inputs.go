package report

import (
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
	"github.com/spicule-bio/spicule/result"
)

const droppedTable = "dropped.tsv"

// reading is the account of what was read and dropped.
type reading struct {
	Notes   []string
	LeftOut []string // why a run has no section for some stages
	Files   []inputFile
	Dropped []droppedGroup
}

type inputFile struct{ Name, Kind, SHA256 string }

// droppedGroup is the IDs that were dropped from one file for one reason.
type droppedGroup struct {
	Kind, File, Reason, Table string

	ids []string
}

// Count returns how many IDs were dropped, with their kind.
func (g droppedGroup) Count() string { return words.Count(len(g.ids), g.Kind) }

// Examples returns the first few IDs.
func (g droppedGroup) Examples() string { return words.List(g.ids, 4) }

// reading also gives each stage those of its notes that are not about the user's files.
func (all *study) reading() reading {
	r := reading{LeftOut: all.Root.LeftOut}
	for _, s := range all.everyStage() {
		for _, in := range s.Inputs {
			if !all.wrote(in) {
				r.Files = appendNew(r.Files, inputFile{all.Tidy(in.Path), label(in.Kind), in.SHA256})
			}
		}
		for _, note := range s.Notes {
			about := slices.IndexFunc(s.Inputs, func(in result.Input) bool { return strings.HasPrefix(note, in.Path) })
			switch {
			case s == all.Root || slices.Contains(r.Notes, note) || about >= 0 && !all.wrote(s.Inputs[about]):
				r.Notes = appendNew(r.Notes, note)
			case about >= 0:
				s.Handovers = append(s.Handovers, note)
			default:
				s.Asides = append(s.Asides, note)
			}
		}
		for _, group := range s.dropped() {
			same := func(g droppedGroup) bool { return g.Reason == group.Reason && slices.Equal(g.ids, group.ids) }
			if !slices.ContainsFunc(r.Dropped, same) {
				r.Dropped = append(r.Dropped, group)
			}
		}
	}
	return r
}

func (s *stage) dropped() (groups []droppedGroup) {
	places := map[[3]string]int{}
	s.scan(droppedTable, func(r row) {
		key := [3]string{r.text("kind"), r.text("file"), r.text("reason")}
		if _, seen := places[key]; !seen {
			places[key] = len(groups)
			groups = append(groups, droppedGroup{Kind: key[0], File: key[1], Reason: key[2], Table: s.Folder + droppedTable})
		}
		groups[places[key]].ids = append(groups[places[key]].ids, r.text("id"))
	})
	return groups
}
