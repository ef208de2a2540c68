package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/bounded"
)

// unpackRest pays for what follows the head before it is unpacked.
func (f *finder) unpackRest(in file, head []byte) error {
	if in.zips == 0 {
		return nil
	}
	return f.unpack(in.size - int64(len(head)))
}

func (f *finder) zip(in file, head []byte) error {
	if in.zips >= maxZipDepth {
		return f.cannotRead(in, fmt.Errorf("%w: zips nested more than %d deep; unpack the outer ones", errLimit, maxZipDepth))
	}
	if r, ok := in.Reader.(io.ReaderAt); ok && in.size > 0 {
		return f.entries(in, r, in.size)
	}
	if len(head) < headSize {
		return f.entries(in, bytes.NewReader(head), int64(len(head)))
	}
	if err := f.unpackRest(in, head); err != nil {
		return f.cannotRead(in, err)
	}
	spooled, err := bounded.Spool(io.MultiReader(bytes.NewReader(head), io.LimitReader(in, f.unpacked.max)))
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return fmt.Errorf("unpack %s: %w", in.name, err)
	} else if err != nil {
		return f.cannotRead(in, err)
	}
	defer spooled.Close()
	if in.zips == 0 { // a pipe, whose size was not known
		f.packed += spooled.Size
	}
	return f.entries(in, spooled, spooled.Size)
}

func (f *finder) entries(in file, r io.ReaderAt, size int64) error {
	archive, err := bounded.Zip(r, size)
	if errors.Is(err, bounded.ErrZipDirectory) {
		return f.cannotRead(in, fmt.Errorf("%w: %w; upload the reports on their own", errLimit, err))
	} else if err != nil {
		err = fmt.Errorf("the zip is damaged or cut off (%w); download it again", err)
		if isBlob, _ := path.Match("report*.zip", path.Base(slashes(in.name))); isBlob && !in.named {
			f.passOver(in, err)
		}
		return f.cannotRead(in, err)
	}
	if slices.ContainsFunc(archive.File, isTraceLog) {
		return nil // Its resources are the app's responses, which can look like anything.
	}
	if err := f.files.spend(int64(len(archive.File))); err != nil {
		return f.cannotRead(in, err)
	}
	for _, entry := range archive.File {
		parts := strings.Split(slashes(entry.Name), "/")
		// Traces are most of an artifact's bytes, so those with the usual name are not even unpacked.
		if !entry.Mode().IsRegular() || slices.ContainsFunc(parts, foreign) || parts[len(parts)-1] == "trace.zip" {
			continue
		}
		if err := f.entry(in, entry); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) entry(archive file, entry *zip.File) error {
	in := file{
		name: archive.name + "/" + oneLine(entry.Name), size: int64(entry.UncompressedSize64), zips: archive.zips + 1,
	}
	r, err := entry.Open()
	if err != nil {
		return f.cannotRead(in, err)
	}
	defer r.Close()
	in.Reader = r
	return f.file(in)
}

func isTraceLog(entry *zip.File) bool {
	return !strings.Contains(entry.Name, "/") &&
		(entry.Name == "test.trace" || strings.HasSuffix(entry.Name, "trace.trace"))
}
