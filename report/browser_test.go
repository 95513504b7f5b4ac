package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/report"
)

func TestInABrowser(t *testing.T) {
	b, dir := startBrowser(t), study(t)
	file, err := os.Open(filepath.Join(dir, "network", "edges.tsv"))
	must(t, err)
	defer file.Close()
	edges, err := tsv.Read(file)
	must(t, err)

	b.open(filepath.Join(dir, report.Page))
	for _, step := range []struct {
		name string
		test func(*testing.T, *browser, *tsv.Table)
	}{
		{"sort", testSorting}, {"search", testSearching}, {"look up", testLookingUp}, {"network view", testNetworkView}, {"phone", testPhone},
	} {
		t.Run(step.name, func(t *testing.T) {
			b.t = t
			step.test(t, b, edges)
		})
	}
	if b.t = t; b.eval(`document.querySelectorAll("img, main script").length`) != 0.0 {
		t.Error("a name became an element")
	}
	if b.complaints != nil {
		t.Errorf("the console has %s", b.complaints)
	}
	if len(b.requests) != 1 || !strings.HasSuffix(b.requests[0], report.Page) {
		t.Errorf("the requests are %q, want only the page itself", b.requests)
	}
}

const edgeListing = "#network .listing[open] "

func testSorting(t *testing.T, b *browser, edges *tsv.Table) {
	column := slices.Index(b.texts(edgeListing+"th"), "p") + 1 // in whose texts 1e-9 would sort after 1e-10
	all := edges.Numbers("p.val")
	for _, direction := range []struct{ sign, first float64 }{{1, slices.Min(all)}, {-1, slices.Max(all)}} {
		b.click(edgeListing + `th[title="p.val"] button`)
		var shown []float64
		for _, text := range b.texts(fmt.Sprintf("%std:nth-child(%d)", edgeListing, column)) {
			p, err := strconv.ParseFloat(strings.ReplaceAll(text, "−", "-"), 64)
			must(t, err)
			shown = append(shown, direction.sign*p)
		}
		if first := direction.sign * shown[0]; len(shown) != 10 || !slices.IsSorted(shown) || first < 0.9*direction.first || first > 1.1*direction.first {
			t.Errorf("the column is %v, and should begin near %g", shown, direction.first)
		}
	}
}

// partnersOf returns the partners of a gene.
func partnersOf(edges *tsv.Table, name string) []string {
	return slices.Sorted(slices.Values(append(edges.Where("geneA", name).Texts("geneB"), edges.Where("geneB", name).Texts("geneA")...)))
}

func testSearching(t *testing.T, b *browser, edges *tsv.Table) {
	name := edges.Rows[0][0]
	b.typeInto(edgeListing+"input", strings.ToUpper(name))
	b.click(edgeListing + ".status a") // Show more
	rows := b.texts(edgeListing + "tbody tr")
	if len(rows) != len(partnersOf(edges, name)) || slices.ContainsFunc(rows, func(row string) bool { return !strings.Contains(row, name) }) {
		t.Errorf("the rows for %s are %q", name, rows)
	}
	b.typeInto(edgeListing+"input", "no such gene")
	if status := b.texts(edgeListing + ".status")[0]; status != "0 matching rows." {
		t.Errorf("the status is %q", status)
	}
}

func lookUp(b *browser, name string) {
	b.typeInto("#query", name)
	b.click("#lookup button")
}

func testLookingUp(t *testing.T, b *browser, edges *tsv.Table) {
	name := edges.Texts("geneA")[slices.IndexFunc(edges.Texts("geneA"), func(name string) bool { return strings.HasPrefix(name, lncRNA) })]
	lookUp(b, strings.ToLower(name))
	titles := b.texts("#details summary")
	at := slices.Index(titles, "Partners in “ceRNA network (SPONGE)”")
	if b.texts("#answer h3")[0] != name || at < 0 || !slices.Contains(titles, "Modules") || !slices.Contains(titles, "Pathways") {
		t.Fatalf("the answer for %s is %q, with %q", name, b.texts("#answer"), titles)
	}
	partners := fmt.Sprintf("#details details:nth-of-type(%d) ", at+1)
	b.click(partners + ".status a")
	if got := slices.Sorted(slices.Values(b.texts(partners + "td:first-child"))); !slices.Equal(got, partnersOf(edges, name)) {
		t.Errorf("the partners are %q, want %q", got, partnersOf(edges, name))
	}

	b.click(partners + "td:last-child a")
	if answer := b.texts("#answer h3, #answer p"); !strings.HasPrefix(answer[0], miRNA) || !strings.HasPrefix(answer[1], "This miRNA") {
		t.Errorf("a click on a miRNA gives %q", answer)
	}
	b.click("#lmsm .listing[open] td a")
	if answer := b.texts("#answer p")[0]; !strings.HasPrefix(answer, "A sponge module") {
		t.Errorf("a click on a sponge module gives %q", answer)
	}
	b.click("#pathways .listing[open] td:nth-child(2) a")
	if title := b.texts("#view-title")[0]; !strings.HasPrefix(title, "From the query to "+pathway) {
		t.Errorf("a click on a pathway draws %q", title)
	}
	if lookUp(b, "no such gene"); !strings.HasPrefix(b.texts("#answer p")[0], "No module") || b.eval(`byId("view").hidden`) != true {
		t.Errorf("an unknown name gives %q", b.texts("#answer"))
	}
}

// clickInGraph clicks a place in the network view.
func clickInGraph(b *browser, place string) {
	b.eval(`byId("graph").scrollIntoView({block: "center"})`)
	b.settle()
	b.clickAt(`((r, p) => ({x: r.x + 1 + p.x, y: r.y + 1 + p.y}))(byId("graph").getBoundingClientRect(), ` + place + `)`)
}

func testNetworkView(t *testing.T, b *browser, edges *tsv.Table) {
	name := edges.Rows[0][0]
	lookUp(b, name)
	b.eval(`(s => { s.value = "ceRNA network (SPONGE)"; s.dispatchEvent(new Event("change")) })(byId("view-source"))`)
	if nodes, want := b.eval(`graph.nodes().length`), len(partnersOf(edges, name))+1; nodes != float64(want) {
		t.Errorf("the view has %v nodes, want %d", nodes, want)
	}
	clickInGraph(b, `graph.edges()[0].renderedMidpoint()`)
	links := b.texts("#view-detail a")
	if len(links) < 3 {
		t.Fatalf("an edge says %q", b.texts("#view-detail"))
	}
	if got, want := strings.Join(links[2:], ","), edges.Where("geneA", links[0]).Where("geneB", links[1]).Texts("mirnas"); !slices.Equal([]string{got}, want) {
		t.Errorf("the edge names %q, want %q", got, want)
	}
	other := b.eval(`graph.nodes().last().data("name")`)
	if clickInGraph(b, `graph.nodes().last().renderedPosition()`); b.texts("#answer h3")[0] != other || other == name {
		t.Errorf("a click on %s gives %q", other, b.texts("#answer h3"))
	}
}

func testPhone(t *testing.T, b *browser, _ *tsv.Table) {
	b.resize(375)
	b.settle()
	if beyond := b.eval(`document.documentElement.scrollWidth - innerWidth`).(float64); beyond > 0 {
		t.Errorf("the page is %g pixels too wide", beyond)
	}
	const scale = `$("#score--scores svg").getScreenCTM().a`
	whole := b.eval(scale).(float64)
	b.click("#score--scores figcaption a:last-child")
	if large := b.eval(scale).(float64); whole > 0.85 || large < 1 {
		t.Errorf("a wide figure has %.2f of its size, and enlarged %.2f", whole, large)
	}
}
