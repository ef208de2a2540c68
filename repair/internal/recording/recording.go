// Package recording reads and writes the file of `darn record`. docs/baselines.md describes its format.
package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn-ci/darn/repair/internal/page"
)

// File is the name that a recording has in a suite's folder.
const File = "darn-baseline.jsonl"

// version is that of the format. Fields may be added without changing it.
const version = 1

// Limits past which a file is refused.
const (
	maxBytes    = 256 << 20
	maxLine     = 8 << 20
	maxElements = 50_000_000 // on all its screens together
)

// Test is how one test went while it passed.
type Test struct {
	File    string   `json:"file"`
	Groups  []string `json:"groups,omitempty"`
	Title   string   `json:"title"`
	Project string   `json:"project,omitempty"`

	Steps  []Step       `json:"-"`
	Events []page.Event `json:"-"`
	Values []Value      `json:"-"`
}

// Value is something that a test typed or that a body held, after masking.
type Value struct {
	Label  string `json:"label,omitempty"`
	Name   string `json:"name,omitempty"`
	Type   string `json:"type,omitempty"`
	Within string `json:"within,omitempty"`
	Text   string `json:"text"`
}

// Name identifies the test from one commit to the next.
func (t Test) Name() string { return fmt.Sprintf("%q %q %q %q", t.File, t.Groups, t.Title, t.Project) }

// Step is one use of a locator.
type Step struct {
	Action  string `json:"action"`
	Locator string `json:"locator"`
	// Scope is set in a setup that several tests share.
	Scope string `json:"scope,omitempty"`
	List  bool   `json:"list,omitempty"`
	Acts  bool   `json:"acts,omitempty"`
	// Hits holds the places on the screen of what the locator, and each beginning of it, found.
	Hits     map[string][]int `json:"hits,omitempty"`
	WaitedMS int              `json:"waited,omitempty"`

	// Events counts the test's events before an action.
	Events int `json:"-"`
	// Screen is nil for a check of absence.
	Screen func() (*page.Screen, error) `json:"-"`
}

// line is one line of the file, with one field set. A step's screen follows it.
type line struct {
	Version int         `json:"darn_baseline,omitempty"`
	Test    *Test       `json:"test,omitempty"`
	Event   *page.Event `json:"event,omitempty"`
	Value   *Value      `json:"value,omitempty"`
	Step    *Step       `json:"step,omitempty"`
	Screen  *heading    `json:"screen,omitempty"`
	Keep    *[2]int     `json:"keep,omitempty"`
	Element *element    `json:"element,omitempty"`
}

// Write writes tests in the order given.
func Write(w io.Writer, tests []Test) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	lines := []line{{Version: version}}
	last := map[string][]*element{}
	for _, t := range tests {
		lines = append(lines, line{Test: &t})
		told := 0
		tell := func(until int) {
			for ; told < min(until, len(t.Events)); told++ {
				lines = append(lines, line{Event: &t.Events[told]})
			}
		}
		for _, step := range t.Steps {
			tell(step.Events)
			if lines = append(lines, line{Step: &step}); step.Screen == nil {
				continue
			}
			screen, err := step.Screen()
			if err != nil {
				return err
			}
			elements := flatten(screen)
			lines = append(append(lines, line{Screen: &heading{screen.URL, screen.Title, screen.Lang}}), difference(last[screen.URL], elements)...)
			last[screen.URL] = elements
		}
		tell(len(t.Events))
		for _, v := range t.Values {
			lines = append(lines, line{Value: &v})
		}
	}
	for _, l := range lines {
		if err := encoder.Encode(l); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Read reads what Write has written, in this or any earlier version.
func Read(r io.Reader) ([]Test, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxBytes:
		return nil, fmt.Errorf("it is larger than %d MiB; record a part of the suite", maxBytes>>20)
	}
	p := parser{last: map[string][]*element{}}
	number := 0
	for text := range bytes.Lines(data) {
		var l line
		switch number++; {
		case len(bytes.TrimSpace(text)) == 0:
			continue
		case len(text) > maxLine || json.Unmarshal(text, &l) != nil:
			err = errors.New("it is not a line of JSON, as after a merge conflict")
		case l.Version > version:
			return nil, fmt.Errorf("it has format %d, and this darn reads up to %d; upgrade darn", l.Version, version)
		default:
			err = p.take(l)
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged at line %d: %w; run darn record again", number, err)
		}
	}
	if err = p.endScreen(); !p.begun {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut off: %w; run darn record again", err)
	}
	return p.tests, nil
}

type parser struct {
	begun bool
	tests []Test
	last  map[string][]*element // the latest screen at each address
	total int

	step     *Step
	heading  *heading
	elements []*element
}

func (p *parser) take(l line) error {
	if l.Keep == nil && l.Element == nil && l.Screen == nil {
		if err := p.endScreen(); err != nil {
			return err
		}
	}
	var test *Test
	if n := len(p.tests); n > 0 {
		test = &p.tests[n-1]
	}
	switch {
	case !p.begun:
		if p.begun = l.Version > 0; !p.begun {
			return errors.New("it is no baseline of darn's")
		}
	case l.Test != nil:
		p.tests = append(p.tests, *l.Test)
	case test == nil, l.Screen != nil && (p.step == nil || p.heading != nil), (l.Keep != nil || l.Element != nil) && p.heading == nil:
		return errors.New("the line is out of place")
	case l.Event != nil:
		test.Events = append(test.Events, *l.Event)
	case l.Value != nil:
		test.Values = append(test.Values, *l.Value)
	case l.Step != nil:
		l.Step.Events, test.Steps = len(test.Events), append(test.Steps, Step{})
		p.step = &test.Steps[len(test.Steps)-1]
		*p.step = *l.Step
	case l.Screen != nil:
		p.heading = l.Screen
	case l.Element != nil:
		p.elements = append(p.elements, l.Element)
	case l.Keep != nil:
		earlier, from, to := p.last[p.heading.URL], l.Keep[0], l.Keep[1]
		if from < 0 || from > to || to > len(earlier) {
			return errors.New("it keeps elements that the earlier screen does not have")
		}
		p.elements = append(p.elements, earlier[from:to]...)
	}
	if p.total+len(p.elements) > maxElements {
		return fmt.Errorf("its screens have more than %d elements together", maxElements)
	}
	return nil
}

// endScreen completes the step that is being read.
func (p *parser) endScreen() error {
	step, h, elements := p.step, p.heading, p.elements
	if p.step, p.heading, p.elements = nil, nil, nil; step == nil {
		return nil
	}
	for _, hits := range step.Hits {
		for _, i := range hits {
			if i < 0 || i >= len(elements) {
				return fmt.Errorf("%s hits an element that its screen does not have", step.Locator)
			}
		}
	}
	if h != nil && len(elements) > 0 {
		p.last[h.URL], p.total = elements, p.total+len(elements)
		step.Screen = func() (*page.Screen, error) { return unflatten(*h, elements), nil }
	}
	return nil
}
