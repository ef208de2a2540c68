package syntax

import (
	"bytes"
	"fmt"
	"io/fs"
)

// Read returns a source file's bytes, unless it is too large or is no text that darn can edit.
func Read(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", name, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxBytes:
		return nil, tooLarge(name)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	if err := CheckText(name, data); err != nil {
		return nil, err
	}
	return data, nil
}

// CheckText returns the error that Read would for a file with this content.
func CheckText(name string, data []byte) error {
	switch {
	case len(data) > MaxBytes:
		return tooLarge(name)
	case bytes.IndexByte(data, 0) >= 0:
		return fmt.Errorf("%s is UTF-16 or binary; save it as UTF-8", name)
	}
	return nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than %d MiB; split it", name, MaxBytes>>20)
}
