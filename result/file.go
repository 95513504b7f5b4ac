package result

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spicule-bio/spicule/format/gmt"
	"github.com/spicule-bio/spicule/format/tsv"
	"github.com/spicule-bio/spicule/geneset"
)

// File begins a file of the folder. Its name is a relative path with forward slashes.
func (f *Folder) File(name string) io.Writer {
	if !filepath.IsLocal(name) {
		f.fail(&fs.PathError{Op: "create", Path: name, Err: fs.ErrInvalid})
	}
	if f.Manifest.Has(name) {
		f.fail(&fs.PathError{Op: "add", Path: name, Err: fs.ErrExist})
	}
	f.refuseForeign(name)
	if f.err != nil {
		return io.Discard
	}
	file, err := newFile(f.draft(name), name)
	if err != nil {
		f.fail(err)
		return io.Discard
	}
	f.files = append(f.files, file)
	return file
}

// Table begins a table of the folder.
func (f *Folder) Table(name string, columns ...string) *tsv.Writer {
	return tsv.NewWriter(f.File(name), columns...)
}

// GeneSets writes a GMT file of the folder.
func (f *Folder) GeneSets(name string, sets []geneset.Set) { f.fail(gmt.Write(f.File(name), sets)) }

// file is a buffered file that hashes what it is given, and keeps its first error.
type file struct {
	*bufio.Writer
	name string
	disk *os.File
	hash hash.Hash
}

func newFile(path, name string) (*file, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	disk, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	return &file{bufio.NewWriterSize(io.MultiWriter(disk, sum), 64<<10), name, disk, sum}, nil
}

func (f *file) finish() (sum string, err error) {
	err = errors.Join(f.Flush(), f.disk.Sync(), f.disk.Close())
	return hex.EncodeToString(f.hash.Sum(nil)), err
}
