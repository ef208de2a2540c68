// Package trace reads the traces of Playwright Test: the steps of one test, and the page at each.
//
// Traces are untrusted. darn refuses one whose logs unpack to over 256 MiB, and passes over a page of over
// 200,000 nodes or 400 levels.
package trace

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/bounded"
)

const (
	maxBytes    = 256 << 20
	maxTestLine = 16 << 20
	maxZipDepth = 3
	// maxUnpacked is how much one search may unpack from the zips that hold traces.
	maxUnpacked = 4 << 30
)

// Each calls visit with every trace in paths, which name zips or folders, until that returns an error.
// Other files are passed over. A trace's style sheets and bodies can be read only until visit returns.
func Each(paths []string, visit func(*Trace) error) error {
	return (&finder{visit: visit, read: read}).search(paths)
}

func (f *finder) search(paths []string) error {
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
			return f.file(name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) file(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return unreadable(name, err)
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd) // with no size it is no zip
	archive, err := bounded.Zip(file, size)
	if err != nil {
		return unreadable(name, err)
	}
	return f.zip(name, archive, 1)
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
	f := finder{read: readError, visit: func(t *Trace) error {
		if t.Error != "" {
			return found
		}
		return nil
	}}
	return errors.Is(f.search(paths), found)
}

// readError reads only whether the test failed, in little memory, since the service asks that outside any sandbox.
func readError(archive *zip.Reader) (*Trace, error) {
	entry := archive.File[slices.IndexFunc(archive.File, isTestLog)]
	log, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	lines := bufio.NewScanner(io.LimitReader(log, maxBytes))
	for lines.Buffer(nil, maxTestLine); lines.Scan(); {
		var l struct{ Type string }
		if bytes.Contains(lines.Bytes(), []byte(`"error"`)) && json.Unmarshal(lines.Bytes(), &l) == nil && l.Type == "error" {
			return &Trace{Error: "the test failed"}, nil
		}
	}
	return new(Trace), nil
}

func isTestLog(entry *zip.File) bool { return entry.Name == "test.trace" }

type finder struct {
	visit    func(*Trace) error
	read     func(*zip.Reader) (*Trace, error)
	unpacked uint64
	bare     bool // whether to take a trace that is of no test
	lenient  bool // whether to pass over one that cannot be read
}

func (f *finder) zip(name string, archive *zip.Reader, depth int) error {
	if slices.ContainsFunc(archive.File,
		func(e *zip.File) bool { return isTestLog(e) || f.bare && e.Name == "trace.trace" }) {
		t, err := f.read(archive)
		if err != nil && f.lenient {
			return nil
		} else if err != nil {
			return fmt.Errorf("read the trace %s: %w", name, err)
		}
		return f.visit(t)
	}
	for _, entry := range archive.File {
		if !strings.HasSuffix(entry.Name, ".zip") || depth >= maxZipDepth || entry.UncompressedSize64 > maxBytes {
			continue
		}
		f.unpacked += entry.UncompressedSize64
		if f.unpacked > maxUnpacked {
			return fmt.Errorf("%s holds over %d GiB of zips; name only some of the traces", name, maxUnpacked>>30)
		}
		if err := f.nested(name+"/"+entry.Name, entry, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// nested searches a zip in a zip, by way of the disk: most of a trace is pictures that darn never reads.
func (f *finder) nested(name string, entry *zip.File, depth int) error {
	if f.lenient {
		name = "" // and so no trace's
	}
	r, err := entry.Open()
	if err != nil {
		return unreadable(name, err)
	}
	defer r.Close()
	spooled, err := bounded.Spool(r)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return fmt.Errorf("unpack %s: %w", name, err)
	} else if err != nil {
		return unreadable(name, err)
	}
	defer spooled.Close()
	archive, err := bounded.Zip(spooled, spooled.Size)
	if err != nil {
		return unreadable(name, err)
	}
	return f.zip(name, archive, depth)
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
