package result

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pendingName is what a complete draft is renamed to. Its files are then moved into
// place, by its writer or by whoever opens the folder next.
const pendingName = ".spicule-pending"

// Recover finishes or discards what a killed process left in dir, so that its manifest
// describes it. It does not touch a folder that needs neither.
func Recover(dir string) error {
	entries, _ := os.ReadDir(dir)
	interrupted := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		return name == pendingName || strings.HasPrefix(name, draftPrefix) ||
			name == lockName && !exists(filepath.Join(dir, manifestName))
	})
	if !interrupted {
		return nil
	}
	f, err := open(dir)
	if err == nil {
		f.Close()
	}
	return err
}

// settle moves pending files into place, the manifest last. It can be interrupted and repeated.
func (f *Folder) settle() error {
	next, err := ReadManifest(f.pending(""))
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(f.pending(""))
	}
	if err != nil {
		return err
	}
	old, err := manifestOrEmpty(f.Dir)
	if err != nil {
		return err
	}
	for _, o := range old.Outputs {
		if !next.Has(o.Name) {
			if err := os.Remove(f.path(o.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			_ = os.Remove(filepath.Dir(f.path(o.Name))) // only if it is empty
		}
	}
	for _, o := range append(next.Outputs, Output{Name: manifestName}) {
		if err := os.MkdirAll(filepath.Dir(f.path(o.Name)), 0o777); err != nil {
			return err
		}
		if err := os.Rename(f.pending(o.Name), f.path(o.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.RemoveAll(f.pending(""))
}

func (f *Folder) pending(name string) string { return f.path(pendingName + "/" + name) }
