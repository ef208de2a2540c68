// Package bounded opens untrusted input within limits that its reader in the standard library does not have.
package bounded

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
)

// maxDirectory is the size in bytes of the longest list of entries. archive/zip keeps about five times that in memory.
const maxDirectory = 32 << 20

// ErrZipDirectory is the error for a zip with too many entries.
var ErrZipDirectory = fmt.Errorf("the zip's list of entries is larger than %d MiB", maxDirectory>>20)

// Zip opens a zip, whose entries may have any path and so must not be written to it. Use its File and not its
// Open, which indexes every folder of every path.
func Zip(r io.ReaderAt, size int64) (*zip.Reader, error) {
	metered := &meter{ReaderAt: r}
	archive, err := zip.NewReader(metered, size)
	if metered.opened = true; errors.Is(err, zip.ErrInsecurePath) {
		err = nil
	}
	return archive, err
}

// meter counts what is read until the zip is open.
type meter struct {
	io.ReaderAt
	read   int
	opened bool
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if !m.opened {
		if m.read += len(p); m.read > maxDirectory {
			return 0, ErrZipDirectory
		}
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// Spooled is a stream that has been copied to a temporary file, since a zip is read from its end.
type Spooled struct {
	*os.File
	Size int64
}

// Spool copies all of r to the disk. The caller bounds r, and closes the result.
func Spool(r io.Reader) (*Spooled, error) {
	file, err := os.CreateTemp("", "darn-*.zip")
	if err != nil {
		return nil, fmt.Errorf("make a temporary file (check TMPDIR): %w", err)
	}
	// With no name, the file goes when it is closed, even by a crash.
	s := &Spooled{File: file}
	if err = os.Remove(file.Name()); err == nil {
		s.Size, err = io.Copy(file, r)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}
