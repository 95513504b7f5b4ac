package report

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/result"
	"github.com/spicule-bio/spicule/stats"
)

// study is a result folder: that of one command, or of a run with a subfolder for each stage.
type study struct {
	Root   *stage
	Stages []*stage // the root itself, if it is one command's

	names     names
	colours   map[string]figure.Colour // of classes of samples
	fileNames *strings.Replacer
}

func readStudy(ctx context.Context, dir string, manifest *result.Manifest) *study {
	all := &study{}
	all.Root = &stage{Manifest: manifest, ID: slug(manifest.Command), ctx: ctx, dir: dir, study: all}
	taken := map[string]bool{"findings": true, "inputs": true, "explore": true, "methods": true}
	for i, name := range manifest.Stages {
		s := &stage{ID: slug(name), Folder: filepath.ToSlash(name) + "/", ctx: ctx, dir: filepath.Join(dir, name), study: all}
		for s.ID == "" || taken[s.ID] {
			s.ID += strconv.Itoa(i + 1)
		}
		taken[s.ID] = true
		var err error
		if s.Manifest, err = result.ReadManifest(s.dir); err != nil {
			all.Root.problemf("The stage %s is left out, since its manifest.json is absent or damaged. Run the analysis again to restore it.", name)
			continue
		}
		all.Stages = append(all.Stages, s)
	}
	if len(manifest.Stages) == 0 {
		all.Stages = []*stage{all.Root}
	}
	all.shortenPaths()
	all.readNames()
	all.readClasses()
	return all
}

// everyStage returns the root and its stages, each once.
func (all *study) everyStage() []*stage {
	return slices.Compact(append([]*stage{all.Root}, all.Stages...))
}

// stagesOf returns the stages of one command.
func (all *study) stagesOf(command string) []*stage {
	return slices.DeleteFunc(slices.Clone(all.Stages), func(s *stage) bool { return s.Command != command })
}

// readerOf returns a stage of some command that read a file of s, or nil.
func (s *stage) readerOf(file, command string) *stage {
	for _, output := range s.Outputs {
		for _, other := range s.study.stagesOf(command) {
			if output.Name == file && slices.ContainsFunc(other.Inputs, func(in result.Input) bool { return in.SHA256 == output.SHA256 }) {
				return s.sibling(other)
			}
		}
	}
	return nil
}

// wrote reports whether an input is one that a stage passed to another, and not the user's.
func (all *study) wrote(in result.Input) bool {
	return slices.ContainsFunc(all.Stages, func(s *stage) bool {
		return slices.ContainsFunc(s.Outputs, func(out result.Output) bool { return out.SHA256 == in.SHA256 })
	})
}

// shortenPaths arranges for files to be shown by their names alone, or with their folder
// if names clash or a stage wrote them. So the page neither depends on nor tells where they were kept.
func (all *study) shortenPaths() {
	short, uses, passed := map[string]string{}, map[string]int{}, map[string]bool{}
	for _, s := range all.everyStage() {
		for _, in := range s.Inputs {
			if _, seen := short[in.Path]; !seen && in.Path != "" {
				short[in.Path], passed[in.Path] = filepath.Base(in.Path), all.wrote(in)
				uses[filepath.Base(in.Path)]++
			}
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	paths := slices.SortedFunc(maps.Keys(short), longestFirst)
	for _, path := range paths {
		name, folder := short[path], filepath.Base(filepath.Dir(path))
		if folder != "." && (uses[name] > 1 || passed[path]) {
			name = folder + "/" + name
		}
		pairs = append(pairs, path, name)
	}
	for _, path := range paths { // a message may also name a file's folder
		if folder := filepath.Dir(path); filepath.Dir(folder) != "." && filepath.Dir(folder) != folder {
			pairs = append(pairs, folder, filepath.Base(folder))
		}
	}
	all.fileNames = strings.NewReplacer(pairs...)
}

// Tidy returns a message with its paths shortened.
func (all *study) Tidy(message string) string { return all.fileNames.Replace(message) }

// fileName is Tidy for a setting, which may be the path of a file that only another stage read, or none did.
func (all *study) fileName(setting string) string {
	return strings.Join(each(strings.Split(setting, ", "), func(item string) string {
		if tidy := all.Tidy(item); tidy != item || !filepath.IsAbs(item) {
			return tidy
		}
		return filepath.Base(item)
	}), ", ")
}

// readClasses learns the class of each sample, and gives each class one colour for all figures.
func (all *study) readClasses() {
	all.colours = map[string]figure.Colour{}
	for _, s := range all.Stages {
		s.classOf = map[string]string{}
		for _, source := range s.kind().classes {
			t := s.table(source.table)
			for _, class := range distinct(t.texts(source.name)) {
				if all.colours[class] == 0 {
					all.colours[class] = figure.ClassColour(len(all.colours))
				}
			}
			for _, r := range t.rows {
				if sample := r.text("sample"); sample != "" && r.text(source.name) != "" {
					s.classOf[sample] = cmp.Or(s.classOf[sample], r.text(source.name))
				}
			}
		}
	}
}

// sampleClasses returns the class of each sample by this stage, or else by one that knows their subtypes.
func (s *stage) sampleClasses() map[string]string {
	for _, other := range slices.Concat([]*stage{s}, s.study.stagesOf("evaluate"), s.study.stagesOf("classify"), s.study.stagesOf("subtype")) {
		if len(other.classOf) > 0 {
			return other.classOf
		}
	}
	return nil
}

// classColour returns the colour of a class of samples, or grey if it is none.
func (all *study) classColour(class string) figure.Colour {
	return cmp.Or(all.colours[class], figure.Grey)
}

// plates returns every figure, in the order of the page.
func (all *study) plates() (plates []*plate) {
	for _, s := range all.Stages {
		for _, p := range s.Parts {
			plates = append(plates, p.Plates...)
		}
	}
	return plates
}

func (all *study) problems() (problems []string) {
	for _, s := range all.everyStage() {
		problems = append(problems, s.Problems...)
	}
	return problems
}

// slug returns a part of a file name or an HTML id that is safe on any system.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return strings.TrimRight(joined[:min(len(joined), 40)], "-")
}

// distinct returns the different texts that are not empty, sorted.
func distinct(texts []string) []string {
	return slices.DeleteFunc(stats.Distinct(texts), func(text string) bool { return text == "" })
}
