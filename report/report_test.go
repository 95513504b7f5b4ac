package report_test

import (
	"context"
	"errors"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/report"
	"github.com/spicule-bio/spicule/result"
)

func requireAll(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

func figureFiles(t *testing.T, dir string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "figures"))
	for _, entry := range entries {
		if names = append(names, entry.Name()); !regexp.MustCompile(`^[a-z0-9-]+\.(svg|png|pdf)$`).MatchString(entry.Name()) {
			t.Errorf("a figure is named %q", entry.Name())
		}
	}
	return names
}

// The stages' tables are found by name, so this is what notices if one changes.
func TestEveryFigureIsDrawn(t *testing.T) {
	dir := study(t)
	page, files := mainOf(t, dir), figureFiles(t, dir)
	for stage, figures := range map[string]string{
		"coexpress":      "scale-free-fit connectivity dendrogram",
		"coexpress-nmf":  "recurrence convergence",
		"lmsm":           "criteria mirna-spread",
		"targets":        "overlap",
		"network":        "mscor p-values degrees",
		"consensus":      "overlap",
		"cluster-leiden": "sizes",
		"hubs":           "centrality mirnas-by-module mirna-levels",
		"score":          "scores densities",
		"subtype":        "classes certainty",
		"classify":       "accuracy importance confusion-cv module-counts members- mixture-",
		"predict":        "classes certainty scores",
		"evaluate":       "hazard-ratios survival- subtype-scores accuracy disease-genes functions",
		"diffexp":        "volcano p-values",
		"cnc":            "degrees",
		"pathways-more":  "ranking running- core-expression diagram- recall",
	} {
		for figure := range strings.FieldsSeq(figures) {
			i := slices.IndexFunc(files, func(file string) bool { return strings.HasPrefix(file, stage+"--"+figure) })
			if i < 0 {
				t.Errorf("%s has no figure %s", stage, figure)
			} else if !strings.Contains(page, readFile(t, dir, "figures", files[i])) {
				t.Errorf("%s is not in the page", files[i])
			}
		}
	}
	for _, fault := range []string{"[not recorded]", "%!", "NaN", "is left out, since", "has changed", "ZgotmplZ", scratch} {
		if strings.Contains(page, fault) {
			t.Errorf("the page has %q", fault)
		}
	}
}

func TestPageRunsFromFindingsToMethods(t *testing.T) {
	dir := study(t)
	page := html.UnescapeString(mainOf(t, dir))
	run, err := result.ReadManifest(dir)
	must(t, err)
	var sections []string
	for _, match := range regexp.MustCompile(`<section id="(.*?)"`).FindAllStringSubmatch(page, -1) {
		sections = append(sections, match[1])
	}
	if want := slices.Concat([]string{"findings", "inputs"}, run.Stages, []string{"explore", "methods"}); !slices.Equal(sections, want) {
		t.Errorf("the sections are %v, want %v", sections, want)
	}
	if guides := strings.Count(page, "The control"); guides != len(run.Stages) {
		t.Errorf("%d of %d stages say what their control shows", guides, len(run.Stages))
	}
	sponges, err := result.ReadManifest(filepath.Join(dir, "lmsm"))
	must(t, err)
	findings, _, _ := strings.Cut(page, "</section>")
	requireAll(t, findings, sponges.Findings[0])
	requireAll(t, page, "modules of at least 10 genes", "3-fold cross-validation", "(Zhang et al. 2020)", "PLoS Comput Biol", "Permission is hereby granted", "the limits. A positive fold change means higher in ")
	if strings.Contains(page, "as published") {
		t.Error("the page is marked as published")
	}
}

func TestNamesStayText(t *testing.T) {
	page := readFile(t, study(t), report.Page)
	for _, name := range []string{lncRNA, gene, miRNA, subtype, pathway} {
		if strings.Contains(page, name) {
			t.Errorf("%q is not escaped", name)
		}
		requireAll(t, page, ">"+html.EscapeString(name))
	}
}

func TestFindingsSayWhatARunLeftOut(t *testing.T) {
	study(t)
	must(t, spicule("run --set coexpress.min-size=10 -o @short"+genes))
	findings, _, _ := strings.Cut(mainOf(t, filepath.Join(scratch, "short")), "</section>")
	requireAll(t, findings, "Left out lmsm: ")
}

func TestClassesKeepTheirColours(t *testing.T) {
	dir := study(t)
	keyed := regexp.MustCompile(`(?:fill|stroke)="(#\w+)"[^\n]*\n<text[^>]*>` + regexp.QuoteMeta(html.EscapeString(subtype)) + "2<")
	for _, file := range []string{"subtype--certainty.svg", "score--densities.svg"} {
		if match := keyed.FindStringSubmatch(readFile(t, dir, "figures", file)); match == nil || match[1] != "#e69f00" {
			t.Errorf("the second class in %s is %q", file, match)
		}
	}
}

func TestSameTablesGiveSameBytes(t *testing.T) {
	original := study(t)
	dir := copyOf(t, original)
	must(t, editManifest(dir, func(m *result.Manifest) { m.Seconds["total"]++; m.Arguments = nil }))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	must(t, report.Write(t.Context(), dir, report.Options{}))
	if readFile(t, dir, report.Page) != readFile(t, original, report.Page) {
		t.Error("the pages differ")
	}
}

func TestFormatsComeAndGo(t *testing.T) {
	dir := copyOf(t, filepath.Join(study(t), "diffexp"))
	draw(t, dir, report.Options{Formats: []string{"pdf", "png", "svg", "pdf"}})
	if files := figureFiles(t, dir); len(files) != 6 || !strings.HasPrefix(readFile(t, dir, "figures", "diffexp--volcano.pdf"), "%PDF") {
		t.Errorf("the figures are %v", files)
	}
	if draw(t, dir, report.Options{}); len(figureFiles(t, dir)) != 2 {
		t.Errorf("the figures are still %v", figureFiles(t, dir))
	}
	if report.Write(t.Context(), dir, report.Options{Formats: []string{"gif"}}) == nil {
		t.Error("an unknown format is accepted")
	}
}

func TestAsPublishedAndCovariatesAreStated(t *testing.T) {
	study(t)
	must(t, spicule("coexpress --as-published --covariates event -o @published"+genes))
	requireAll(t, draw(t, filepath.Join(scratch, "published"), report.Options{}),
		`<span class="mark">as published</span>`, "tests of the original publications", "adjusted for event before")
}

func TestAnEmptyStageGetsASentence(t *testing.T) {
	study(t)
	must(t, spicule("hubs --network @study/network/edges.tsv --min-mscor 0.99 -o @empty"))
	dir := filepath.Join(scratch, "empty")
	page := draw(t, dir, report.Options{})
	requireAll(t, page, "No module", "There is nothing to draw")
	if strings.Contains(page, "<svg") || figureFiles(t, dir) != nil {
		t.Error("there is a figure")
	}
}

func TestLostAndChangedFilesAreNamedAndTheRestIsDrawn(t *testing.T) {
	dir := copyOf(t, study(t))
	must(t, os.Remove(filepath.Join(dir, "lmsm", "lmsm.tsv")))
	must(t, os.RemoveAll(filepath.Join(dir, "hubs")))
	must(t, os.WriteFile(filepath.Join(dir, "network", "edges.tsv"), []byte("geneA\tgeneB\nA\tB\nC\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "subtype", "subtypes.tsv"), []byte("sample\tsubtype\nedited\tA\n"), 0o666))
	var warnings []string
	page := draw(t, dir, report.Options{Warn: func(message string) { warnings = append(warnings, message) }})
	requireAll(t, page, "lmsm/lmsm.tsv is left out", "The stage hubs is left out", "network/edges.tsv is left out", "line 3", `id="network--p-values"`)
	requireAll(t, page, "subtype/subtypes.tsv has changed", "<td>edited")
	if len(warnings) != 4 {
		t.Errorf("the warnings are %q", warnings)
	}
}

// spoil returns a table that is still well formed, with odd cells, and rows or columns lost or repeated.
func spoil(rng *rand.Rand, table string) string {
	odd := []string{"NA", "Inf", "-Inf", "0", "-1", "1", "1e308", "-1e308", "5e-324", "99999999999", "true", "word", ",", "\xff"}
	lines := strings.Split(strings.TrimSuffix(table, "\n"), "\n")
	lines = lines[:min(len(lines), []int{1, 2, 3, 400, 400, 400}[rng.IntN(6)])]
	if rng.IntN(4) == 0 {
		lines = append(lines, lines[1:]...)
	}
	columns := strings.Count(lines[0], "\t") + 1
	kept, target, constant, rate := columns, rng.IntN(columns), odd[rng.IntN(len(odd))], []float64{0, 0.02, 0.5}[rng.IntN(3)]
	if rng.IntN(6) == 0 {
		kept = 1 + rng.IntN(min(columns, 4))
	}
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		cells = cells[:min(kept, len(cells))]
		for j := range cells {
			switch {
			case i > 0 && j == target:
				cells[j] = constant
			case i > 0 && rng.Float64() < rate:
				cells[j] = odd[rng.IntN(len(odd))]
			}
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestDamagedTablesNeverPanic(t *testing.T) {
	original := study(t)
	dir := copyOf(t, original)
	tables, _ := filepath.Glob(filepath.Join(original, "*", "*.tsv"))
	for seed := range uint64(*damageSeeds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for _, path := range tables {
			table := readFile(t, path)
			if rng.IntN(3) > 0 {
				table = spoil(rng, table)
			}
			must(t, os.WriteFile(filepath.Join(dir, strings.TrimPrefix(path, original)), []byte(table), 0o666))
		}
		if page := draw(t, dir, report.Options{}); strings.Contains(page, "%!") || !strings.Contains(page, `id="methods"`) {
			t.Fatalf("seed %d: the page is garbled", seed)
		}
	}
}

func TestALongTableSaysThatItIsCut(t *testing.T) {
	dir := folderOf(t, "a-later-command", func(f *result.Folder) {
		table := f.Table("numbers.tsv", "gene", "value")
		for i := range 1500 {
			table.Row(strconv.Itoa(10000+i), 10000+i)
		}
	})
	page := draw(t, dir, report.Options{})
	requireAll(t, page, "Only the top 1,000 of 1,500 rows", `<td>10999<td class="n">10,999`)
	if strings.Contains(page, "11,000") {
		t.Error("the page has a row too many")
	}
}

func TestAnInterruptedReportLeavesNothing(t *testing.T) {
	dir := copyOf(t, filepath.Join(study(t), "network"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := report.Write(ctx, dir, report.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, report.Page)); err == nil {
		t.Error("a page was written")
	}
}
