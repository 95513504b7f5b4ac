package gpml_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/diagram"
	"github.com/spicule-bio/spicule/format/gpml"
	"github.com/spicule-bio/spicule/internal/sharedtest"
)

const old = `<Pathway xmlns="http://pathvisio.org/GPML/2013a" Name="Small">
  <DataNode TextLabel="AAA" GraphId="a" Type="GeneProduct" GroupRef="g">
    <Graphics CenterX="50" CenterY="20" Width="60" Height="20"/><Xref Database="Entrez Gene" ID="10"/>
  </DataNode>
  <State GraphRef="a" TextLabel="P"><Graphics RelX="1" RelY="-1" Width="15" Height="15" ShapeType="Oval"/></State>
  <Interaction><Graphics ConnectorType="Elbow" LineStyle="Broken">
    <Point X="50" Y="30" RelX="0" RelY="1"/><Point X="90" Y="70" RelX="0" RelY="-1" ArrowHead="TBar"/>
  </Graphics></Interaction>
  <Group GroupId="g" GraphId="h"/>
</Pathway>`

const current = `<Pathway xmlns="http://pathvisio.org/GPML/2021" title="Small">
  <DataNodes><DataNode elementId="a" textLabel="AAA" type="GeneProduct" groupRef="g">
    <Xref identifier="10" dataSource="ncbigene"/>
    <States><State textLabel="P"><Graphics relX="1" relY="-1" width="15" height="15" shapeType="Oval"/></State></States>
    <Graphics centerX="50" centerY="20" width="60" height="20"/>
  </DataNode></DataNodes>
  <Interactions><Interaction>
    <Waypoints><Point x="50" y="30" relX="0" relY="1" arrowHead="Undirected"/><Point x="90" y="70" relX="0" relY="-1" arrowHead="Inhibition"/></Waypoints>
    <Graphics connectorType="Elbow" lineStyle="Dashed"/>
  </Interaction></Interactions>
  <Groups><Group elementId="g"/></Groups>
</Pathway>`

func TestBothVersionsGiveTheSameDiagram(t *testing.T) {
	centre := diagram.Point{X: 50, Y: 20}
	want := &diagram.Diagram{
		Title: "Small",
		Nodes: []diagram.Node{
			{Kind: diagram.Gene, Label: "AAA", Centre: centre, Width: 60, Height: 20, IDs: []string{"10"}, Symbols: []string{"AAA"}},
			{Kind: diagram.Process, Label: "P", Centre: diagram.Point{X: 80, Y: 10}, Width: 15, Height: 15, Outline: diagram.Oval},
			{Kind: diagram.Frame, Centre: centre, Width: 72, Height: 32},
		},
		Lines: []diagram.Line{{Points: []diagram.Point{{X: 50, Y: 30}, {X: 50, Y: 50}, {X: 90, Y: 50}, {X: 90, Y: 70}}, End: diagram.Bar, Dashed: true}},
	}
	for _, text := range []string{old, current} {
		if got, err := gpml.Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestRefusesWhatCannotBeDrawn(t *testing.T) {
	for _, text := range []string{"", "<other/>", "<Pathway/>", old[:200], strings.Replace(old, `"60"`, `"wide"`, 1)} {
		if _, err := gpml.Read(strings.NewReader(text)); err == nil {
			t.Errorf("no error for %q", text)
		}
	}
}

func TestReadsDownloadedFiles(t *testing.T) {
	for name, want := range map[string][2]int{"WP2828": {49, 59}, "WP554": {22, 37}} {
		file, err := os.Open(sharedtest.Path(t, "formats/wikipathways_"+name+".gpml"))
		if err != nil {
			t.Fatal(err)
		}
		d, err := gpml.Read(file)
		if file.Close(); err != nil {
			t.Fatal(err)
		}
		got := [2]int{0, len(d.Lines)}
		for _, n := range d.Nodes {
			if n.Kind == diagram.Gene {
				got[0]++
			}
		}
		if got != want {
			t.Errorf("%s: got %v genes and lines, want %v", name, got, want)
		}
	}
}

func TestATurnedShapeSwapsItsSides(t *testing.T) {
	d, err := gpml.Read(strings.NewReader(`<Pathway><Shape><Graphics Width="60" Height="20" Rotation="1.57"/></Shape></Pathway>`))
	if err != nil || d.Nodes[0].Width != 20 || d.Nodes[0].Height != 60 {
		t.Errorf("got %+v, %v", d, err)
	}
}
