package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// kind is what the start of a file suggests.
type kind int

const (
	otherFile kind = iota
	// xmlReport and jsonReports may turn out to be something else.
	xmlReport
	jsonReports
	blobReport
	htmlReport
)

var blobStart = regexp.MustCompile(`^\{\s*"method"\s*:\s*"onBlobReportMetadata"`)

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func sniff(name string, start []byte) kind {
	text := bytes.TrimSpace(start)
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	switch {
	case blobStart.Match(text):
		return blobReport
	case junitStart(text) >= 0, robotRoot.Match(text), testNGRoot.Match(text):
		return xmlReport
	case bytes.HasPrefix(text, []byte("<")) && (has("playwrightReportBase64") || has("<title>Playwright Test Report")):
		return htmlReport
	case mentionsPlaywrightKeys(text), mayBeMochawesome(text), mayBeAllure(name, text):
		return jsonReports
	}
	return otherFile
}

// parse streams a file, which begins with start, and notes what it reports: nothing if it is not a report.
func (f *finder) parse(name string, stream io.Reader, start []byte, kind kind) error {
	c := newCondenser(stream, &f.limits)
	runs, err := parseStream(c, start, kind)
	if err == nil && len(runs) == 0 && mayBeAllure(name, start) {
		err = f.allure.add(name, decode(c.kept), &f.limits)
	}
	if damage, ok := errors.AsType[*damageError](err); ok {
		damage.line = c.lineInFile(damage.line)
	}
	if err == nil {
		f.runs = append(f.runs, runs...)
	}
	return err
}

func parseStream(c *condenser, start []byte, kind kind) (runs []run, err error) {
	var text []byte
	switch kind {
	case htmlReport:
		return one(parseHTML(c.in, c.limits))
	case xmlReport:
		text, err = c.xml(max(0, junitStart(start)))
	default:
		text, err = c.json()
	}
	if err != nil {
		return nil, err
	}
	if kind == blobReport {
		return one(parseBlob(text, c.limits))
	}
	return parseText(text, c.lineInFile, c.limits)
}

func one(r run, err error) ([]run, error) { return []run{r}, err }

// parseText returns the runs that text reports: none if it is not a report. lineInFile maps the lines of text.
func parseText(text []byte, lineInFile func(int) int, l *limits) ([]run, error) {
	switch start := text[:min(len(text), headSize)]; {
	case robotRoot.Match(start):
		return one(parseRobot(text, lineInFile, l))
	case testNGRoot.Match(start):
		return one(parseTestNG(text, l))
	case mayBeMochawesome(start):
		if runs, err := parseMochawesome(text, l); err != nil || len(runs) > 0 {
			return runs, err
		}
	}
	// Either format can quote the other in captured output, so the first to start wins.
	xmlAt := junitStart(text)
	if xmlAt < 0 {
		return parsePlaywright(text, len(text), l)
	}
	if runs, err := parsePlaywright(text, xmlAt, l); err != nil || len(runs) > 0 {
		return runs, err
	}
	return one(parseJUnit(text, xmlAt, l))
}

// parseReportOrLog is parseText, but falls back on what the frameworks print. A report that was printed tells more.
func parseReportOrLog(text []byte, l *limits) ([]run, error) {
	var lines []string
	var err error
	if isJobLog(text) {
		if lines, err = logLines(text); err != nil {
			return nil, err
		}
		text = []byte(strings.Join(lines, "\n"))
	}
	runs, err := parseText(text, func(line int) int { return line }, l)
	// A job's log may quote part of a report, or have secrets masked in one.
	if _, damaged := errors.AsType[*damageError](err); (err != nil || len(runs) > 0) && (!damaged || lines == nil) {
		return runs, err
	}
	if lines == nil {
		if lines, err = logLines(text); err != nil {
			return nil, err
		}
	}
	runs, logErr := parseLog(lines, l)
	if len(runs) == 0 {
		return nil, cmp.Or(logErr, err)
	}
	return runs, nil
}

// damageError says that text which starts as a report does not go on as one.
type damageError struct {
	format string
	line   int
	cause  error
}

func (e *damageError) Error() string {
	return fmt.Sprintf("the %s is damaged or cut off at line %d (%s); run the tests again, "+
		"with the report written to a file of its own",
		e.format, e.line, oneLine(e.cause.Error()))
}

func damaged(format string, text []byte, offset int, cause error) error {
	return &damageError{format, 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")), cause}
}

// damagedJSON words an error of unmarshal.
func damagedJSON(format string, text []byte, err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a %s", strings.ToLower(mismatch.Field), mismatch.Value)
		return damaged(format, text, int(mismatch.Offset), err)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return damaged(format, text, int(syntax.Offset), err)
	}
	return damaged(format, text, len(text), err)
}
