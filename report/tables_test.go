package report_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/figure"
	"github.com/spicule-bio/spicule/report"
	"github.com/spicule-bio/spicule/result"
)

// folderOf returns a result folder of some command, which fill writes.
func folderOf(t *testing.T, command string, fill func(*result.Folder)) string {
	dir := t.TempDir()
	folder, err := result.Create(dir, command)
	must(t, err)
	defer folder.Close()
	fill(folder)
	must(t, folder.Commit())
	return dir
}

func TestNamesAreNotRespelled(t *testing.T) {
	dir := folderOf(t, "predict", func(f *result.Folder) {
		calls := f.Table("predictions.tsv", "sample", "predicted", "p_her2_adj", "p_true")
		calls.Row("Doe,J", "true", 0.1, 0.9)
		calls.Row("10000", "her2_adj", 0.8, 0.2)
	})
	requireAll(t, draw(t, dir, report.Options{}), "<td>Doe,J<td>true<", "<td>10000<", ">Probability of her2_adj<")
}

func TestListsOfIDsGetNamesAndCountsDoNot(t *testing.T) {
	dir := folderOf(t, "evaluate", func(f *result.Folder) {
		f.Table(result.NamesTable, "id", "name").Row("2", "A2M")
		f.Table("disease.tsv", "module", "overlap", "enriched", "genes").Row("M1", 2, true, []string{"2", "7157"})
	})
	requireAll(t, draw(t, dir, report.Options{}), `<td class="n">2<td>yes<td>A2M, 7157`)
}

func TestLettersThatAFormatLacksAreNamed(t *testing.T) {
	dir := folderOf(t, "subtype", func(f *result.Folder) { f.Table("subtypes.tsv", "sample", "subtype").Row("a", "基底型") })
	for format, want := range map[string]int{"svg": 0, "png": 1, "pdf": 1} {
		var warnings []string
		page := draw(t, dir, report.Options{Formats: []string{format}, Warn: func(message string) { warnings = append(warnings, message) }})
		if len(warnings) != want || strings.Count(page, "基底型 in 1 figure (subtype--classes)") != want {
			t.Errorf("%s has the warnings %q", format, warnings)
		}
		requireAll(t, readFile(t, dir, "figures", "subtype--classes.svg"), ">基底型<")
	}
}

func TestTheTestCohortKeepsItsOwnClasses(t *testing.T) {
	dir := folderOf(t, "classify", func(f *result.Folder) {
		calls := f.Table("calls.tsv", "sample", "set", "actual")
		for _, call := range [][]any{{"s1", "cv", "A"}, {"s2", "cv", "B"}, {"s1", "test", "C"}, {"s2", "test", "D"}} {
			calls.Row(call...)
		}
		f.Table("test_scores.tsv", "module", "s1", "s2").Row("M1", 1, 2)
	})
	draw(t, dir, report.Options{})
	requireAll(t, readFile(t, dir, "figures", "classify--test-scores.svg"), ">C<", ">D<")
}

// textsOf returns the texts of a figure, in the order that they are drawn.
func textsOf(t *testing.T, dir, name string) (texts string) {
	for _, match := range regexp.MustCompile(`>([^<>]+)</text>`).FindAllStringSubmatch(readFile(t, dir, "figures", name+".svg"), -1) {
		texts += "|" + match[1]
	}
	return texts + "|"
}

func TestRowsOfAConfusionMatrixAreTrueClasses(t *testing.T) {
	dir := folderOf(t, "classify", func(f *result.Folder) {
		f.Manifest.Settings = map[string]any{"model": "svm"}
		counts := f.Table("confusion.tsv", "features", "model", "set", "actual", "predicted", "count")
		for i, count := range []int{11, 12, 21, 22} {
			counts.Row("modules", "svm", "cv", "AB"[i/2:][:1], "AB"[i%2:][:1], count)
		}
	})
	draw(t, dir, report.Options{})
	requireAll(t, textsOf(t, dir, "classify--confusion-cv"), "|11|12|21|22|A|B|True class|")
}

func TestSurvivalCurvesKeepTheirGroups(t *testing.T) {
	dir := folderOf(t, "evaluate", func(f *result.Folder) {
		f.Table("survival.tsv", "module", "hr").Row("M1", 3)
		curves := f.Table("curves.tsv", "module", "group", "time", "at_risk", "survival")
		curves.Row("M1", "low", 5, 40, 0.9)
		curves.Row("M1", "high", 5, 30, 0.5)
		curves.Row("M2", "high", 1, 99, 0.1)
	})
	draw(t, dir, report.Options{})
	requireAll(t, textsOf(t, dir, "evaluate--survival-m1"), "|High risk|30|", "|Low risk|40|")
	requireAll(t, readFile(t, dir, "figures", "evaluate--survival-m1.svg"), figure.Vermillion.Hex()+`">High risk`)
}

func TestAVolcanoKeepsTheDirection(t *testing.T) {
	for key, change := range map[string]float64{"Lower": -2, "Higher": 2} {
		dir := folderOf(t, "diffexp", func(f *result.Folder) {
			f.Table("diffexp.tsv", "gene", "log2_fold_change", "p_adj", "differential").Row("ESR1", change, 0.001, true)
		})
		draw(t, dir, report.Options{})
		requireAll(t, textsOf(t, dir, "diffexp--volcano"), "|ESR1|"+key+"|")
	}
}

func TestAModuleWithTheWrongSignsIsMarked(t *testing.T) {
	dir := folderOf(t, "lmsm", func(f *result.Folder) {
		f.Table("lmsm.tsv", "module", "cc", "scc", "sponge", "sponge_like").Row("M1", 0.9, 0.2, true, false)
	})
	draw(t, dir, report.Options{})
	if svg := readFile(t, dir, "figures", "lmsm--criteria.svg"); !strings.Contains(svg, "without the signs") || strings.Contains(svg, ">Sponge module<") {
		t.Errorf("the figure is %s", svg)
	}
}
