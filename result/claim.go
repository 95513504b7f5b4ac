package result

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A lock turns a second writer away. But many shared file systems have no locks, or
// none that other machines see. So each writer also has a draft folder of its own, and
// takes away all others: of two writers, only the later can commit.
const (
	lockName    = ".spicule-lock"
	draftPrefix = ".spicule-draft-"
	claimName   = ".claim" // tells a draft from one that was taken away and has grown again
)

var tryLock = (*flock.Flock).TryLock

// claim makes f the only writer of its folder.
func (f *Folder) claim() error {
	f.lock = flock.New(f.path(lockName), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if locked, err := tryLock(f.lock); err == nil && !locked {
		return fmt.Errorf("another run is writing to %s: wait for it, or choose another folder with -o", f.Dir)
	}
	f.draftName = draftPrefix + rand.Text()[:10]
	err := os.Mkdir(f.draft(""), 0o777)
	if err == nil {
		err = errors.Join(os.WriteFile(f.draft(claimName), nil, 0o666), f.discardOtherDrafts())
	}
	if err != nil {
		f.Close()
		return fmt.Errorf("cannot write to %s: %w: choose another folder with -o", f.Dir, err)
	}
	return nil
}

func (f *Folder) discardOtherDrafts() error {
	entries, err := os.ReadDir(f.Dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, draftPrefix) && name != f.draftName {
			// It goes in one step, so that its writer cannot commit what is left of it.
			gone := f.path(draftPrefix + rand.Text()[:10])
			if err := os.Rename(f.path(name), gone); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			_ = os.RemoveAll(gone) // or else the next writer will
		}
	}
	return err
}

// CheckClaim returns an error if a later writer has taken the folder over.
func (f *Folder) CheckClaim() error {
	if !exists(f.draft(claimName)) {
		return fmt.Errorf("another run has taken over %s, or it was removed: give each run its own folder with -o", f.Dir)
	}
	return nil
}

func (f *Folder) draft(name string) string {
	return filepath.Join(f.Dir, f.draftName, filepath.FromSlash(name))
}
