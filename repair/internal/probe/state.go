package probe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// A locator such as li.completed or [href="/receipts/7"] is itself the check. The rules here tell a
// name that was changed from a state or a value that the element no longer has.

var (
	// valued attributes hold what an element shows or does, and naming ones what it is.
	valued = regexp.MustCompile(`^(href|src|type|value|disabled|checked|selected|readonly|required|open|aria-.*|data-.*)$`)
	naming = regexp.MustCompile(`^(aria-(label|labelledby|describedby|controls|owns)|data-(test.*|qa.*|cy|e2e|automation.*))$`)
	// record is the part of a name that comes from data.
	record = regexp.MustCompile(`\d+|undefined|null|NaN`)
	// structural words say what sort of thing an element is, and one may take another's place.
	structural = regexp.MustCompile(`^(alert|area|badge|banner|bar|block|body|box|btn|button|card|cell|chip|container|content|dialog|drawer|entry|field|form|grid|group|` +
		`heading|icon|img|input|item|label|line|link|list|loader|message|modal|msg|note|notice|notification|overlay|page|pane|panel|pill|popup|row|screen|section|` +
		`snackbar|spinner|table|tag|text|tile|title|toast|value|view|wrap|wrapper)s?$`)
)

// onlyPresence reports whether the step checks nothing but that its locator matches.
func (s *stop) onlyPresence() bool {
	return strings.HasPrefix(s.step.Action, "waitFor") ||
		slices.Contains([]string{"to.be.visible", "to.be.hidden", "to.be.attached", "to.be.detached", "to.be.in.viewport", "to.have.count", "count", "isVisible"}, s.step.Action)
}

// otherState returns a finding if the counterpart fails the link on a state or a value, and else any
// reason to suspect that.
func (s *stop) otherState(q search, pick int) (f *Finding, doubt string) {
	if q.container() || q.rivals != nil {
		return nil, ""
	}
	e, asserted := s.screen.Elements[pick], s.step.Kind != runner.Act
	if at := q.link().Deserted(s.screen, pick); at >= 0 && asserted {
		return s.broken("%s is not in %s, but in another one like it", s.screen.Describe(pick), s.screen.Describe(at)), ""
	}
	for _, c := range q.link().Unmet(e) {
		otherRecord := c.Attribute != "class" && c.Has != c.Value && record.ReplaceAllString(c.Has, "0") == record.ReplaceAllString(c.Value, "0")
		isValue := valued.MatchString(c.Attribute) && !naming.MatchString(c.Attribute)
		switch {
		case otherRecord && c.Attribute == "id":
			if asserted || s.screen.InData(pick) {
				doubt = fmt.Sprintf("#%s may be another record than #%s", c.Has, c.Value)
			}
		case otherRecord,
			asserted && isValue && c.Set && (s.onlyPresence() || !strings.HasPrefix(c.Attribute, "data-")) && !respelled(c.Value, c.Has),
			asserted && isValue && !c.Set && c.Value == "" && !strings.HasPrefix(c.Attribute, "data-"):
			return s.broken("%s has %s, and the test looks for %s", s.screen.Describe(pick), attributeOf(c.Attribute, c.Has, c.Set), attributeOf(c.Attribute, c.Value, true)), ""
		case asserted && !isValue && c.Attribute != "role" && (c.Attribute != "class" || !locator.Incidental(c.Value)):
			if f, doubt = s.lostName(q, pick, c); f != nil || doubt != "" {
				return f, doubt
			}
		}
	}
	return nil, doubt
}

// lostName judges a class, id or test id that an asserted element no longer has.
func (s *stop) lostName(q search, pick int, c locator.Condition) (f *Finding, doubt string) {
	e, now := s.screen.Elements[pick], s.screen.Describe(pick)
	has := strings.Fields(c.Has)
	var old match.Element
	if len(q.was) > 0 {
		old = s.old.Elements[q.was[0]]
		implied := slices.ContainsFunc(has, func(class string) bool { return strings.Contains(class, c.Value) })
		if c.Attribute == "class" && !implied && len(gained(old, e)) == 0 && (s.onlyPresence() || len(has) > 0) {
			return s.broken("%s lacks the class %q, and has nothing in its place", now, c.Value), ""
		}
	}
	if !s.onlyPresence() {
		return nil, ""
	}
	retexted := len(q.was) > 0 && len(old.Text) <= 60 && old.Text != "" && match.Relabelled(old.Text, e.Text) >= match.Unrelated
	for _, name := range has {
		from, to := locator.Traded(c.Value, name)
		if from == "" || slices.Contains(strings.Fields(old.Class), name) || structural.MatchString(from) || structural.MatchString(to) || s.prefix(from) {
			continue
		}
		if retexted || (len(q.was) > 0 && e.Text == "" && e.Label == "" && c.Attribute == "class") {
			return s.broken("%s is marked %q, and the test looks for %q", now, name, c.Value), ""
		}
		if len(s.Diff.Renames(c.Value)) == 0 {
			return nil, fmt.Sprintf("%q may be another thing than %q, and the test checks only that it is there", name, c.Value)
		}
	}
	if retexted {
		return nil, fmt.Sprintf("its text has changed as well, from %q, and the test checks only that it is there", clip(old.Text))
	}
	return nil, ""
}

// prefix reports whether a word began several class names of the old screen, as a library's name does.
func (s *stop) prefix(word string) bool {
	if s.old == nil {
		return false
	}
	classes := map[string]bool{}
	for _, e := range s.old.Elements {
		for class := range strings.FieldsSeq(e.Class) {
			if strings.HasPrefix(strings.ToLower(class), word) {
				classes[class] = true
			}
		}
	}
	return len(classes) > 3
}

// gained returns the names that an element has now and did not have.
func gained(old, now match.Element) []string {
	names := func(e match.Element) []string {
		all := append(strings.Fields(e.Class), "#"+e.ID, "@"+e.TestID, "<"+e.Tag, "role="+e.Role)
		for name, value := range e.Attrs {
			if strings.HasPrefix(name, "data-") || strings.HasPrefix(name, "aria-") {
				all = append(all, name+"="+value)
			}
		}
		return all
	}
	return without(names(now), names(old))
}

// narrowEnough drops the replacements that the old element would have met even without the class
// that it lost. They would pass whatever state it was in.
func (s *stop) narrowEnough(q search, pick int, replacements []locator.Chain) []locator.Chain {
	if s.step.Kind == runner.Act || len(q.was) == 0 || q.container() || len(q.chain[q.at:q.at+1].Words()) > 0 {
		return replacements
	}
	old, e := s.old.Elements[q.was[0]], s.screen.Elements[pick]
	kept := slices.ContainsFunc(strings.Fields(e.Class), func(c string) bool { return !locator.Incidental(c) && slices.Contains(strings.Fields(old.Class), c) })
	modifier := slices.ContainsFunc(q.link().Unmet(e), func(c locator.Condition) bool {
		return c.Attribute == "class" && !locator.Incidental(c.Value) && !strings.Contains(e.Class, c.Value)
	})
	if !modifier || (!kept && !s.onlyPresence()) {
		return replacements
	}
	return slices.DeleteFunc(replacements, func(c locator.Chain) bool {
		return (kept || len(c.Words()) == 0) && len(c[len(c)-1].Unmet(old)) == 0
	})
}

// surplus returns a finding if a check that should match one row of data matches several.
func (s *stop) surplus(q search) *Finding {
	if s.step.Kind == runner.Act || len(q.rivals) < 2 {
		return nil
	}
	first := s.screen.Elements[q.rivals[0]]
	words := q.chain[q.at : q.at+1].Words()
	exact := 0
	for _, i := range q.rivals {
		e := s.screen.Elements[i]
		if !s.screen.InData(i) || e.Hidden || e.Tag != first.Tag || e.Class != first.Class || record.ReplaceAllString(e.XPath, "") != record.ReplaceAllString(first.XPath, "") {
			return nil
		}
		if len(words) > 0 && e.Text == words[0].Plain() {
			exact++
		}
	}
	if exact == 1 {
		return nil // Item 1, beside a new Item 10
	}
	return s.broken("it matches %d rows, and the test expects one", len(q.rivals))
}

func (s *stop) broken(format string, args ...any) *Finding {
	return &Finding{Cause: Broken, Next: nextBug, Reason: s.where() + ": " + fmt.Sprintf(format, args...)}
}

func attributeOf(name, value string, set bool) string {
	switch {
	case !set:
		return "no " + name
	case value == "":
		return name
	}
	return fmt.Sprintf("%s=%q", name, clip(value))
}

func respelled(a, b string) bool {
	join := func(s string) string { return strings.ToLower(strings.Join(letters.FindAllString(s, -1), "")) }
	return join(a) == join(b)
}
