package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
)

type mochawesomeSuite struct {
	Title, File, FullFile          string
	Tests, BeforeHooks, AfterHooks []mochawesomeTest
	Suites                         []mochawesomeSuite
}

type mochawesomeTest struct {
	Title, State string
	Pass, Fail   bool
	Err          struct{ Message, Estack string }
}

// mochawesomeRoot is a suite, or false for a run with no tests.
type mochawesomeRoot struct{ mochawesomeSuite }

func (r *mochawesomeRoot) UnmarshalJSON(data []byte) error {
	if string(data) == "false" {
		return nil
	}
	return json.Unmarshal(data, &r.mochawesomeSuite)
}

func opensObject(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

func mayBeMochawesome(text []byte) bool {
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	return opensObject(text) && (has(`"testsRegistered"`) || has(`"results"`) && has(`"fullTitle"`) ||
		has(`"results"`) && has(`"stats"`) && has(`"passes"`))
}

// parseMochawesome reads the JSON of mochawesome or mochawesome-merge. It returns no run for other JSON.
func parseMochawesome(text []byte, l *limits) ([]run, error) {
	var doc struct {
		Stats   *struct{ Suites, Passes *int }
		Results []mochawesomeRoot
	}
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	switch err := unmarshal(text, &doc); {
	case errors.Is(err, errLimit):
		return nil, err
	case err != nil && (has(`"testsRegistered"`) || has(`"fullTitle"`)):
		return nil, damagedJSON("mochawesome report", text, err)
	case err != nil, doc.Stats == nil, doc.Stats.Suites == nil, doc.Stats.Passes == nil, doc.Results == nil:
		return nil, nil
	}
	var r run
	for _, root := range doc.Results {
		if err := root.collect(&r, result{source: fromNative}, 1, l); err != nil {
			return nil, err
		}
	}
	return []run{r}, nil
}

func (s *mochawesomeSuite) collect(r *run, within result, depth int, l *limits) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if s.Title != "" {
		within.Groups = append(slices.Clip(within.Groups), s.Title)
	}
	// Cypress gives the file only at the root. Mocha's is what is left of the full path without the working folder.
	if file, full := slashes(s.File), slashes(s.FullFile); file != "" {
		if file != full && strings.HasSuffix(full, file) {
			file = strings.TrimPrefix(file, "/")
		}
		within.File = path.Clean(file)
		within.listed = within.File
	}
	first := len(r.results)
	for _, test := range s.Tests {
		res := test.result(within)
		if err := l.admit(res); err != nil {
			return err
		}
		if res.Status != Failed || !r.addHook(res, len(r.results)-1) {
			r.results = append(r.results, res)
		}
	}
	for _, child := range s.Suites {
		if err := child.collect(r, within, depth+1, l); err != nil {
			return err
		}
	}
	// A failed hook ends its suite, so there are few.
	hooks := slices.Concat(s.BeforeHooks, s.AfterHooks)
	hooks = slices.DeleteFunc(hooks, func(hook mochawesomeTest) bool { return !hook.failed() })
	for _, hook := range hooks[:min(len(hooks), maxDepth)] {
		res := hook.result(within)
		if err := l.admit(res); err != nil {
			return err
		}
		if !r.addHook(res, first) {
			r.errors = append(r.errors, res.Title+": "+res.messages[0])
		}
	}
	return nil
}

func (t *mochawesomeTest) failed() bool { return t.Fail || t.State == "failed" }

func (t *mochawesomeTest) result(res result) result {
	res.Title, res.Status = t.Title, Skipped
	if t.failed() {
		thrown := jsonError{Message: t.Err.Message, Stack: t.Err.Estack}
		res.Status, res.messages = Failed, []string{cmp.Or(thrown.text(), noMessage)}
	} else if t.Pass || t.State == "passed" {
		res.Status = Passed
	}
	return res
}
