package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

func parseHTML(text []byte, l *limits) (run, error) {
	r, err := readHTML(text, l)
	if err != nil && !errors.Is(err, errLimit) {
		err = fmt.Errorf("the Playwright HTML report is damaged or cut off (%s); download it again, or %s", oneLine(err.Error()), howToReport)
	}
	return r, err
}

func readHTML(text []byte, l *limits) (r run, err error) {
	archive, err := embedded(text)
	if err != nil {
		return r, err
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

// embedded returns the entries of the zip in a page, by name.
func embedded(text []byte) (map[string]*zip.File, error) {
	start := bytes.LastIndex(text, []byte(embeddedZip))
	if start < 0 {
		return nil, errors.New("it holds no data")
	}
	text = text[start+len(embeddedZip):]
	if end := bytes.IndexAny(text, `"<`); end >= 0 {
		text = text[:end]
	}
	data, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	archive, err := bounded.Zip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	entries := map[string]*zip.File{}
	for _, entry := range archive.File {
		entries[entry.Name] = entry
	}
	return entries, nil
}

// unpackJSON decodes a file of a zip. archive/zip fails one that outgrows its declared size.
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
	if err := cmp.Or(l.checkSize(size), l.files.spend(1), l.unpacked.spend(size)); err != nil {
		return err
	}
	data, err := io.ReadAll(file)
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
