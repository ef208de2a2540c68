package report

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/darn-ci/darn/internal/bounded"
)

// embeddedZip opens the data in the index.html of Playwright's HTML report. The zip holds report.json,
// and a file with the details for each file of tests.
const embeddedZip = "data:application/zip;base64,"

type htmlFile struct {
	FileID, FileName string
	Tests            []struct {
		Title, ProjectName, Outcome string
		Path                        []string
		Location                    struct {
			File string
			Line int
		}
		Results []struct {
			Status string
			Errors []htmlError
		}
	}
}

// htmlError is a string, or in newer reports an object.
type htmlError struct{ jsonError }

func (e *htmlError) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &e.Message)
	}
	return json.Unmarshal(data, &e.jsonError)
}

func parseHTML(page *bufio.Reader, l *limits) (run, error) {
	r, err := readHTML(page, l)
	if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && !onDisk && !errors.Is(err, errLimit) {
		err = fmt.Errorf("the Playwright HTML report is damaged or cut off (%s); download it again, or have Playwright "+
			"write a report with `--reporter=json` and PLAYWRIGHT_JSON_OUTPUT_NAME=results.json", oneLine(err.Error()))
	}
	return r, err
}

func readHTML(page *bufio.Reader, l *limits) (r run, err error) {
	data, err := embedded(page)
	if err != nil {
		return r, err
	}
	defer data.Close()
	opened, err := bounded.Zip(data, data.Size)
	if err != nil {
		return r, err
	}
	archive := map[string]*zip.File{}
	for _, entry := range opened.File {
		archive[entry.Name] = entry
	}
	var index struct {
		Files  []struct{ FileID string }
		Errors []htmlError
	}
	if err := l.unpackJSON(archive, "report.json", &index); err != nil {
		return r, err
	}
	for _, e := range index.Errors {
		r.errors = append(r.errors, cmp.Or(e.text(), noMessage))
	}
	for _, listed := range index.Files {
		var file htmlFile
		if err := l.unpackJSON(archive, listed.FileID+".json", &file); err != nil {
			return r, err
		}
		if err := file.collect(&r, l); err != nil {
			return r, err
		}
	}
	return r, nil
}

// embedded copies the zip in a page to the disk. The page's script may mention such data, but has no zip after it.
func embedded(page *bufio.Reader) (*bounded.Spooled, error) {
	for marker := []byte(embeddedZip + "UEs"); ; {
		next, err := page.Peek(page.Size())
		if at := bytes.Index(next, marker); at >= 0 {
			_, _ = page.Discard(at + len(embeddedZip)) // it is in the buffer
			return bounded.Spool(base64.NewDecoder(base64.StdEncoding, &untilMarkup{page: page}))
		}
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it holds no data")
		} else if err != nil {
			return nil, err
		}
		_, _ = page.Discard(len(next) - len(marker))
	}
}

// untilMarkup reads to the end of a string or an element.
type untilMarkup struct {
	page  io.Reader
	ended bool
}

func (u *untilMarkup) Read(p []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	n, err := u.page.Read(p)
	if end := bytes.IndexAny(p[:n], "\"< \t"); end >= 0 {
		u.ended = true
		return end, io.EOF
	}
	return n, err
}

// unpackJSON decodes a file of a zip.
func (l *limits) unpackJSON(archive map[string]*zip.File, name string, into any) error {
	entry := archive[name]
	if entry == nil {
		return fmt.Errorf("it has no %s", name)
	}
	file, err := entry.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	size := int64(entry.UncompressedSize64)
	if err := cmp.Or(l.checkSize(size), l.files.spend(1), l.unpack(size)); err != nil {
		return err
	}
	data, err := newCondenser(file, l).json()
	if err != nil {
		return err
	}
	return unmarshal(data, into)
}

func (f *htmlFile) collect(r *run, l *limits) (err error) {
	listed := slashes(f.FileName)
	for _, t := range f.Tests {
		res := result{Test: Test{Title: t.Title, File: listed, Project: t.ProjectName}, listed: listed, source: fromHTML}
		if groups := slices.DeleteFunc(t.Path, func(group string) bool { return group == "" }); len(groups) > 0 {
			res.Groups = groups
		}
		if slashes(t.Location.File) == listed {
			res.Line = max(0, t.Location.Line)
		}
		test := jsonTest{Status: t.Outcome}
		for _, given := range t.Results {
			attempt := jsonAttempt{Status: given.Status}
			for _, e := range given.Errors {
				attempt.Errors = append(attempt.Errors, e.jsonError)
			}
			// The report does not say what was expected.
			test.Results = append(test.Results, attempt)
			if t.Outcome == "unexpected" && given.Status == "passed" {
				test.ExpectedStatus = "failed"
			}
		}
		if res.Status, res.messages, err = test.outcome(); err != nil {
			return fmt.Errorf("test %q: %w", oneLine(t.Title), err)
		}
		if err := l.admit(res); err != nil {
			return err
		}
		r.results = append(r.results, res)
	}
	return nil
}
