package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/script"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/internal/source"
)

// Script returns the code of a suite for any framework but Playwright Test.
func Script(p *script.Project) Code { return scriptCode{p, p.Framework.Dialect} }

type scriptCode struct {
	project *script.Project
	dialect locator.Dialect
}

func (c scriptCode) FS() fs.FS { return c.project.FS }

// bound is a find, and its texts as they were in one run.
type bound struct {
	event    *script.Event
	by, text script.Text
	// link and slots are set if the find is a link of a chain.
	link  locator.Link
	slots []script.Slot
}

func (c scriptCode) bind(link locator.Link) (bound, error) {
	trace, err := c.project.Trace()
	w, written := link.Written()
	switch {
	case err != nil:
		return bound{}, err
	case len(link.Stack) > 0 && c.dialect.Chained():
		return c.bindCall(trace, link)
	case len(link.Stack) == 0 || !written:
		return bound{}, errors.New("the locator is built outside the project")
	}
	at := trace.Find(link.Stack, w)
	if at < 0 || !trace.Events[at].Text.Spelled() {
		return bound{}, unspelled(trace, link)
	}
	b := bound{event: trace.Events[at]}
	b.by, _ = b.event.By.Bind(w.By)
	b.text, _ = b.event.Text.Bind(w.Value)
	return b, nil
}

func unspelled(trace *script.Trace, link locator.Link) error {
	err := fmt.Errorf("darn cannot follow the locator at %s to a place where the tests spell it out", link.Stack[0])
	if trace.Flaw != nil {
		return fmt.Errorf("%w (%w)", err, trace.Flaw)
	}
	return err
}

func siteOf(l *script.Literal) locator.Site {
	return locator.Site{File: l.File.Path, Line: l.File.Line(l.Start)}
}

func (c scriptCode) Define(link locator.Link) (source.Definition, error) {
	b, err := c.bind(link)
	if err != nil {
		return source.Definition{}, err
	}
	trace, _ := c.project.Trace() // bind has it
	var d source.Definition
	if b.event.Call != nil && !b.text.Spelled() {
		d.Site = link.Stack[0]
	}
	for _, p := range b.text {
		if p.Hole && p.Value != "" {
			d.Params = append(d.Params, p.Value)
		}
		if p.Literal != nil && (!p.Hole || d.Site.File == "") {
			d.Site = siteOf(p.Literal)
		}
		for _, datum := range trace.Data {
			if datum.Piece.Literal == p.Literal && !slices.Contains(d.Names, datum.Name) {
				d.Names = append(d.Names, datum.Name)
			}
		}
	}
	return d, nil
}

func (scriptCode) Unawaited(string) []source.Lines { return nil }

func (c scriptCode) Optional(stack []locator.Site) bool {
	trace, err := c.project.Trace()
	if err != nil {
		return false
	}
	find := trace.FindAt(stack)
	return find != nil && find.Optional
}

func (c scriptCode) TestSource(file string, line int) string {
	if trace, err := c.project.Trace(); err == nil {
		for _, t := range trace.Tests {
			if t.Covers(file, line) {
				return t.Code()
			}
		}
	}
	return ""
}

func (c scriptCode) TypedIn(file string, line int) (texts []string) {
	if trace, err := c.project.Trace(); err == nil {
		for _, e := range trace.Events {
			if e.Kind == script.Types && e.Text.Known() && e.Test != nil && e.Test.Covers(file, line) {
				texts = append(texts, e.Text.String())
			}
		}
	}
	return texts
}

func (c scriptCode) Data() (data []source.Datum) {
	trace, err := c.project.Trace()
	if err != nil {
		return nil
	}
	locators := map[*script.Literal]bool{}
	named := slices.Clone(trace.Data)
	for _, e := range trace.Events {
		for _, p := range e.Text {
			locators[p.Literal] = locators[p.Literal] || e.Kind == script.Finds
		}
		if e.Kind == script.Types && len(e.Text) == 1 && e.Text[0].Literal != nil {
			named = append(named, script.Datum{Name: source.FieldName(c.chain(e.Of)), Piece: e.Text[0]})
		}
	}
	secrets := map[string]bool{}
	for _, d := range named {
		secrets[d.Piece.Value] = secrets[d.Piece.Value] || source.IsSecret(d.Name, d.Piece.Value) || secret.Sensitive(d.Name)
	}
	for _, d := range named {
		datum := source.Datum{Name: d.Name, Value: d.Piece.Value, Site: siteOf(d.Piece.Literal)}
		if !locators[d.Piece.Literal] && !secrets[datum.Value] && len(datum.Value) <= 200 && len(data) < 500 &&
			!slices.Contains(data, datum) {
			data = append(data, datum)
		}
	}
	return data
}

// chain returns a find's locator as far as the source shows it.
func (c scriptCode) chain(e *script.Event) locator.Chain {
	if e.Call != nil {
		return e.Chain()
	}
	return locator.Chain{c.linkOf(e, script.Written(e.By.Static(), e.Text.Static()))}
}

func (c scriptCode) Relink(old locator.Link, replacement locator.Chain, atCaller bool) ([]Edit, error) {
	b, err := c.bind(old)
	if err != nil {
		return nil, err
	}
	if b.event.Call != nil {
		return c.relinkCall(b, replacement, atCaller)
	}
	site := old.Stack[0]
	if len(replacement) != 1 {
		return nil, fmt.Errorf("only one selector can replace the locator at %s", site)
	}
	link := replacement[0]
	if b.by.String() != "" && c.project.Framework.Language == framework.RobotLanguage {
		_, prefixes, _ := strings.Cut(link.Style, "\n")
		link.Style = b.by.String() + "\n" + prefixes
	}
	w, ok := link.Written()
	value := b.text.Requoted(w.Value)
	edits, rewritten := b.text.Rewrite(value, atCaller)
	strategy, changed := b.by.Rewrite(w.By, false)
	index, err := reindex(b.event, link)
	switch {
	case err != nil:
		return nil, err
	case !ok || !changed:
		return nil, fmt.Errorf("%s cannot be written in place of the locator at %s", replacement, site)
	case !rewritten && slices.ContainsFunc(b.text, func(p script.Piece) bool { return p.Hole }):
		return nil, errLostParameter
	case !rewritten:
		return nil, fmt.Errorf("the locator at %s is put together from parts, and %s would change several", site, replacement)
	}
	all := slices.Concat(edits, strategy, index)
	r, err := c.revise(all)
	if err != nil {
		return nil, err
	}
	if built, _ := r.written(b); built != script.Written(w.By, value) {
		return nil, fmt.Errorf("%s cannot be written in place of the locator at %s", replacement, site)
	}
	return all, r.checkData(b)
}

// checkData refuses a change to a value that a caller gives to a locator, if that is test data.
func (r *scriptRevision) checkData(b bound) error {
	for _, p := range b.text {
		if p.Passed() && r.changed[p.Literal] &&
			slices.Contains(r.valuesIn(b.event.Test, script.Types, script.Expects), p.Value) {
			return fmt.Errorf("%q at %s is data that the test also types or expects", p.Value, siteOf(p.Literal))
		}
	}
	return nil
}

func (c scriptCode) Reword(stack []locator.Site, from, to string) ([]Edit, error) {
	trace, err := c.project.Trace()
	if err != nil {
		return nil, err
	}
	at := trace.Expectation(stack, from)
	if err := Rewording(from, to); err != nil && (at < 0 || !trace.Events[at].Class) {
		return nil, err
	}
	if at >= 0 {
		text, _ := trace.Events[at].Text.Bind(from)
		if edits, ok := text.Rewrite(to, false); ok {
			if got, _ := c.Revise(edits).Expected(stack, from); got == to {
				return edits, nil
			}
		}
	}
	return nil, fmt.Errorf("the expected text %q is not spelled out in one place in the tests", from)
}

func (c scriptCode) AddSteps(site locator.Site, place Place, steps []locator.Action) ([]Edit, error) {
	s, err := c.project.Statement(site)
	if err != nil {
		return nil, err
	}
	edit, err := s.Insert(steps, place == After)
	return []Edit{edit}, err
}

func (c scriptCode) DropStep(site locator.Site) ([]Edit, error) {
	s, err := c.project.Statement(site)
	if err != nil {
		return nil, err
	}
	return []Edit{{Path: site.File, Offset: s.Whole().Start, Old: s.Whole().Code()}}, nil
}

func (c scriptCode) SelectByClicks(locator.Site, string, locator.Chain) ([]Edit, error) {
	return nil, fmt.Errorf("darn does not rewrite a select for %s", c.project.Framework)
}

func (c scriptCode) ValueToText(locator.Site) ([]Edit, error) {
	return nil, fmt.Errorf("darn does not rewrite a check of a value for %s", c.project.Framework)
}

func (c scriptCode) Revise(edits []Edit) Revision {
	r, err := c.revise(edits)
	if err != nil {
		return unknownRevision{}
	}
	return r
}
