package rdata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spicule-bio/spicule/format/compressed"
)

// fixture returns the decompressed bytes of a file that testdata/make.R wrote.
func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	packed, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	in, err := compressed.NewReader(bytes.NewReader(packed))
	if err != nil {
		tb.Fatal(err)
	}
	plain, err := io.ReadAll(in)
	if err != nil || !Is(plain) {
		tb.Fatalf("%s is not R data: %v", name, err)
	}
	return plain
}

func TestObjectsBecomeTables(t *testing.T) {
	const matrix = "\tS1\tS2\tS3\nG1\t1.5\t-3\t5\nG2\t\t1e-20\t6\n"
	for _, c := range []struct{ file, path, want string }{
		{"objects.RData", "m", matrix},
		{"objects.RData", "place$itself/m", matrix},
		{"objects.RData", "frame", "\tn\tgroup\tok\tname\trow\tsorted\nS1\t1\tb\tTRUE\té\t7\t1.5\nS2\t2\t\tFALSE\ta b\t8\t2.5\n"},
		{"objects.RData", "sets", "list_name\tlist_member\nA\tG1\nA\tG2\nB\tG3\n"},
		{"objects.RData", "sets/A", "x\nG1\nG2\n"},
		{"objects.RData", "frames", "list_name\tmirna\tweight\nG1\tm1\t1\nG1\tm2\t2\nG2\tm3\t3\n"},
		{"objects.RData", "experiment", matrix},
		{"objects.RData", "experiment/twice", "\tS1\tS2\tS3\nG1\t3\t-6\t10\nG2\t\t2e-20\t12\n"},
		{"objects.RData", "experiment/colData", "\tage\nS1\t50\nS2\t60\nS3\t70\n"},
		{"old.rds", "", matrix},
		{"version2.rds", "", matrix},
		{"corners.rds", "entrez", "\tS1\tS2\n7157\t10\t20\n4609\t30\t40\n"},
		{"corners.rds", "numbered", "S1\n1\n2\n"},
		{"corners.rds", "sums", "\tx\nG1\t5\nG2\t2\n"},
		{"corners.rds", "long", "reads\n3000000000\n\n-1\n"},
		{"corners.rds", "text", "x\na–b\né\n"},
	} {
		root, err := Read(bytes.NewReader(fixture(t, c.file)))
		if err != nil {
			t.Fatal(c.file, err)
		}
		o, err := root.Find(c.path)
		if err != nil || o.Frame() == nil {
			t.Fatal(c.file, c.path, " is no table: ", err)
		}
		if got, _ := io.ReadAll(o.Frame().Text()); string(got) != c.want {
			t.Errorf("%s:%s is %q, want %q", c.file, c.path, got, c.want)
		}
	}
}

func TestLongFramesKeepTheirOrderAndEnormousOnesAreRefused(t *testing.T) {
	text := func(cells []string) ([]byte, error) {
		return io.ReadAll(NewFrame(NewList([]string{"id"}, []*Object{NewStrings(cells)})).Text())
	}
	ids := make([]string, 20*cellsPerPart+1)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	if got, err := text(ids); string(got) != "id\n"+strings.Join(ids, "\n")+"\n" || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := text(slices.Repeat([]string{strings.Repeat("x", 1<<20)}, 1000)); !errors.Is(err, errLongCells) {
		t.Errorf("got %v", err)
	}
}

func TestUnmarkedTextHasTheEncodingOfTheFile(t *testing.T) {
	const head, unmarked = "X\n\x00\x00\x00\x03versions\x00\x00\x00\x06CP1252", "\x00\x00\x00\x10\x00\x00\x00\x01\x00\x00\x00\x09\x00\x00\x00\x01\xe9"
	if o, err := Read(strings.NewReader(head + unmarked)); err != nil || o.Strings[0] != "é" {
		t.Errorf("got %q, %v", o.texts(), err)
	}
}

func TestCodeIsNoTableAndMissingObjectsAreListed(t *testing.T) {
	root, _ := Read(bytes.NewReader(fixture(t, "objects.RData")))
	if root.Item("code").Frame() != nil {
		t.Error("a function is a table")
	}
	if _, err := root.Find("nothing"); err == nil || !strings.Contains(err.Error(), "code, m, frame") {
		t.Errorf("got %v, want the objects' names", err)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	whole := fixture(t, "objects.RData")
	for n := 0; n < len(whole); n += 7 {
		if _, err := Read(bytes.NewReader(whole[:n])); err == nil {
			t.Fatalf("no error for the first %d of %d bytes", n, len(whole))
		}
	}
}

// stream returns an .rds file of the given words.
func stream(words ...int32) []byte {
	file, _ := binary.Append([]byte("X\n"), binary.BigEndian, append([]int32{2, 0, 0}, words...))
	return file
}

func TestHostileFilesAreRefusedInLittleMemory(t *testing.T) {
	var nested []int32
	for range 2 * deepest {
		nested = append(nested, int32(list), 1)
	}
	hugeRange := append(stream(int32(alternative), int32(pairlist), int32(symbol), int32(text), 14), "compact_intseq"...)
	hugeRange, _ = binary.Append(hugeRange, binary.BigEndian, []int32{int32(null), int32(reals), 3})
	hugeRange, _ = binary.Append(hugeRange, binary.BigEndian, []float64{2e9, 1, 1})
	hugeRange, _ = binary.Append(hugeRange, binary.BigEndian, int32(null))
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"long vector":  {stream(int32(reals), -1, 1000, 0), "the limit is"},
		"empty vector": {stream(int32(reals), 2e9), "ends before"},
		"empty list":   {stream(int32(list), 2e9), "ends before"},
		"empty string": {stream(int32(texts), 1, int32(text), 2e9), "ends before"},
		"range":        {hugeRange, "the limit is"},
		"nesting":      {stream(nested...), "nested"},
		"reference":    {stream(5<<8 | int32(reference)), "damaged"},
		"text format":  {[]byte("RDA3\nA\n3\n"), "ascii"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(bytes.NewReader(c.file))
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 {
			t.Errorf("%s took %d bytes", name, spent)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"objects.RData", "old.rds", "version2.rds"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(_ *testing.T, file []byte) {
		root, err := Read(bytes.NewReader(file))
		if err != nil {
			return
		}
		for _, o := range append([]*Object{root}, root.Parts().items()...) {
			if frame := o.Frame(); frame != nil {
				_, _ = io.CopyN(io.Discard, frame.Text(), 1<<16)
			}
		}
	})
}
