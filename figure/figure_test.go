package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var galleryDir = flag.String("gallery", "", "write an example of each plot, in each format, to this `folder`")

type drawer interface{ Draw() *Figure }

// gallery returns a plot of each kind, with n items whose names and numbers come from the given functions.
func gallery(n int, name func() string, number func() float64) map[string]drawer {
	names := func() (texts []string) {
		for range n {
			texts = append(texts, name())
		}
		return texts
	}
	numbers := func() (values []float64) {
		for range n {
			values = append(values, number())
		}
		return values
	}
	rows := Rows{X: Axis{Title: "Hazard ratio", Log: true, Rules: []Rule{{At: 1}}}, Columns: []string{"Genes", "p"}, Keys: []Key{{name(), Blue, Points}}}
	heat := Heatmap{Notes: []string{name()}, Rows: names(), Columns: names(), Scale: "Score", Limit: 2, Bands: []Band{{name(), Blue, n / 2}, {name(), Orange, n - n/2}}}
	written := Heatmap{Rows: names(), Columns: names(), RowTitle: "True", ColumnTitle: "Predicted", Scale: "Share"}
	tree, upset, sets := Dendrogram{Height: "Height", Groups: "Module"}, UpSet{Title: "Pairs", Most: 12}, []string{name(), name(), name()}
	curves, running := []Curve{{Name: name(), Colour: Blue}, {Name: name(), Colour: Vermillion}}, RunningScore{Ranking: "Rank", Genes: 50 * float64(n), Notes: []string{name(), "p = 0.01"}}
	for i := range n {
		v, share := number(), float64(i)/float64(n)
		rows.Rows = append(rows.Rows, Row{Name: name(), Group: sets[3*i/n], Value: math.Exp(v), Low: math.Exp(v - 0.4), High: math.Exp(v + 0.4), Size: number(), Control: number(), Notes: []string{"12", Number(v, 2)}})
		heat.Values, written.Values = append(heat.Values, numbers()), append(written.Values, numbers())
		written.Texts = append(written.Texts, slices.Repeat([]string{Number(v, 2)}, n))
		tree.Leaves = append(tree.Leaves, Leaf{v, sets[3*i/n], ClassColour(3 * i / n)})
		upset.Intersections = append(upset.Intersections, Intersection{sets[i%2 : 1+i%2+i%3%2], math.Round(1000 * v * v)})
		curves[i%2].Steps = append(curves[i%2].Steps, Step{100*share + v/100, 1 - share/float64(1+i%2), float64((n - i + 1) / 2), i%3 == 0})
		running.Hits = append(running.Hits, Hit{name(), 1 + 40*float64(i)*share, share*(1-share) + v/1000, 0.05 + share*(1-share), 2*i < n})
	}
	bars := rows
	bars.Shape, bars.X, bars.Control = Bars, Axis{Title: "Importance"}, "Random"
	x, y := Axis{Title: "Soft threshold β", Rules: []Rule{{0.5, "limit"}}}, Axis{Title: "−log10 p, κ²", Rules: []Rule{{0.8, "0.8"}}}
	return map[string]drawer{
		"scatter": XY{x, y, []Series{{Name: name(), X: numbers(), Y: numbers(), Labels: names()}, {Name: name(), X: numbers(), Y: numbers(), Colour: Grey}}},
		"log":     XY{Axis{Log: true}, Axis{Log: true}, []Series{{X: numbers(), Y: numbers(), Shape: LineAndPoints}}},
		"tiles":   XY{x, y, []Series{{X: numbers(), Y: numbers(), Counts: numbers(), Width: 0.2, Shape: Tiles}}},
		"counts":  XY{x, Axis{Holds: []float64{0}}, []Series{Histogram(numbers(), -3, 3, 20), Density(numbers())}},
		"forest":  rows, "bars": bars, "heatmap": heat, "written": written, "dendrogram": tree, "upset": upset,
		"survival": KaplanMeier{"Months", []string{name(), "HR 2.1"}, curves}, "running": running,
	}
}

func ordinaryGallery() map[string]drawer {
	rng := rand.New(rand.NewPCG(1, 2))
	return gallery(14, func() string { return fmt.Sprint("NF-κB", rng.IntN(5000)) }, rng.NormFloat64)
}

func render(t *testing.T, write func(io.Writer) error) []byte {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

var notFinite = regexp.MustCompile(`="[-+\d., M]*(NaN|Inf)`)

// svgTexts returns the texts of an SVG, which must be well formed and hold only the elements that we write.
func svgTexts(t *testing.T, f *Figure) (texts []string) {
	file := render(t, f.WriteSVG)
	if notFinite.Match(file) {
		t.Errorf("the SVG has a length that is not finite")
	}
	for tokens := xml.NewDecoder(bytes.NewReader(file)); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "rect", "path", "g", "circle", "text", "image"}, token.Name.Local) {
				t.Errorf("the SVG has a %s element", token.Name.Local)
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

func requireLabelsApart(t *testing.T, kind string, f *Figure) {
	var labels []label
	var rooms []box
	for _, m := range f.marks {
		if l, ok := m.(label); ok {
			room := l.bounds().grown(-0.01)
			if i := slices.IndexFunc(rooms, room.overlaps); i >= 0 {
				t.Fatalf("%s: %q overlaps %q", kind, l.text, labels[i].text)
			}
			labels, rooms = append(labels, l), append(rooms, room)
		}
	}
}

func TestEveryFormatIsRepeatable(t *testing.T) {
	again := ordinaryGallery()
	for kind, plot := range ordinaryGallery() {
		f, g := plot.Draw(), again[kind].Draw()
		for format, writers := range map[string][2]func(io.Writer) error{"svg": {f.WriteSVG, g.WriteSVG}, "png": {f.WritePNG, g.WritePNG}, "pdf": {f.WritePDF, g.WritePDF}} {
			if format == "png" && kind != "heatmap" && *galleryDir == "" {
				continue // slow
			}
			file := render(t, writers[0])
			if !bytes.Equal(file, render(t, writers[1])) {
				t.Errorf("%s.%s differs between two drawings", kind, format)
			}
			if *galleryDir != "" {
				if err := os.WriteFile(filepath.Join(*galleryDir, kind+"."+format), file, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestLabelsNeverOverlap(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		size, shift := math.Pow(10, float64(rng.IntN(15)-8)), float64(rng.IntN(3))*1000
		name := func() string {
			return strings.Repeat([]string{"Wi", "Word "}[seed%2], rng.IntN(1+int(seed))) + fmt.Sprint(rng.IntN(1000))
		}
		for kind, plot := range gallery(1+rng.IntN(25), name, func() float64 { return size * (shift + rng.NormFloat64()) }) {
			if f := plot.Draw(); f != nil {
				requireLabelsApart(t, fmt.Sprint(kind, " of seed ", seed), f)
			}
		}
	}
}

func TestOddNumbersAndNamesDoNoHarm(t *testing.T) {
	numbers := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 1, -1, 1e308, -1e308, 5e-324}
	names := []string{"", "</text><script>", `"'&`, "=1+1", "a\x00\n\xff", "基因🧬"}
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		some := rng.Perm(len(numbers))[:1+rng.IntN(4)]
		name, number := func() string { return names[rng.IntN(len(names))] }, func() float64 { return numbers[some[rng.IntN(len(some))]] }
		for kind, plot := range gallery(rng.IntN(6), name, number) {
			f := plot.Draw()
			if f == nil {
				continue
			}
			if width, height := f.Size(); !(width < 2000 && height < 2000) {
				t.Fatalf("%s of seed %d is %g by %g", kind, seed, width, height)
			}
			if svgTexts(t, f); seed < 3 {
				render(t, f.WritePDF)
			}
		}
	}
}

func TestNothingToShowGivesNoFigure(t *testing.T) {
	for kind, plot := range gallery(0, func() string { return "a" }, math.NaN) {
		if plot.Draw() != nil {
			t.Errorf("%s is drawn without data", kind)
		}
	}
}

func oneLabel(text string) *Figure {
	f := &Figure{}
	f.write(point{}, text, font{})
	return f
}

func TestNamesStayTextInSVG(t *testing.T) {
	const text = `<b>"α" & 'β'</b>`
	if texts := svgTexts(t, oneLabel(text)); !slices.Contains(texts, text) {
		t.Errorf("the texts are %q", texts)
	}
}

func TestGreekInPNG(t *testing.T) {
	seen := map[string]string{string(render(t, oneLabel("□").WritePNG)): "a missing letter"}
	for _, letter := range []string{"α", "β", "κ", "a", " "} {
		file := render(t, oneLabel(letter).WritePNG)
		if _, err := png.Decode(bytes.NewReader(file)); err != nil {
			t.Fatal(err)
		}
		if other, same := seen[string(file)]; same {
			t.Errorf("%s looks like %s", letter, other)
		}
		seen[string(file)] = letter
	}
}

func TestLettersThatTheFontLacks(t *testing.T) {
	const text = "基底型 β"
	if f := oneLabel(text); !slices.Equal(f.Unprintable(), []string{text}) || !slices.Contains(svgTexts(t, f), text) {
		t.Errorf("%q cannot be printed, and the SVG has %q", f.Unprintable(), svgTexts(t, f))
	}
	if texts := oneLabel("Hänzel κ Ж −1…").Unprintable(); texts != nil {
		t.Errorf("%q cannot be printed", texts)
	}
}

func TestPNGStatesItsResolution(t *testing.T) {
	const dotsPerMetre = "\x00\x00\x3d\x84" // 15,748: 400 to the inch
	if !bytes.Contains(render(t, oneLabel("a").WritePNG), []byte("pHYs"+dotsPerMetre+dotsPerMetre+"\x01")) {
		t.Error("the PNG has no resolution of 400 dots to the inch")
	}
}

func TestGreekInPDF(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	const text = "NF-κB (TGF-β) −log10"
	reader := exec.CommandContext(t.Context(), "pdftotext", "-", "-")
	reader.Stdin = bytes.NewReader(render(t, oneLabel(text).WritePDF))
	if got, err := reader.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != text {
		t.Errorf("the PDF reads %q, %v", got, err)
	}
}
