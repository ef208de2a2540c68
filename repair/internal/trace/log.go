package trace

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/terminal"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
)

// line is what darn reads of a line of any of a trace's logs.
type line struct {
	Type, CallID, StepID, Method, Title, Message string
	MessageType, Text, TestIDAttributeName       string
	StartTime, Time                              float64
	Stack                                        json.RawMessage
	Stripped                                     bool
	Options, Params, Snapshot                    json.RawMessage
	Error                                        *struct{ Message string }
}

var (
	heading = regexp.MustCompile(`^(.*?):\d+ › (.*)`)
	// renamed maps the protocol's names to those of the methods that tests call.
	renamed = map[string]string{"waitForSelector": "waitFor", "queryCount": "count"}
	acts    = strings.Fields(
		"click dblclick tap hover check uncheck fill type press selectOption setInputFiles focus blur dispatchEvent")
)

type reader struct {
	*Trace
	entries map[string]*zip.File
	steps   map[string]*Step
	sites   map[string]locator.Site
}

func read(archive *zip.Reader) (*Trace, error) { return readUpTo(archive, maxBytes) }

func readUpTo(archive *zip.Reader, most uint64) (*Trace, error) {
	r := reader{
		Trace:   &Trace{frames: map[string][]*snapshot{}, sheets: map[string]*zip.File{}, Credentials: map[string]bool{}},
		entries: map[string]*zip.File{}, steps: map[string]*Step{}, sites: map[string]locator.Site{},
	}
	var logs []*zip.File
	for _, entry := range archive.File {
		r.entries[entry.Name] = entry
		switch {
		case entry.Name == "test.trace":
			logs = slices.Insert(logs, 0, entry)
		case !strings.Contains(entry.Name, "/") && (path.Ext(entry.Name) == ".trace" || path.Ext(entry.Name) == ".network"):
			logs = append(logs, entry)
		default:
			continue
		}
		if r.size += min(entry.UncompressedSize64, most+1); r.size > most {
			return nil, fmt.Errorf("its logs are larger than %d MiB; split the test", most>>20)
		}
	}
	for _, entry := range logs {
		if err := r.takeLog(entry); err != nil {
			return nil, fmt.Errorf("it is damaged (%w); download it again", err)
		}
	}
	slices.SortStableFunc(r.Steps, func(a, b *Step) int { return cmp.Compare(a.Time, b.Time) })
	slices.SortStableFunc(r.Events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	return r.Trace, nil
}

func (r reader) takeLog(entry *zip.File) error {
	log, err := entry.Open()
	if err != nil {
		return err
	}
	defer log.Close()
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxBytes+1)
	for lines.Scan() {
		// A line that was cut off, or that a newer Playwright writes otherwise, costs only what it says.
		var l line
		_ = json.Unmarshal(lines.Bytes(), &l)
		if isTestLog(entry) {
			r.takeFromTest(l)
		} else {
			r.take(l)
		}
	}
	return lines.Err()
}

func (r reader) takeFromTest(l line) {
	var stack []locator.Site
	if l.Type == "error" {
		r.Error = cmp.Or(r.Error, terminal.Plain(l.Message), "the test failed")
	} else if json.Unmarshal(l.Stack, &stack) == nil && len(stack) > 0 {
		r.sites[l.CallID] = stack[0]
	}
}

func (r reader) take(l line) {
	switch l.Type {
	case "context-options":
		r.TestID, r.Stripped = cmp.Or(r.TestID, l.TestIDAttributeName), l.Stripped
		r.takeLogin(l.Options)
		if m := heading.FindStringSubmatch(l.Title); m != nil {
			r.File, r.Titles = strings.ReplaceAll(m[1], `\`, "/"), strings.Split(m[2], " › ")
		}
	case "before":
		r.begin(l)
	case "after":
		if step := r.steps[l.CallID]; step != nil {
			step.Failed = l.Error != nil
		}
	case "frame-snapshot":
		r.takeSnapshot(l.Snapshot)
	case "resource-snapshot":
		r.takeRequest(l.Snapshot)
	case "event":
		var p struct {
			Error struct {
				Error struct{ Name, Message string }
			}
		}
		if json.Unmarshal(l.Params, &p) == nil && l.Method == "pageError" {
			r.Events = append(r.Events, Event{
				page.Event{Kind: page.Crash, Text: fmt.Sprintf("%s: %.280s", p.Error.Error.Name, p.Error.Error.Message)}, l.Time,
			})
		}
	case "console":
		if l.MessageType == "error" && !strings.HasPrefix(l.Text, "Failed to load resource") {
			r.Events = append(r.Events, Event{page.Event{Kind: page.Console, Text: fmt.Sprintf("%.300s", l.Text)}, l.Time})
		}
	}
}

func (r reader) begin(l line) {
	var p struct {
		Selector, Expression, Value, Text string
		Strict, IsNot                     bool
		Options                           []struct{ ValueOrLabel, Value, Label string }
		ExpectedNumber                    *float64
		ExpectedText                      []struct{ String, RegexSource string }
	}
	_ = json.Unmarshal(l.Params, &p)
	if p.Selector == "" && strings.HasPrefix(l.Method, "keyboard") && p.Text != "" {
		r.keyed = append(r.keyed, Step{Time: l.StartTime, Typed: p.Text})
	}
	if p.Selector == "" || len(p.Selector) > 4000 {
		return
	}
	step := &Step{
		Time: l.StartTime, Action: cmp.Or(p.Expression, renamed[l.Method], l.Method),
		Chain: locator.FromSelector(p.Selector), Site: r.sites[cmp.Or(l.StepID, l.CallID)],
		Strict: p.Strict, Negated: p.IsNot, Acts: slices.Contains(acts, l.Method), Typed: p.Value + p.Text,
		call: l.CallID, selector: p.Selector, snapshots: map[string]map[string]*snapshot{},
	}
	if len(p.Options) > 0 {
		step.Chosen = cmp.Or(p.Options[0].ValueOrLabel, p.Options[0].Label, p.Options[0].Value)
	}
	for _, text := range p.ExpectedText {
		step.Expected = append(step.Expected, cmp.Or(text.String, "/"+text.RegexSource+"/"))
	}
	if p.ExpectedNumber != nil {
		step.Expected = append(step.Expected, fmt.Sprint(*p.ExpectedNumber))
	}
	r.Steps = append(r.Steps, step)
	r.steps[l.CallID] = step
}

func (r reader) takeRequest(data []byte) {
	var entry struct {
		Time    float64 `json:"_monotonicTime"`
		Type    string  `json:"_resourceType"`
		Request struct {
			Method, URL      string
			PostData         content
			Cookies, Headers []pair
		}
		Response struct {
			Status           int
			Content          content
			Cookies, Headers []pair
		}
	}
	if json.Unmarshal(data, &entry) != nil {
		return
	}
	r.takeCredentials(entry.Request.Cookies, entry.Request.Headers)
	r.takeCredentials(entry.Response.Cookies, entry.Response.Headers)
	content, status := entry.Response.Content, entry.Response.Status
	if strings.HasPrefix(content.MimeType, "text/css") {
		r.sheets[entry.Request.URL] = r.resource(content)
		return
	}
	address, _, _ := strings.Cut(entry.Request.URL, "?")
	r.takeBody(Body{URL: address, Status: status, Sent: true}, entry.Request.PostData)
	r.takeBody(Body{URL: address, Status: status}, content)
	e := page.Event{Kind: page.Request, Method: entry.Request.Method, URL: address}
	// Older traces do not say what a request was for.
	switch isHTML := strings.HasPrefix(content.MimeType, "text/html"); {
	case entry.Type == "document", entry.Type == "" && isHTML && e.Method == http.MethodGet:
		e.Kind = page.Navigation
	case entry.Type != "xhr" && entry.Type != "fetch" && e.Method == http.MethodGet &&
		!strings.Contains(content.MimeType, "json"):
		return
	}
	r.Events = append(r.Events, Event{e, entry.Time})
	e.Status = status
	if status >= http.StatusBadRequest {
		e.Kind = page.Failure
		r.Events = append(r.Events, Event{e, entry.Time})
	}
}
