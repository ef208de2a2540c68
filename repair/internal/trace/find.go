// Package trace reads the traces of Playwright Test: the steps of one test, and the page at each.
//
// Traces are untrusted. darn refuses one whose logs unpack to over 256 MiB, and passes over a page of over
// 200,000 nodes or 400 levels.
package trace

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxBytes    = 256 << 20
	maxZipDepth = 3
	// maxUnpacked is how much one search may unpack from the zips that hold traces.
	maxUnpacked = 4 << 30
)

// Each calls visit with every trace in paths, which name zips or folders, until that returns an error.
// Other files are passed over.
func Each(paths []string, visit func(*Trace) error) error {
	f := finder{visit: visit}
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // it may be a link
		}
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
				return fs.SkipDir
			case !entry.Type().IsRegular() && (name != root || entry.Type() != fs.ModeSymlink):
				return nil
			}
			archive, err := zip.OpenReader(name)
			if archive == nil {
				return unreadable(name, err)
			}
			defer archive.Close()
			return f.zip(name, &archive.Reader, 1)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// unreadable returns an error for a file that is named as a trace, and otherwise nil.
func unreadable(name string, cause error) error {
	if !strings.HasSuffix(name, "trace.zip") {
		return nil
	}
	return fmt.Errorf("the trace %s is damaged or cut off (%w); download it again", name, cause)
}

// AnyFailed reports whether paths hold the trace of a test that failed.
func AnyFailed(paths []string) bool {
	found := errors.New("found")
	return errors.Is(Each(paths, func(t *Trace) error { return map[bool]error{true: found}[t.Error != ""] }), found)
}

type finder struct {
	visit    func(*Trace) error
	unpacked uint64
}

func (f *finder) zip(name string, archive *zip.Reader, depth int) error {
	if slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return entry.Name == "test.trace" }) {
		t, err := read(archive)
		if err != nil {
			return fmt.Errorf("read the trace %s: %w", name, err)
		}
		return f.visit(t)
	}
	for _, entry := range archive.File {
		if !strings.HasSuffix(entry.Name, ".zip") || depth >= maxZipDepth || entry.UncompressedSize64 > maxBytes {
			continue
		}
		if f.unpacked += entry.UncompressedSize64; f.unpacked > maxUnpacked {
			return fmt.Errorf("%s holds over %d GiB of zips; name only some of the traces", name, maxUnpacked>>30)
		}
		data, err := unpack(entry)
		inner, notZip := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if inner != nil {
			err = f.zip(name+"/"+entry.Name, inner, depth+1)
		} else {
			err = unreadable(name+"/"+entry.Name, errors.Join(err, notZip))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unpack relies on archive/zip to fail an entry that outgrows its declared size.
func unpack(entry *zip.File) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
