package report

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spicule-bio/spicule/internal/words"
)

// Edges take what the rest of the page leaves of a size that can be mailed.
const (
	pageBytes                     = 14_000_000
	leastEdgeBytes, mostEdgeBytes = 1_000_000, 6_000_000
)

//go:embed assets
var assets embed.FS

func asset(name string) (string, error) {
	text, err := assets.ReadFile("assets/" + name)
	return string(text), err
}

// page is what the template draws.
type page struct {
	*study
	Reading    reading
	Index      *index // nil if there is nothing to look up
	Methods    []string
	References []string
}

func writePage(out io.Writer, all *study) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"style":     func(name string) (template.CSS, error) { text, err := asset(name); return template.CSS(text), err },
		"script":    func(name string) (template.JS, error) { text, err := asset(name); return template.JS(text), err },
		"text":      asset,
		"tidy":      all.Tidy,
		"count":     words.Count,
		"tbody":     tableBody,
		"atAGlance": func() int { return rowsAtAGlance },
	}).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	for i, p := range all.plates() {
		p.Number = i + 1
	}
	p := page{study: all, Reading: all.reading(), Index: newIndex(all, 0)}
	p.Methods, p.References = all.methods()
	var withoutEdges bytes.Buffer
	if err := layout.Execute(&withoutEdges, p); err != nil {
		return err
	}
	p.Index = newIndex(all, min(max(pageBytes-withoutEdges.Len(), leastEdgeBytes), mostEdgeBytes))
	return layout.Execute(out, p)
}

// tableBody returns the rows of a table. A template would take ten times as long.
func tableBody(l *listing) template.HTML {
	var body strings.Builder
	for i, r := range l.Rows {
		body.WriteString("<tr")
		if r.Faint {
			body.WriteString(` class="faint"`)
		}
		if i >= rowsAtAGlance {
			body.WriteString(" hidden")
		}
		body.WriteString(">")
		for j, cell := range r.Cells {
			if l.Columns[j].Numeric {
				body.WriteString(`<td class="n">`)
			} else {
				body.WriteString("<td>")
			}
			body.WriteString(template.HTMLEscapeString(cell))
		}
		body.WriteString("\n")
	}
	return template.HTML(body.String())
}

// Summary returns the findings of a run that are not just those of a stage, or all findings of a single command.
func (all *study) Summary() []string {
	return slices.DeleteFunc(slices.Clone(all.Root.Findings), func(finding string) bool {
		return slices.ContainsFunc(all.Stages, func(s *stage) bool {
			return s != all.Root && slices.ContainsFunc(s.Findings, func(f string) bool { return strings.HasSuffix(finding, f) })
		})
	})
}

// Single reports whether the folder is that of one command.
func (all *study) Single() bool { return slices.Contains(all.Stages, all.Root) }

// Published reports whether any stage tested as the papers' authors did.
func (all *study) Published() bool {
	return slices.ContainsFunc(all.everyStage(), func(s *stage) bool { return s.AsPublished })
}

// Cautions returns every warning and problem, once.
func (all *study) Cautions() []string {
	var cautions []string
	for _, s := range all.everyStage() {
		cautions = appendNew(cautions, s.Warnings...)
	}
	return appendNew(cautions, all.problems()...)
}

// OwnCautions returns the cautions that a stage of a run added to those of the whole.
func (s *stage) OwnCautions() []string {
	root := slices.Concat(s.study.Root.Warnings, s.study.Root.Problems)
	return appendNew(root, slices.Concat(s.Warnings, s.Problems)...)[len(root):]
}

// appendNew appends those of the items that the list lacks.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// pair is a name and its text.
type pair struct{ Name, Text string }

// SettingList returns the settings that have a value, by name.
func (s *stage) SettingList() []pair { return s.settingsIn(s.Settings, "") }

func (s *stage) settingsIn(settings map[string]any, prefix string) (list []pair) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if nested, ok := settings[name].(map[string]any); ok {
			list = append(list, s.settingsIn(nested, prefix+name+".")...)
		} else if text := s.study.fileName(spell(settings[name])); text != "" {
			list = append(list, pair{prefix + name, text})
		}
	}
	return list
}

// Files returns the names of the files that the stage wrote.
func (s *stage) Files() (names []string) {
	for _, output := range s.Outputs {
		if output.AddedBy == "" {
			names = append(names, s.Folder+output.Name)
		}
	}
	return names
}
