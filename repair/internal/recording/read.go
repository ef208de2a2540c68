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

// Limits past which a file is refused.
const (
	maxBytes    = 256 << 20
	maxLine     = 8 << 20
	maxElements = 50_000_000 // on all its screens together
)

// Starts reports whether data starts as a recording does, in any version.
func Starts(data []byte) bool {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), 4096)])
	return bytes.HasPrefix(bytes.TrimLeft(text, "{ \t\r\n"), []byte(`"darn_baseline"`))
}

// Read reads what Write has written, in this or any earlier version.
func Read(r io.Reader) ([]Test, error) {
	text := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), N: maxBytes + 1}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLine)
	p := parser{last: map[string][]*element{}}
	for number := 1; lines.Scan(); number++ {
		var l line
		var err error
		switch {
		case text.N == 0:
			return nil, fmt.Errorf("it is larger than %d MiB; record a part of the suite", maxBytes>>20)
		case len(bytes.TrimSpace(lines.Bytes())) == 0:
		case json.Unmarshal(lines.Bytes(), &l) != nil:
			err = errors.New("it is not a line of JSON, as after a merge conflict or when other output gets into the file")
		case l.Version > version:
			return nil, fmt.Errorf("it has format %d, and this darn reads up to %d; upgrade darn", l.Version, version)
		default:
			err = p.take(l)
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged at line %d: %w; run darn record again", number, err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("it has a line of over %d MiB; run darn record again", maxLine>>20)
	} else if err != nil {
		return nil, err
	}
	err := p.endScreen()
	if !p.begun {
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
		p.begun = l.Version > 0
		if !p.begun {
			return errors.New("it is no baseline of darn's")
		}
	case l.Test != nil:
		p.tests = append(p.tests, *l.Test)
	case test == nil, l.Screen != nil && (p.step == nil || p.heading != nil),
		(l.Keep != nil || l.Element != nil) && p.heading == nil:
		return errors.New("the line is out of place")
	case l.Event != nil:
		test.Events = append(test.Events, *l.Event)
	case l.Value != nil:
		test.Values = append(test.Values, *l.Value)
	case l.Step != nil:
		l.Step.Events = len(test.Events)
		test.Steps = append(test.Steps, *l.Step)
		p.step = &test.Steps[len(test.Steps)-1]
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
	p.step, p.heading, p.elements = nil, nil, nil
	if step == nil {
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
