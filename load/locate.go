package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spicule-bio/spicule/catalogue"
	"github.com/spicule-bio/spicule/internal/words"
)

// stdin is the path of standard input.
const stdin = "-"

// place is where an input lies.
type place struct {
	file string
	// parts names an R object, a sheet or a member of an archive. Only the
	// catalogue gives several, which are lists to be joined.
	parts []string
}

// Find fails for the first of some inputs that is not there, or is a folder. It opens none, which would spoil a pipe, and skips empty paths.
func (l *Loader) Find(paths ...string) error {
	for _, path := range paths {
		where, err := locate(path, inspected)
		switch {
		case err != nil || path == "" || where.file == stdin:
		case isFolder(where.file):
			err = errFolder
		case !isFile(where.file):
			err = errNoFile
		}
		if err != nil {
			return inFile(path, err)
		}
	}
	return nil
}

var (
	errNoFile = errors.New("there is no such file: check the path and its spelling")
	errFolder = errors.New("it is a folder: name a file in it")
)

// locate reads a path as a file, as FILE:PART, or as the NAME or NAME:PART of a
// reference file. The kind of input chooses the part that a bare name means.
func locate(path, kind string) (place, error) {
	if path == stdin || isFile(path) {
		return place{file: path}, nil
	}
	name, part := path, ""
	if colon := strings.LastIndexByte(path, ':'); colon > 0 {
		name, part = path[:colon], path[colon+1:]
	}
	if isFile(name) || name == stdin {
		return place{name, []string{part}}, nil
	}
	if entry, ok := catalogue.Find(name); ok && (entry.Fetched() || !isFolder(path)) {
		return locateReference(entry, part, kind)
	}
	return place{file: path}, nil
}

func locateReference(entry catalogue.Entry, part, kind string) (place, error) {
	file, err := entry.File()
	if err != nil {
		return place{}, err
	}
	if !entry.Fetched() {
		return place{}, fmt.Errorf("this reference file is not in the cache, or is damaged there: run 'spicule data get %s'", entry.Name)
	}
	objects := entry.Objects(part, kind)
	if entry.Parts == nil && part != "" {
		return place{}, fmt.Errorf("it has no parts: leave out :%s", part)
	}
	if objects == nil && entry.Parts != nil && (part != "" || kind != inspected) {
		return place{}, fmt.Errorf("name one of its parts, as in %s:%s: it has %s", entry.Name, entry.Parts[0].Name, words.List(entry.PartNames(), 9))
	}
	return place{file, objects}, nil
}

// part returns the one part that was named, or "".
func (p place) part() string { return strings.Join(p.parts, " and ") }

// isFile reports whether something other than a folder is at path, such as a file or a pipe.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isReference reports whether a path is the bare name of a reference file in the cache.
func isReference(path string) bool {
	entry, named := catalogue.Find(path)
	return named && !isFile(path) && entry.Fetched()
}

// folder reports whether a path means a folder, and not a reference file of the same name.
func folder(path string) bool { return isFolder(path) && !isReference(path) }

func openDisk(path string) (*os.File, error) {
	disk, err := os.Open(path)
	var failure *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errNoFile
	case errors.As(err, &failure):
		return nil, fmt.Errorf("cannot open it (%w): check the path and its permissions", failure.Err)
	case isFolder(path):
		_ = disk.Close()
		return nil, errFolder
	}
	return disk, err
}
