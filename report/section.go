package report

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/internal/words"
)

// kind says how to present the results of one command.
type kind struct {
	title string
	// guide returns how to read the section, and what its control shows.
	guide func(*stage) (reading, control string)
	// draw adds the section's figures and tables.
	draw func(*stage)
	// method returns the stage's paragraph of the methods.
	method func(*stage) string
	// classes are the columns that name classes of samples. A column beside one named sample gives each sample's.
	classes []column
}

type column struct{ table, name string }

// kinds is filled by the file of each group of commands.
var kinds = map[string]kind{}

// kind returns how to present the stage. A command that this release does not know gets its tables as they are.
func (s *stage) kind() kind {
	if known, ok := kinds[s.Command]; ok {
		return known
	}
	return kind{title: "Results of " + s.Command, draw: drawEveryTable}
}

func drawEveryTable(s *stage) {
	for _, output := range s.Outputs {
		if strings.HasSuffix(output.Name, ".tsv") && output.Name != droppedTable {
			s.list(strings.TrimSuffix(output.Name, ".tsv"), output.Name)
		}
	}
}

func (s *stage) draw() {
	s.kind().draw(s)
	s.Parts = slices.DeleteFunc(s.Parts, func(p *part) bool { return len(p.Plates)+len(p.Listings)+len(p.Remarks) == 0 })
}

// Title returns the heading of the section, which tells a second use of a command from the first.
func (s *stage) Title() string {
	if len(s.study.stagesOf(s.Command)) > 1 {
		return s.kind().title + " (" + strings.ToUpper(cmp.Or(strings.TrimPrefix(strings.TrimPrefix(s.ID, s.Command), "-"), s.setting("method"), s.ID)) + ")"
	}
	return s.kind().title
}

// Guide returns how to read the section and what its control shows, or nil.
func (s *stage) Guide() *struct{ Reading, Control string } {
	if s.kind().guide == nil {
		return nil
	}
	var guide struct{ Reading, Control string }
	guide.Reading, guide.Control = s.kind().guide(s)
	return &guide
}

// part is a run of figures and the tables that follow them, perhaps under a heading.
type part struct {
	Heading  string
	Remarks  []string
	Plates   []*plate
	Listings []*listing
}

// heading begins a new part, which is shown only if something is added to it.
func (s *stage) heading(text string) { s.Parts = append(s.Parts, &part{Heading: text}) }

func (s *stage) part() *part {
	if len(s.Parts) == 0 {
		s.heading("")
	}
	return s.Parts[len(s.Parts)-1]
}

// remarkf adds a sentence, such as why there is nothing to draw.
func (s *stage) remarkf(format string, args ...any) {
	s.part().Remarks = append(s.part().Remarks, words.Sprintf(format, args...))
}

// plate is a figure with its caption.
type plate struct {
	Name           string // of its files, without the extension
	Number         int
	Title, Caption string

	figure *figure.Figure
	svg    []byte
}

// plot adds a figure, unless it has nothing to show. Its name may come from the user.
func (s *stage) plot(name string, plot interface{ Draw() *figure.Figure }, title, caption string, args ...any) {
	drawn := plot.Draw()
	if drawn == nil {
		return
	}
	// Two hyphens never occur in a slug, so no two stages can make the same name.
	name = s.ID + "--" + slug(name)
	unique := name
	for n := 2; s.hasPlate(unique); n++ {
		unique = name + "-" + strconv.Itoa(n)
	}
	s.part().Plates = append(s.part().Plates, &plate{Name: unique, Title: title, Caption: words.Sprintf(caption, args...), figure: drawn})
}

func (s *stage) hasPlate(name string) bool {
	return slices.ContainsFunc(s.Parts, func(p *part) bool {
		return slices.ContainsFunc(p.Plates, func(p *plate) bool { return p.Name == name })
	})
}

// SVG returns the figure for the page. Package figure has escaped its text.
func (p *plate) SVG() template.HTML { return template.HTML(p.svg) }

// Width returns the width of the figure in its own units.
func (p *plate) Width() int {
	width, _ := p.figure.Size()
	return int(width)
}

// Wide reports whether the figure needs a row of the page to itself.
func (p *plate) Wide() bool { return p.Width() > 500 }
