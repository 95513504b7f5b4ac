package load

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spicule-bio/spicule/format/compressed"
	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/progress"
	"github.com/spicule-bio/spicule/result"
)

// longFile is the size from which reading a file is announced as a task.
const longFile = 32 << 20

// Open returns the decompressed bytes of a file, such as a model or a diagram.
// Closing it puts the file in the record, as being of the given kind.
func (l *Loader) Open(ctx context.Context, path, kind string) (io.ReadCloser, error) {
	f, err := l.open(ctx, path, kind)
	if err != nil {
		return nil, inFile(path, err)
	}
	return f, nil
}

// file is an open input.
type file struct {
	*bufio.Reader
	place
	path, kind string // as they were asked for
	disk       *diskReader
	loader     *Loader
}

func (l *Loader) open(ctx context.Context, path, kind string) (*file, error) {
	where, err := locate(path, kind)
	if err != nil {
		return nil, err
	}
	f := &file{place: where, path: path, kind: kind, loader: l}
	if f.disk, err = l.newDiskReader(ctx, where.file); err != nil {
		return nil, err
	}
	if kind != inspected { // which leaves no manifest
		f.disk.hash = sha256.New()
	}
	if f.Reader, err = compressed.NewReader(f.disk); err == nil {
		err = f.refuseNonData()
	}
	if err != nil {
		f.disk.close()
		return nil, err
	}
	return f, nil
}

func (f *file) start(n int) string {
	start, _ := f.Peek(n)
	return string(start)
}

// refuseNonData fails for what a failed download leaves in place of the data, and for archives that must be unpacked.
func (f *file) refuseNonData() error {
	switch start := f.start(300); {
	case strings.HasPrefix(start, "version https://git-lfs"):
		_, size, _ := strings.Cut(start, "size ")
		return fmt.Errorf("it is a Git LFS pointer to %s bytes of data, not the data: run 'git lfs pull', or download the file itself", strings.TrimSpace(size))
	case strings.HasPrefix(strings.ToLower(strings.TrimSpace(start)), "<!doctype html"), strings.HasPrefix(start, "<html"):
		return errors.New("it is a web page, not data: download the raw file")
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return errors.New("it is a workbook of Excel 2003, or an encrypted one: save it as .xlsx or CSV")
	case len(start) > 262 && start[257:262] == "ustar":
		return errors.New("it is a tar archive: unpack it, and name the folder or a file in it")
	}
	return nil
}

// Close hashes what is left of the file, and records it.
func (f *file) Close() error {
	defer f.disk.close()
	if f.disk.hash == nil {
		return nil
	}
	if _, err := io.Copy(io.Discard, f.disk); err != nil {
		return err
	}
	input := result.Input{Path: f.file, Kind: f.kind, SHA256: hex.EncodeToString(f.disk.hash.Sum(nil))}
	f.loader.journal().record.add(Record{Files: []result.Input{input}})
	return nil
}

// diskReader hashes what it reads, shows its progress, and stops when ctx ends.
type diskReader struct {
	in    io.Reader
	hash  hash.Hash // or nil
	task  progress.Task
	close func()
}

func (l *Loader) newDiskReader(ctx context.Context, path string) (*diskReader, error) {
	d := &diskReader{task: progress.Start(progress.Watch(ctx, nil), "", 0), close: func() {}}
	if err := l.journal().pipes.take(path); err != nil {
		return nil, err
	}
	if path == stdin {
		d.in = stoppable{ctx, os.Stdin}
		return d, nil
	}
	disk, err := openDisk(path)
	if err != nil {
		return nil, err
	}
	if info, err := disk.Stat(); err == nil && info.Size() > longFile {
		d.task = progress.Start(ctx, "Reading "+filepath.Base(path), int(info.Size()))
	}
	d.in, d.close = stoppable{ctx, disk}, sync.OnceFunc(func() {
		d.task.Done()
		_ = disk.Close()
	})
	return d, nil
}

// pipes are the inputs that reading has used up.
type pipes struct {
	mu   sync.Mutex
	read []os.FileInfo
}

// take fails for a pipe or standard input that was read before, which would seem empty or never open.
func (p *pipes) take(path string) error {
	info, err := os.Stat(path)
	if path == stdin {
		info, err = os.Stdin.Stat()
	}
	if isPipe := err == nil && (path == stdin || info.Mode()&os.ModeNamedPipe != 0); !isPipe {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.ContainsFunc(p.read, func(read os.FileInfo) bool { return os.SameFile(read, info) }) {
		return errors.New("it is needed twice, and a pipe can be read only once: save it to a file")
	}
	p.read = append(p.read, info)
	return nil
}

func (d *diskReader) Read(p []byte) (int, error) {
	n, err := d.in.Read(p)
	if d.hash != nil {
		d.hash.Write(p[:n])
	}
	d.task.Add(n)
	return n, err
}

// stoppable is a reader that fails once ctx has ended.
type stoppable struct {
	ctx context.Context
	in  io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.in.Read(p)
}

// readTable opens a file as a table and hands it to read. Errors name the file.
func readTable[T any](ctx context.Context, l *Loader, path, kind string, read func(*table.Reader) (T, error)) (value T, err error) {
	f, err := l.open(ctx, path, kind)
	if err != nil {
		return value, inFile(path, err)
	}
	defer f.disk.close()
	text, err := f.text()
	if err != nil {
		return value, inFile(path, err)
	}
	r, err := table.NewReader(stoppable{ctx, text})
	if err == nil {
		skipToKnownHeader(r)
		value, err = read(r)
	}
	if err == nil || errors.Is(err, table.ErrEmpty) {
		err = cmp.Or(f.Close(), err)
	}
	return value, inFile(path, err)
}

func inFile(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case path == stdin:
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}
