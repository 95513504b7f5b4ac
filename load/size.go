package load

import (
	"bytes"
	"context"
	"os"
	"sync/atomic"

	"github.com/spicule-bio/spicule/format/table"
	"github.com/spicule-bio/spicule/internal/parallel"
)

// fileSize is the size of a text. It is zero if that is not known.
type fileSize struct{ bytes, lines int }

// sizeOf looks ahead through a file of plain text, which takes a small part of the time to parse it.
// The size of anything else, such as a pipe or a compressed file, is not known.
func sizeOf(ctx context.Context, path string) fileSize {
	const chunk = 256 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return fileSize{}
	}
	disk, err := os.Open(path)
	if err != nil {
		return fileSize{}
	}
	defer disk.Close()
	var lines atomic.Int64
	size := int(info.Size())
	err = parallel.With(ctx, size/chunk+1, func() []byte { return make([]byte, chunk) }, func(buffer []byte, i int) error {
		n, _ := disk.ReadAt(buffer, int64(i)*chunk) // a fault is reported when the file is parsed
		if i == 0 && bytes.IndexByte(buffer[:n], 0) >= 0 {
			return table.ErrNotText
		}
		lines.Add(int64(bytes.Count(buffer[:n], []byte{'\n'})))
		if n > 0 && i*chunk+n == size && buffer[n-1] != '\n' {
			lines.Add(1)
		}
		return nil
	})
	if err != nil {
		return fileSize{}
	}
	return fileSize{size, int(lines.Load())}
}
