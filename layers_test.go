package spicule

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/spicule-bio/spicule/"

// layers lists the packages from the top down. A package imports only from lower
// rows. A folder stands for the packages in it, which may import each other.
var layers = [][]string{
	{"cmd", "internal/bench", "internal/calibrate"},
	{"internal/cli"},
	{"study"},
	{"report"},
	{"load", "figure"},
	{"catalogue"},
	{"result", "internal/sharedtest"},
	{"lmsm", "effects", "lncpath", "simulate", "evaluate"},
	{"coexpr", "cerna", "enrich", "diffexp", "subtype", "twin"},
	{"format"},
	{"target", "annotation"},
	{"expr", "geneset", "graph", "diagram"},
	{"numeric"},
	{"stats"},
	{"matrix", "dist"},
	{"progress", "checkpoint", "internal/intern", "internal/kernel", "internal/memory", "internal/parallel", "internal/random", "internal/words"},
}

func layerOf(pkg string) (row int, folder string) {
	for row, folders := range layers {
		if i := slices.IndexFunc(folders, func(f string) bool { return strings.HasPrefix(pkg+"/", f+"/") }); i >= 0 {
			return row, folders[i]
		}
	}
	return -1, ""
}

// The test reads the files itself, so that a cached pass does not outlive a change to them.
func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		pkg := path.Dir(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && outside(name):
			return fs.SkipDir
		case pkg == "." || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		row, folder := layerOf(pkg)
		if row < 0 {
			return fmt.Errorf("%s is in no layer: add it to the list", pkg)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if importedRow, importedFolder := layerOf(imported); ours && importedRow <= row && importedFolder != folder {
				t.Errorf("%s imports %s, which is not in a lower layer", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// outside reports whether a folder holds no package of this module.
func outside(dir string) bool {
	_, err := os.Stat(dir + "/go.mod")
	return err == nil || path.Base(dir) == "testdata" || strings.HasPrefix(path.Base(dir), ".")
}
