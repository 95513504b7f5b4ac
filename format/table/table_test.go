package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/spicule-bio/spicule/internal/random"
	"github.com/spicule-bio/spicule/stats"
)

// dump reads a table, and prints its header and rows with the numbers in Go's spelling.
func dump(in io.Reader, numbersFrom int) (string, error) {
	r, err := NewReader(Text(in))
	if err != nil {
		return "", err
	}
	r.NumbersFrom = min(numbersFrom, len(r.Header)-1)
	lines, columns := []string{strings.Join(r.Header, "|")}, stats.Indices(len(r.Header))[1:]
	err = r.Each(func(row Row) error {
		line, values := row.Text(0), make([]float64, len(columns))
		err := row.Numbers(values, columns)
		for _, v := range values {
			line += fmt.Sprint("|", v)
		}
		if err == nil {
			lines = append(lines, line)
		}
		return err
	})
	return strings.Join(lines, " / "), err
}

func TestDialects(t *testing.T) {
	const tabs = "gene\tS1\tS 2\nA\t1234.5\t-2\nB\t0.25\tNA\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	for name, text := range map[string]string{
		"tabs":           tabs,
		"CRLF":           strings.ReplaceAll(tabs, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(tabs, "\n", "\r"),
		"BOM":            "\ufeff" + tabs,
		"UTF-16":         utf16,
		"no last LF":     strings.TrimSpace(tabs),
		"trailing tabs":  strings.ReplaceAll(tabs, "\n", "\t\t\n"),
		"padded":         strings.ReplaceAll(tabs, "\t", " \t "),
		"hash header":    "#" + tabs,
		"comments":       "# made today, by hand\n\n" + tabs + "\n# the end\n",
		"GEO":            "!Sample_title\t\"a\"\t\"b\"\n!begin\n" + tabs + "!end\n",
		"fenced":         "```tsv\n" + tabs + "```\n",
		"title":          "Table 1, expression\n\n" + tabs,
		"padded title":   "Table 1,,\n,,\ngene,S1,S 2\nA,1234.5,-2\n,,\nB,0.25,\n",
		"quoted":         `"gene","S1","S 2"` + "\n" + `"A","1,234.5","-2"` + "\n" + `"B",2.5e-1,null` + "\n",
		"decimal commas": "sep=;\ngene;S1;S 2\nA;1.234,5;\u22122\nB;0,25;NA\n",
		"tabs, commas":   "gene\tS1\tS 2\nA\t1\u00a0234,5\t-2\nB\t2,5E-01\t\n",
		"spaces":         "gene  S1 \"S 2\"\n  A 1234.5   -2\nB +.25 NaN \n",
		"spaces, commas": "gene S1 \"S 2\"\nA 1234,5 -2\nB 0,25 NA\n",
	} {
		got, err := dump(iotest.OneByteReader(strings.NewReader(text)), 1)
		if want := "gene|S1|S 2 / A|1234.5|-2 / B|0.25|NaN"; got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestHeaders(t *testing.T) {
	for text, want := range map[string]string{
		"\"S1\" \"S2\"\n\"A\" 1 2\n\"B\" 3 4\n":           "|S1|S2 / A|1|2 / B|3|4",
		"S1\nA\t1\nB\t3\n":                                "|S1 / A|1 / B|3",
		",S1\nA,1\nB,3\n":                                 "|S1 / A|1 / B|3",
		"S1\tS2\nA\t1\t2\n":                               "|S1|S2 / A|1|2",
		"id\t1\t2\nA\t1\t2\n":                             "id|1|2 / A|1|2",
		"#ID\tAge\n#STRING\tNUMBER\n#1\t1\nID\t2\nA\t1\n": "ID|2 / A|1",
		"#1.2\n1\t2\nName\tS1\tS2\nA\t1\t2\n":             "Name|S1|S2 / A|1|2",
		"id\tS1\n'=A\t1\n5\" long\t2\n\"open\t3\n":        "id|S1 / =A|1 / 5\" long|2 / \"open|3",
	} {
		if got, err := dump(strings.NewReader(text), 1); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"gene\tS1\tS2\nA\t1\t2\n\nB\thigh\t4\n":     `line 4, column 2 (S1): "high" is not a number`,
		"gene\tS1\tS2\nA\t1\t2\nB\t3\nC\t1\t2\n":    "line 3 has 2 cells where the table has 3",
		"gene,S1\n\"A\nB\",1\nC,1,2\nD,1\nE,2\n":    "line 4 has 3 cells",
		"gene\tS1\nA\t1,234\nB\t5\n":                "decimal mark or a thousands mark",
		"gene;S1\nA;1.234\nB;5\n":                   "decimal mark or a thousands mark",
		"gene\tS1\nA\t0x10\nB\t1_000\n":             "is not a number",
		"gene\tS1\nA\t1\nB\t-Inf\n":                 "line 3, column 2 (S1): \"-Inf\" is infinite",
		"# nothing\n\n":                             "it is empty",
		"g\x00e\x00":                                "not text",
		strings.Repeat("A", longestRow+1) + "\nB\n": "longer than the limit",
	} {
		if _, err := dump(strings.NewReader(text), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// Quoted cells with line breaks fall across the ends of blocks here.
func TestBlocksGiveTheRowsThatWereWritten(t *testing.T) {
	rng := random.New(2)
	want := [][]string{{"id", "note", "value"}}
	for i := range 40_000 {
		note := []string{"plain", "a, b", "two\n\"lines\",\nor three", `"`, strings.Repeat("long\n", 20) + "."}[rng.IntN(5)]
		want = append(want, []string{fmt.Sprint("G", i), note, "1"})
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(want)
	r, err := NewReader(strings.NewReader(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	got := [][]string{r.Header}
	err = r.Parse(t.Context(), func() Parser {
		var rows [][]string
		return Parser{func(row Row) error { rows = append(rows, row.Texts()); return nil }, func() error {
			for _, row := range rows {
				got = append(got, []string{strings.Clone(row[0]), strings.Clone(row[1]), strings.Clone(row[2])})
			}
			rows = nil
			return nil
		}}
	})
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %d rows and %v, want %d", len(got), err, len(want))
	}
}

func TestParseReportsTheEarliestFault(t *testing.T) {
	rows := strings.Repeat("A\t1\n", 200_000)
	broken := iotest.ErrReader(errors.New("the disk failed"))
	r, _ := NewReader(io.MultiReader(strings.NewReader("id\tS\n"+rows+"B\n"+rows+"C\n"+rows), broken))
	err := r.Parse(t.Context(), func() Parser { return Parser{func(Row) error { return nil }, func() error { return nil }} })
	if err == nil || !strings.HasPrefix(err.Error(), "line 200002 ") {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("gene\tS1\nA\t1.5\n")
	f.Add("# x\r\"a\";\"b\"\"\"\r1,5;\"2\n3\"\r")
	f.Add("#1.2\n a  \"b c\"\nA -1e3 1 234,5\n")
	f.Fuzz(func(t *testing.T, text string) {
		sameEitherWay(t, text)
		for _, s := range []separator{',', ' ', oneColumn} {
			if end := s.wholeRows(text); end > 0 && text[end-1] != '\n' {
				t.Errorf("a block ends inside a line, at %d", end)
			}
		}
		if got, ok := likelyPoint.parsePlain(text); ok {
			if want, err := strconv.ParseFloat(text, 64); got != want || err != nil {
				t.Errorf("%q is %v, want %v", text, got, want)
			}
		}
	})
}
