package result

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

const (
	// progressName is the subfolder in which unfinished work waits for the next run.
	progressName = ".spicule-progress"
	partSuffix   = ".part"
)

// Parts is a folder of saved work: files that each begin with the checksum of the rest.
// It is safe for concurrent use.
type Parts struct{ Dir string }

// Progress returns the work that was saved in the folder under a key, which is
// made of letters and digits. Commit removes the work of every key.
func (f *Folder) Progress(key string) Parts { return Parts{f.path(progressName + "/" + key)} }

// DropProgress removes the work that was saved in dir.
func DropProgress(dir string) error { return os.RemoveAll(filepath.Join(dir, progressName)) }

// Save keeps a part, in place of any other of that name and number.
func (p Parts) Save(name string, number int, part []byte) error {
	if err := writePart(filepath.Join(p.Dir, fmt.Sprintf("%s%d%s", prefixOf(name), number, partSuffix)), part); err != nil {
		return fmt.Errorf("cannot save progress: %w; earlier results and progress are untouched", err)
	}
	return nil
}

// prefixOf returns how the files of a name begin, whatever its letters.
func prefixOf(name string) string { return fmt.Sprintf("%.6x-", sha256.Sum256([]byte(name))) }

func writePart(path string, part []byte) error {
	draftPath := path + ".draft"
	_ = os.Remove(draftPath) // that a kill left
	defer os.Remove(draftPath)
	draft, err := newFile(draftPath, "")
	if err != nil {
		return err
	}
	sum := sha256.Sum256(part)
	_, _ = draft.Write(sum[:])
	_, _ = draft.Write(part)
	if _, err := draft.finish(); err != nil {
		return err
	}
	return os.Rename(draftPath, path)
}

// Load yields the parts of a name. It passes over damaged ones, whose work is then done again.
func (p Parts) Load(name string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for file, err := range p.files(prefixOf(name)) {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(file.content) < sha256.Size {
				continue
			}
			part := file.content[sha256.Size:]
			if sum := sha256.Sum256(part); bytes.HasPrefix(file.content, sum[:]) && !yield(part, nil) {
				return
			}
		}
	}
}

type partFile struct {
	name    string
	content []byte
}

// files yields the files whose names have a prefix.
func (p Parts) files(prefix string) iter.Seq2[partFile, error] {
	return func(yield func(partFile, error) bool) {
		entries, err := os.ReadDir(p.Dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(partFile{}, err)
			return
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, partSuffix) {
				content, err := os.ReadFile(filepath.Join(p.Dir, name))
				if !yield(partFile{name, content}, err) {
					return
				}
			}
		}
	}
}

// KeepOnly discards the files that were begun, and puts saved work into a subfolder in their place.
func (f *Folder) KeepOnly(subfolder string, saved ...Parts) {
	for _, file := range f.files {
		_ = file.disk.Close()
		f.fail(os.Remove(file.disk.Name()))
	}
	f.files = nil
	for _, parts := range saved {
		for file, err := range parts.files("") {
			if f.fail(err); f.err != nil {
				return
			}
			_, _ = f.File(subfolder + "/" + file.name).Write(file.content)
			f.finishFiles() // since there may be more than can be open at once
		}
	}
}
