package trace

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// strippedFolder starts the name of each entry that Strip writes.
const strippedFolder = "darn-stripped-1/"

// Strip runs outside any sandbox, so it passes over more than Each does.
const (
	maxStrippedLogs  = 32 << 20  // of one trace
	maxAllLogs       = 1 << 30   // of all of them
	maxStrippedNodes = 5_000_000 // on the pages of one trace
)

// IsStripped reports whether a file that starts so is from Strip. 64 bytes are enough.
func IsStripped(start []byte) bool {
	const firstName = 30 // where a zip has it
	return len(start) > firstName && bytes.HasPrefix(start[firstName:], []byte(strippedFolder))
}

// Strip returns a zip of the passing traces in a zip, with only what a baseline needs: each step's locator and page,
// the style sheets, and the method, address and status of each request. It has no cookie, header, body, query, picture,
// title or source, and nothing that a test typed. Each reads it. It is nil if there is no such trace, and ends before
// most bytes. An error means that the temporary folder cannot be used.
func Strip(data []byte, most int) ([]byte, error) {
	archive, err := bounded.Zip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil
	}
	var out bytes.Buffer
	outer, count, logs := zip.NewWriter(&out), 0, uint64(0)
	f := finder{lenient: true}
	f.read = func(archive *zip.Reader) (*Trace, error) { return readUpTo(archive, maxStrippedLogs) }
	f.visit = func(t *Trace) error {
		if logs += t.size; logs > maxAllLogs {
			return errors.New("enough")
		} else if t.Error != "" || t.File == "" {
			return nil
		}
		// A buffer takes all.
		stripped := t.strip()
		if _ = outer.Flush(); out.Len()+len(stripped) < most {
			count++
			entry, _ := outer.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("%s%d/trace.zip", strippedFolder, count)})
			_, _ = entry.Write(stripped)
		}
		return nil
	}
	// What came before a limit is kept.
	if err, onDisk := errors.AsType[*fs.PathError](f.zip("", archive, 1)); onDisk {
		return nil, fmt.Errorf("unpack the traces (check TMPDIR): %w", err)
	}
	if _ = outer.Close(); count == 0 {
		return nil, nil
	}
	return out.Bytes(), nil
}

type object = map[string]any

// stripper writes one trace again, in Playwright's format.
type stripper struct {
	pageWriter
	log *json.Encoder
}

func (t *Trace) strip() []byte {
	// A buffer takes all, and the values are plain.
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, _ = archive.Create("test.trace")
	log, _ := archive.Create("0-trace.trace")
	s := stripper{newPageWriter(t.secrets()), json.NewEncoder(log)}
	title := t.File + ":0 › " + t.Titles[0]
	if !t.Stripped {
		title = t.File + ":0 › " + titleDigest(t.Titles)
	}
	s.write(object{"type": "context-options", "title": title, "testIdAttributeName": t.TestID, "stripped": true})
	keyed, last := t.keyed, (*Page)(nil)
	for i, step := range t.Steps {
		for ; len(keyed) > 0 && keyed[0].Time < step.Time; keyed = keyed[1:] {
			s.mark(keyed[0].Typed, last)
		}
		var p *Page
		if s.visited < maxStrippedNodes {
			p = t.document(step, &s.visited)
		}
		s.writeStep(fmt.Sprint(i), step, p)
		last = p
	}
	for i, e := range t.Events {
		s.writeEvent(e, t.Events[i+1:])
	}
	sheets := t.styleSheets()
	addresses := slices.Sorted(maps.Keys(sheets))
	for i, address := range addresses {
		s.write(object{"type": "resource-snapshot", "snapshot": object{
			"request":  object{"url": s.redact(address)},
			"response": object{"content": object{"mimeType": "text/css", "_sha1": fmt.Sprint(i)}},
		}})
	}
	for i, address := range addresses {
		sheet, _ := archive.Create(fmt.Sprint("resources/", i))
		_, _ = sheet.Write([]byte(sheets[address]))
	}
	_ = archive.Close()
	return out.Bytes()
}

// secrets returns what is masked wherever it shows. A password that is a plain word is left to the marks for typed
// texts, or "password" would be taken out of every sign-in form and its locators.
func (t *Trace) secrets() *secret.Set {
	secrets := new(secret.Set)
	for _, password := range t.Passwords() {
		word := len(password) < 12 && !strings.ContainsFunc(password, func(r rune) bool { return !unicode.IsLetter(r) })
		if !word || !slices.ContainsFunc(t.Steps, func(s *Step) bool { return s.Typed == password }) {
			secrets.AddPassword("", password)
		}
	}
	for credential := range t.Credentials {
		secrets.AddUnlessPlain(credential)
	}
	return secrets
}

func (s *stripper) write(line object) { _ = s.log.Encode(line) }

func (s *stripper) writeStep(id string, step *Step, p *Page) {
	params := object{"selector": s.clean(step.selector), "strict": step.Strict, "isNot": step.Negated}
	if step.Action == "to.have.count" && len(step.Expected) == 1 {
		params["expectedNumber"] = json.Number(step.Expected[0])
	}
	var snapshot object
	if p != nil {
		snapshot = object{
			"callId": id, "phase": "before", "isMainFrame": true, "frameUrl": s.address(p.URL), "viewport": p.Viewport,
			"html": s.encode(p.Root),
		}
	}
	if step.Typed != "" {
		params["value"] = s.mark(step.Typed, p)
	}
	s.write(object{"type": "before", "callId": id, "method": step.Action, "startTime": step.Time, "params": params})
	if step.Failed {
		s.write(object{"type": "after", "callId": id, "error": object{}})
	}
	if snapshot != nil {
		s.write(object{"type": "frame-snapshot", "snapshot": snapshot})
	}
}

func (s *stripper) writeEvent(e Event, later []Event) {
	switch e.Kind {
	case page.Crash:
		name, message, _ := strings.Cut(s.clean(e.Text), ": ")
		params := object{"error": object{"error": object{"name": name, "message": message}}}
		s.write(object{"type": "event", "method": "pageError", "time": e.Time, "params": params})
	case page.Console:
		s.write(object{"type": "console", "messageType": "error", "time": e.Time, "text": s.clean(e.Text)})
	case page.Request, page.Navigation:
		response, kind := object{}, map[page.EventKind]string{page.Request: "fetch", page.Navigation: "document"}[e.Kind]
		if len(later) > 0 && later[0].Kind == page.Failure {
			response["status"] = later[0].Status
		}
		s.write(object{"type": "resource-snapshot", "snapshot": object{
			"_monotonicTime": e.Time, "_resourceType": kind, "response": response,
			"request": object{"method": e.Method, "url": s.address(e.URL)},
		}})
	}
}

// address returns one without its credentials, query and fragment.
func (s *stripper) address(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + s.clean(u.EscapedPath())
}
