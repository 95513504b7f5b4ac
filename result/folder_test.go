package result

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// files maps names to contents.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want %q", err, text)
	}
}

type opener func(dir, command string) (*Folder, error)

// begin opens a folder and writes files to it, without committing them.
func begin(t *testing.T, open opener, dir, command string, content files) *Folder {
	t.Helper()
	f, err := open(dir, command)
	must(t, err)
	for name, text := range content {
		_, _ = io.WriteString(f.File(name), text)
	}
	return f
}

func write(t *testing.T, open opener, dir, command string, content files) error {
	t.Helper()
	f := begin(t, open, dir, command, content)
	defer f.Close()
	return f.Commit()
}

// wantFiles checks what a user sees in a folder, but for the manifest.
func wantFiles(t *testing.T, dir string, want files) {
	t.Helper()
	got := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != manifestName && name[0] != '.' {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, name))
			got[name] = string(text)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

// wantResult is wantFiles for a finished folder, whose manifest lists just those files.
func wantResult(t *testing.T, dir string, want files) {
	t.Helper()
	wantFiles(t, dir, want)
	m, err := ReadManifest(dir)
	must(t, err)
	for _, o := range m.Outputs {
		if sum, _ := HashFile(filepath.Join(dir, o.Name)); sum != o.SHA256 {
			t.Errorf("the manifest is wrong about %s", o.Name)
		}
	}
	hidden, _ := filepath.Glob(filepath.Join(dir, ".*"))
	if hidden = slices.DeleteFunc(hidden, func(path string) bool { return filepath.Base(path) == lockName }); len(m.Outputs) != len(want) || len(hidden) > 0 {
		t.Errorf("the manifest lists %v, and %v are left over", m.Outputs, hidden)
	}
}

var (
	first  = files{"a.tsv": "1", "b.tsv": "1", "stale/c.tsv": "1"}
	second = files{"a.tsv": "2", "b.tsv": "2", "new/d.tsv": "2"}
)

// finished returns a folder that holds the first result.
func finished(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	must(t, write(t, Create, dir, "lmsm", first))
	return dir
}

func TestAResultIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := finished(t)
	f := begin(t, Create, dir, "lmsm", second)
	wantFiles(t, dir, first)
	f.Close()
	wantResult(t, dir, first)

	wantError(t, write(t, Create, dir, "lmsm", files{"a.tsv": "2", "../outside": "2"}), "untouched")
	wantResult(t, dir, first)

	must(t, write(t, Create, dir, "lmsm", second))
	wantResult(t, dir, second)
	if exists(filepath.Join(dir, "stale")) {
		t.Error("an emptied subfolder was left")
	}
}

func TestAFailedFirstRunLeavesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	if begin(t, Create, dir, "lmsm", first).Close(); exists(dir) {
		t.Error("the folder was left")
	}
}

func TestTheNextRunRecoversFromAKill(t *testing.T) {
	order := []string{"a.tsv", "b.tsv", manifestName}
	for _, dir := range []func(*testing.T) string{finished, (*testing.T).TempDir} {
		for renames := range order {
			f := begin(t, Create, dir(t), "lmsm", second)
			f.finishFiles()
			must(t, f.seal())
			for _, name := range order[:renames] {
				must(t, os.Rename(f.pending(name), f.path(name)))
			}
			must(t, f.lock.Unlock()) // all that the end of a process does
			must(t, write(t, Amend, f.Dir, "report", nil))
			wantResult(t, f.Dir, second)
		}
	}

	f := begin(t, Create, finished(t), "lmsm", second)
	f.finishFiles()
	must(t, f.lock.Unlock())
	must(t, write(t, Amend, f.Dir, "report", nil))
	wantResult(t, f.Dir, first)
}

func TestRecoverFinishesACommitFromAnyPoint(t *testing.T) {
	order := []string{"a.tsv", "b.tsv", manifestName}
	for renames := range len(order) + 1 {
		f := begin(t, Create, finished(t), "lmsm", files{"a.tsv": "2", "b.tsv": "2"})
		f.finishFiles()
		must(t, f.seal())
		if renames == len(order) {
			must(t, os.RemoveAll(f.path("stale")))
		}
		for _, name := range order[:renames] {
			must(t, os.Rename(f.pending(name), f.path(name)))
		}
		wantError(t, Recover(f.Dir), "another run")
		must(t, f.lock.Unlock())
		must(t, Recover(f.Dir))
		wantResult(t, f.Dir, files{"a.tsv": "2", "b.tsv": "2"})
	}
}

func TestRecoverDiscardsADraft(t *testing.T) {
	f := begin(t, Create, finished(t), "lmsm", second)
	f.finishFiles()
	must(t, f.lock.Unlock())
	must(t, Recover(f.Dir))
	wantResult(t, f.Dir, first)

	absent := filepath.Join(t.TempDir(), "absent")
	if must(t, Recover(absent)); exists(absent) {
		t.Error("a folder was made")
	}
}

func TestAHalfRemovedStageIsStillTheRuns(t *testing.T) {
	f := begin(t, Create, t.TempDir(), "lmsm", first)
	f.Manifest.InRun = true
	must(t, f.Commit())
	f.Close()
	f, err := empty(f.Dir, "lmsm")
	must(t, err)
	f.Close()
	if m, err := ReadManifest(f.Dir); err != nil || !m.InRun || len(m.Outputs) > 0 {
		t.Errorf("got manifest %+v and error %v", m, err)
	}
}

func TestForeignFilesAreKept(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("mine"), 0o666))
	wantError(t, write(t, Create, dir, "lmsm", files{"a.tsv": "1", "notes.txt": "1"}), "Spicule did not write it")
	must(t, write(t, Create, dir, "lmsm", files{"b.tsv": "1"}))

	f := begin(t, Create, dir, "lmsm", files{"late.txt": "1"})
	must(t, os.WriteFile(f.path("late.txt"), []byte("mine"), 0o666))
	wantError(t, f.Commit(), "Spicule did not write it")
	f.Close()
	wantFiles(t, dir, files{"notes.txt": "mine", "late.txt": "mine", "b.tsv": "1"})

	_, err := Create(dir, "hubs")
	wantError(t, err, `holds the results of "lmsm"`)
}

func TestEditedFilesAreKept(t *testing.T) {
	dir := finished(t)
	f := begin(t, Create, dir, "lmsm", second)
	must(t, os.WriteFile(f.path("stale/c.tsv"), []byte("mine"), 0o666))
	wantError(t, f.Commit(), "was changed")
	f.Close()
	_, err := Create(dir, "lmsm")
	wantError(t, err, "was changed")
	wantFiles(t, dir, files{"a.tsv": "1", "b.tsv": "1", "stale/c.tsv": "mine"})
}

func TestUnsoundManifestsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": "another program's"}`:                                   "did not write it",
		`{"format": 1, "command": "lmsm", "outputs": [{"name": "../x"}]}`: "damaged",
		`{"format": 99, "command": "lmsm"}`:                               "upgrade",
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, manifestName), []byte(text), 0o666))
		_, err := Create(dir, "lmsm")
		wantError(t, err, want)
	}
}

func TestOneRunWritesAtATime(t *testing.T) {
	dir := finished(t)
	f := begin(t, Create, dir, "lmsm", second)
	_, err := Create(dir, "lmsm")
	wantError(t, err, "another run")
	must(t, f.Commit())
	f.Close()
	wantResult(t, dir, second)
	must(t, write(t, Create, dir, "lmsm", first))
}

func TestWithoutLocksOnlyTheLaterOfTwoRunsCommits(t *testing.T) {
	tryLock = func(*flock.Flock) (bool, error) { return false, errors.ErrUnsupported }
	t.Cleanup(func() { tryLock = (*flock.Flock).TryLock })
	dir := finished(t)
	earlier := begin(t, Create, dir, "lmsm", files{"a.tsv": "earlier"})
	later := begin(t, Create, dir, "lmsm", second)
	_, _ = io.WriteString(earlier.File("b.tsv"), "earlier")
	wantError(t, earlier.Commit(), "taken over")
	wantError(t, earlier.seal(), "taken over") // as if that had happened during the commit
	earlier.Close()
	wantFiles(t, dir, first)
	must(t, later.Commit())
	later.Close()
	wantResult(t, dir, second)
}

func TestPendingFilesOutliveAFailureToReadThem(t *testing.T) {
	f := begin(t, Create, finished(t), "lmsm", second)
	f.Manifest.Format++
	wantError(t, f.Commit(), "upgrade")
	f.Close()
	if !exists(f.pending("a.tsv")) {
		t.Error("they were discarded")
	}
}

func TestAmendReplacesOnlyWhatItsCommandAdded(t *testing.T) {
	dir := t.TempDir()
	_, err := Amend(dir, "report")
	wantError(t, err, "not a result folder")

	must(t, write(t, Create, dir, "lmsm", files{"a.tsv": "1"}))
	must(t, write(t, Amend, dir, "report", files{"page.html": "1", "figures/x.svg": "1"}))
	must(t, write(t, Amend, dir, "report", files{"page.html": "2"}))
	wantError(t, write(t, Amend, dir, "report", files{"a.tsv": "2"}), "a.tsv")
	wantResult(t, dir, files{"a.tsv": "1", "page.html": "2"})

	must(t, write(t, Create, dir, "lmsm", files{"a.tsv": "3"})) // the page is now out of date
	wantResult(t, dir, files{"a.tsv": "3"})
}

func TestProgressOutlivesAllButNewResults(t *testing.T) {
	dir := finished(t)
	f := begin(t, Create, dir, "lmsm", second)
	saved := f.Progress("key")
	must(t, saved.Save("loop", 1, nil))
	f.Close()
	if must(t, write(t, Amend, dir, "report", nil)); !exists(saved.Dir) {
		t.Error("the progress was lost")
	}
	if must(t, write(t, Create, dir, "lmsm", second)); exists(saved.Dir) {
		t.Error("the progress was left")
	}
}

func TestARunWhoseStageWasReplacedIsNotAmended(t *testing.T) {
	stage := finished(t)
	dir := filepath.Dir(stage)
	m, err := ReadManifest(stage)
	must(t, err)
	run := begin(t, Create, dir, "run", nil)
	run.Manifest.AddStage(filepath.Base(stage), m)
	must(t, run.Commit())
	run.Close()

	must(t, write(t, Amend, stage, "report", files{"page.html": "1"}))
	must(t, write(t, Amend, dir, "report", nil))

	killed := begin(t, Create, stage, "lmsm", second) // with one table in place, but not yet the manifest
	killed.finishFiles()
	must(t, killed.seal())
	must(t, os.Rename(killed.pending("a.tsv"), killed.path("a.tsv")))
	must(t, killed.lock.Unlock())
	_, err = Amend(dir, "report")
	wantError(t, err, "do not belong together")
}
