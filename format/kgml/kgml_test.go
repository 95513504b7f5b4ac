package kgml_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/diagram"
	"github.com/spicule-bio/spicule/format/kgml"
	"github.com/spicule-bio/spicule/internal/sharedtest"
)

const sample = `<?xml version="1.0"?>
<!DOCTYPE pathway SYSTEM "absent.dtd">
<pathway title="Small">
  <entry id="1" name="hsa:10 hsa:11" type="gene"><graphics name="AAA, alias..." x="0" y="0" width="38" height="18"/></entry>
  <entry id="2" name="hsa:20" type="gene"><graphics name="BBB" x="100" y="0" width="38" height="18"/></entry>
  <entry id="3" name="cpd:C1" type="compound"><graphics name="C1" type="circle" x="100" y="100" width="8" height="8"/></entry>
  <entry id="4" name="path:x" type="map"><graphics name="TITLE:Small" x="0" y="50" width="8" height="8"/></entry>
  <entry id="5" name="hsa:30" type="gene"><graphics type="line" coords="1,2,3,4"/></entry>
  <relation entry1="1" entry2="2" type="PPrel"><subtype name="inhibition"/><subtype name="indirect effect"/></relation>
  <relation entry1="1" entry2="1" type="PPrel"/>
  <relation entry1="1" entry2="99" type="PPrel"/>
  <reaction id="2" type="irreversible"><product id="3"/></reaction>
</pathway>`

func TestReadsBoxesAndJoinsTheirBorders(t *testing.T) {
	d, err := kgml.Read(strings.NewReader(sample))
	if err != nil {
		t.Fatal(err)
	}
	first := diagram.Node{Kind: diagram.Gene, Label: "AAA", Width: 38, Height: 18, IDs: []string{"10", "11"}, Symbols: []string{"AAA", "alias"}}
	lines := []diagram.Line{
		{Points: []diagram.Point{{X: 1, Y: 2}, {X: 3, Y: 4}}},
		{Points: []diagram.Point{{X: 20}, {X: 80}}, End: diagram.Bar, Dashed: true},
		{Points: []diagram.Point{{X: 100, Y: 10}, {X: 100, Y: 95}}, End: diagram.Arrow},
	}
	if d.Title != "Small" || len(d.Nodes) != 3 || !reflect.DeepEqual(d.Nodes[0], first) || !reflect.DeepEqual(d.Lines, lines) {
		t.Errorf("got %+v", d)
	}
}

func TestCompoundsLieOnTheWayAndReactionsMayRunBack(t *testing.T) {
	entries, _, _ := strings.Cut(sample, `<entry id="4"`)
	d, err := kgml.Read(strings.NewReader(entries + `<relation entry1="1" entry2="2"><subtype name="compound" value="3"/></relation>
		<reaction id="2" type="reversible"><substrate id="3"/></reaction></pathway>`))
	up := []diagram.Point{{X: 100, Y: 95}, {X: 100, Y: 10}}
	if want := []diagram.Line{{Points: up, End: diagram.Arrow}, {Points: up, Start: diagram.Arrow}}; err != nil || !reflect.DeepEqual(d.Lines[1:], want) {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestRefusesWhatCannotBeDrawn(t *testing.T) {
	for _, text := range []string{
		"", "<other/>", "<pathway/>", sample[:300],
		strings.Replace(sample, `x="100"`, `x="NaN"`, 1),
		strings.Replace(sample, `x="100"`, `x="1e30"`, 1),
		strings.Replace(sample, "1,2,3,4", "1,2,three,4", 1),
		strings.Replace(sample, "1,2,3,4", "1,2", 1),
	} {
		if _, err := kgml.Read(strings.NewReader(text)); err == nil {
			t.Errorf("no error for %q", text)
		}
	}
}

func TestReadsADownloadedFile(t *testing.T) {
	file, err := os.Open(sharedtest.Path(t, "formats/kegg_hsa04115.xml"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	d, err := kgml.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	kinds, ids := map[diagram.Kind]int{}, []string(nil)
	for _, n := range d.Nodes {
		kinds[n.Kind]++
		ids = append(ids, n.IDs...)
	}
	slices.Sort(ids)
	if genes := len(slices.Compact(ids)); d.Title != "p53 signaling pathway" || kinds[diagram.Gene] != 60 || kinds[diagram.Frame] != 3 || genes != 70 {
		t.Errorf("%q has %v and %d genes", d.Title, kinds, genes)
	}
}
