package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Folder is a result folder that is being written. Nothing shows before Commit,
// which also reports any error in writing. It is not safe for concurrent use.
type Folder struct {
	Dir      string
	Manifest Manifest

	previous  *Manifest // empty for a new folder
	addedBy   string
	created   bool // whether Dir is new
	lock      *flock.Flock
	draftName string // of the subfolder in which files grow
	files     []*file
	err       error
}

// Create begins the results of a command in dir. They will replace that command's earlier results there.
func Create(dir, command string) (*Folder, error) {
	f, err := open(dir)
	if err != nil {
		return nil, err
	}
	f.Manifest = Manifest{Format: FormatVersion, Command: command}
	if other := f.previous.Command; other != "" && other != command {
		f.Close()
		if other == ShardCommand {
			return nil, fmt.Errorf("%s holds a shard: choose another folder with -o", dir)
		}
		return nil, fmt.Errorf("%s holds the results of %q: choose another folder with -o", dir, other)
	}
	return f.unlessEdited()
}

// Amend begins adding files to a finished folder. They will replace those that
// the same command added before.
func Amend(dir, command string) (*Folder, error) {
	if err := Recover(dir); err != nil {
		return nil, err
	}
	if _, err := ReadManifest(dir); err != nil {
		return nil, err
	}
	f, err := open(dir)
	if err != nil {
		return nil, err
	}
	if err := f.previous.checkStages(dir); err != nil {
		f.Close()
		return nil, err
	}
	f.Manifest, f.addedBy = *f.previous, command
	f.Manifest.Outputs = slices.DeleteFunc(slices.Clone(f.previous.Outputs), func(o Output) bool { return o.AddedBy == command })
	return f.unlessEdited()
}

// open claims a folder, and finishes or discards what a killed process left in it.
func open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir, created: !exists(dir)}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the result folder: %w: choose another with -o", err)
	}
	if err := f.claim(); err != nil {
		return nil, err
	}
	err := f.settle()
	if err == nil {
		f.previous, err = manifestOrEmpty(dir)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// unlessEdited closes f if it would replace a file that the user has changed.
func (f *Folder) unlessEdited() (*Folder, error) {
	if f.refuseEdited(); f.err != nil {
		f.Close()
		return nil, f.err
	}
	return f, nil
}

func (f *Folder) refuseEdited() {
	for _, o := range f.previous.Outputs {
		if f.Manifest.Has(o.Name) || f.err != nil {
			continue
		}
		if sum, err := HashFile(f.path(o.Name)); err == nil && sum != o.SHA256 {
			f.err = fmt.Errorf("%s was changed after Spicule wrote it: move it away, or choose another folder with -o", f.path(o.Name))
		}
	}
}

// Commit puts the new files and the manifest in place of the old ones.
func (f *Folder) Commit() error {
	if err := f.CheckClaim(); err != nil {
		return err
	}
	f.refuseEdited() // again, since a run may be long
	f.finishFiles()
	if f.err == nil {
		f.fail(f.seal())
	}
	if f.err != nil {
		return f.err
	}
	if f.addedBy == "" {
		_ = DropProgress(f.Dir) // the results do not depend on it
	}
	return f.settle()
}

// Close discards whatever was not committed, and unlocks the folder.
func (f *Folder) Close() {
	for _, file := range f.files {
		_ = file.disk.Close()
	}
	_ = os.RemoveAll(f.draft(""))
	_ = f.lock.Unlock()
	if !exists(f.path(manifestName)) {
		_ = os.Remove(f.lock.Path())
		if f.created {
			_ = os.Remove(f.Dir) // only if it is empty
		}
	}
}

func (f *Folder) finishFiles() {
	for _, file := range f.files {
		sum, err := file.finish()
		f.fail(err)
		f.refuseForeign(file.name)
		f.Manifest.Outputs = append(f.Manifest.Outputs, Output{file.name, sum, f.addedBy})
	}
	f.files = nil
}

// seal adds the manifest to the draft, and makes that pending.
func (f *Folder) seal() error {
	text, err := json.MarshalIndent(f.Manifest, "", "  ")
	if err != nil {
		return err
	}
	manifest, err := newFile(f.draft(manifestName), manifestName)
	if err != nil {
		return err
	}
	_, _ = manifest.Write(append(text, '\n'))
	if _, err := manifest.finish(); err != nil {
		return err
	}
	if err := f.CheckClaim(); err != nil {
		return err
	}
	return os.Rename(f.draft(""), f.pending(""))
}

func (f *Folder) fail(err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("cannot write the results to %s: %w; earlier results there are untouched", f.Dir, err)
	}
}

// refuseForeign fails if a file of that name is there and is not Spicule's.
func (f *Folder) refuseForeign(name string) {
	if exists(f.path(name)) && !f.previous.Has(name) && f.err == nil {
		f.err = fmt.Errorf("%s exists, and Spicule did not write it: move it away, or choose another folder with -o", f.path(name))
	}
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func manifestOrEmpty(dir string) (*Manifest, error) {
	m, err := ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &Manifest{}, nil
	}
	return m, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
