package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// finder looks for reports in files, folders and zips.
type finder struct {
	limits
	runs   []run
	allure allureResults
	// gaps says which reports were passed over, and unreadable explains finding nothing.
	gaps       []string
	unreadable error
}

// file is a file on disk or an entry of a zip.
type file struct {
	io.Reader
	name  string
	size  int64 // 0 for a pipe
	named bool  // by the caller, who so claims that it is a report or a zip
	zips  int   // how many enclose it
}

func (f *finder) path(name string) error {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read report %s: %w; name a report, or a folder or zip that holds one", name, fs.ErrNotExist)
	}
	if err != nil {
		return fmt.Errorf("read report: %w", err)
	}
	if !info.IsDir() {
		return f.open(name, true)
	}
	// The separator makes WalkDir enter a folder that is named through a link.
	root := filepath.Clean(name) + string(filepath.Separator)
	return filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return f.cannotRead(file{name: name, named: name == root}, err)
		}
		if err := f.files.spend(1); err != nil {
			return fmt.Errorf("read %s: %w", root, err)
		}
		switch {
		case entry.IsDir() && name != root && foreign(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			return f.open(name, false)
		}
		return nil
	})
}

// foreign reports whether a folder of this name holds other projects' files.
func foreign(folder string) bool {
	return folder == "node_modules" || folder == ".git"
}

// cannotRead handles a file that failed before it was known to be a report.
func (f *finder) cannotRead(in file, err error) error {
	err = fmt.Errorf("read %s: %w", in.name, err)
	if in.named || errors.Is(err, errLimit) {
		return err
	}
	if f.unreadable == nil {
		f.unreadable = err
	}
	return nil
}

// passOver notes a report that cannot be read, without ending the search.
func (f *finder) passOver(in file, err error) {
	f.gaps = append(f.gaps, fmt.Sprintf("tests may be missing, since %s was passed over: %v", in.name, err))
	f.unreadable = cmp.Or(f.unreadable, fmt.Errorf("read %s: %w", in.name, err))
}

func (f *finder) open(name string, named bool) error {
	in := file{name: name, named: named}
	r, err := os.Open(name)
	if err != nil {
		return f.cannotRead(in, errors.Unwrap(err))
	}
	defer r.Close()
	in.Reader = r
	if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
		in.size = info.Size()
		f.packed += in.size
	}
	return f.file(in)
}

func (f *finder) file(in file) error {
	head, err := io.ReadAll(io.LimitReader(in, headSize))
	if err == nil && in.zips > 0 {
		err = f.unpack(int64(len(head)))
	}
	if errors.Is(err, errLimit) {
		return f.cannotRead(in, err)
	}
	if isZip(head) && err == nil {
		return f.zip(in, head)
	}
	start := textOf(head)
	if why := whyUnreadable(in.name, start); why != nil && err == nil {
		if in.named {
			return fmt.Errorf("read report %s: %w", in.name, why)
		}
		f.passOver(in, why)
		return nil
	}
	switch kind := sniff(in.name, start); {
	case kind != otherFile || in.named:
		if err == nil {
			err = f.report(in, head, start, kind)
		}
		// These often stand beside a report that says the same.
		if err != nil && !in.named && (kind == blobReport || kind == htmlReport) {
			f.passOver(in, err)
		} else if err != nil {
			return fmt.Errorf("read report %s: %w", in.name, err)
		}
	case err != nil:
		return f.cannotRead(in, err)
	}
	return nil
}

// report reads the rest of a file that may be a report. head is what has been read of it, and start is that as text.
func (f *finder) report(in file, head, start []byte, kind kind) error {
	if err := cmp.Or(f.checkSize(in.size), f.unpackRest(in, head)); err != nil {
		return err
	}
	stream := narrow(head, &sized{Reader: io.MultiReader(bytes.NewReader(head), in), limits: &f.limits})
	if in.named && (kind == otherFile || isJobLog(start)) {
		return f.log(in, stream)
	}
	runs, attempts := len(f.runs), len(f.allure.attempts)
	err := f.parse(in.name, stream, start, kind)
	if _, damaged := errors.AsType[*damageError](err); damaged && !in.named && quotes(in.name, start) {
		return nil
	}
	found := len(f.runs) > runs || len(f.allure.attempts) > attempts || allureName.MatchString(in.name)
	if err != nil || !in.named || found {
		return err
	}
	// It only mentions what a report does, as a log may.
	if len(head) < headSize {
		return f.log(in, bytes.NewReader(start))
	}
	if again, ok := in.Reader.(io.ReaderAt); ok && in.size > 0 {
		return f.log(in, narrow(head, io.NewSectionReader(again, 0, in.size)))
	}
	return errors.New("a log this long that quotes part of a report cannot be read from a pipe; save it to a file")
}

// log reads a file that the caller names, which unlike any other may be a log.
func (f *finder) log(in file, stream io.Reader) error {
	text, err := io.ReadAll(stream)
	if err != nil {
		return err
	}
	text = decode(text)
	runs, err := parseReportOrLog(text, &f.limits)
	switch {
	case err != nil:
		return err
	case len(runs) > 0:
		f.runs = append(f.runs, runs...)
	case isJobLog(text):
		// A workflow's other jobs fail too.
		f.unreadable = cmp.Or(f.unreadable, fmt.Errorf("%s is a job's log with no results of %s", in.name, logsRead))
	case len(bytes.TrimSpace(text)) == 0:
		return errEmpty
	default:
		return fmt.Errorf("not a report, a zip, or the output of %s; %s", logsRead, howToReport)
	}
	return nil
}

// quotes reports whether a file may be prose or code that only quotes part of a report.
func quotes(name string, text []byte) bool {
	ext := strings.ToLower(path.Ext(name))
	text = bytes.TrimSpace(text)
	return ext != ".json" && ext != ".xml" && !bytes.HasPrefix(text, []byte("{")) && !bytes.HasPrefix(text, []byte("<"))
}
