package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn-ci/darn/repair/match"
)

// pair is one line of input: a new page, and elements of the old one.
type pair struct {
	Site       string          `json:"site"`
	Candidates []match.Element `json:"candidates"`
	Context    []match.Element `json:"context"`
	Targets    []target        `json:"targets"`
}

type target struct {
	ID     string        `json:"id"`
	Old    match.Element `json:"old"`
	Accept []int         `json:"accept"` // in labelled data only
}

type reply struct {
	ID      string `json:"id"`
	Ranking []int  `json:"ranking"`
	Sure    bool   `json:"sure"`

	probability float64 // of the first
}

// question asks for the counterpart of target, which is one of old.
type question struct {
	old, current []match.Element
	target       match.Element
	blind        bool
}

// ask returns the question about one target. The other targets are context too.
func (p pair) ask(t target) question {
	q := question{current: p.Candidates, target: t.Old, old: []match.Element{t.Old}}
	seen := map[string]bool{t.Old.XPath: true}
	add := func(e match.Element) {
		if !seen[e.XPath] {
			seen[e.XPath], q.old = true, append(q.old, e)
		}
	}
	for _, e := range p.Context {
		add(e)
	}
	for _, other := range p.Targets {
		add(other.Old)
	}
	return q
}

type method func(question) reply

var methods = map[string]method{"darn": darn(nil), "similo": similo, "xpath": xpathDistance}

// darn answers with the product's matcher. A nil model leaves it the shipped weights.
func darn(model *match.Model) method {
	return func(q question) reply {
		m := match.New(q.old, q.current)
		if model != nil {
			m.Use(*model)
		}
		found := m.Find(q.target, match.Options{Blind: q.blind})
		r := reply{Ranking: []int{}, Sure: found.Sure}
		for i, c := range found.Candidates {
			r.Ranking = append(r.Ranking, c.Index)
			if i == 0 {
				r.probability = c.Probability
				// The protocol ranks nodes, and a candidate is a control of several.
				r.Ranking = append(r.Ranking, c.Group[:min(len(c.Group), 2)]...)
			}
		}
		r.Ranking = r.Ranking[:min(len(r.Ranking), 10)]
		return r
	}
}

func serve(in io.Reader, out io.Writer, answer method) error {
	encoder := json.NewEncoder(out)
	return readPairs(in, func(p pair) error {
		for _, t := range p.Targets {
			r := answer(p.ask(t))
			r.ID = t.ID
			if err := encoder.Encode(r); err != nil {
				return err
			}
		}
		return nil
	})
}

const maxLineMiB = 64

// readPairs reads JSON lines in UTF-8 or, after a byte order mark, UTF-16.
func readPairs(in io.Reader, use func(pair) error) error {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineMiB<<20)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var p pair
		if err := json.Unmarshal(lines.Bytes(), &p); err != nil {
			return fmt.Errorf("line %d is not a page pair (give one JSON object a line): %w", number, err)
		}
		if err := use(p); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("read line %d (the limit is %d MiB): %w", number, maxLineMiB, err)
	}
	return nil
}
