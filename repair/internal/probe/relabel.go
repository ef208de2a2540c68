package probe

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

var (
	// unrendered is what shows where a value or a translation is missing.
	unrendered = regexp.MustCompile(`\b(undefined|null|NaN)\b|\[object |\{\{|^[a-z]\w*([.:][a-z]\w*){2,}$|^[A-Z]+(_[A-Z]+)+$`)
	fullName   = regexp.MustCompile(`^\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+){1,2}$`)
)

// labels returns the old and the new name of a control that the step acts on. Both are empty for anything else.
func (s *stop) labels(q search, pick int) (was, now match.Element) {
	if s.step.Kind != runner.Act || q.list || q.container() {
		return was, now
	}
	now = s.screen.Elements[max(s.screen.Control(pick), 0)]
	if s.screen.Control(pick) < 0 {
		now = s.screen.Elements[pick]
	}
	if len(q.was) == 0 {
		was = q.link().Element()
	} else if was = s.old.Elements[q.was[0]]; s.old.Control(q.was[0]) >= 0 {
		was = s.old.Elements[s.old.Control(q.was[0])]
	}
	if was.Label, now.Label = wordsOf(was), wordsOf(now); was.Label == "" || now.Label == "" {
		return match.Element{}, match.Element{}
	}
	return was, now
}

// otherControl returns a finding if a control's new label shows that it is broken or is another
// choice, and else any reason to take it for another control in the old one's place.
func (s *stop) otherControl(q search, pick int) (f *Finding, doubt string) {
	was, now := s.labels(q, pick)
	change := match.Relabelled(was.Label, now.Label)
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	switch {
	case was.Label == now.Label:
		return nil, ""
	case unrendered.MatchString(now.Label) && !unrendered.MatchString(was.Label), patch.Turns(was.Label, now.Label):
		return wrongValue(s.where(), was.Label, now.Label), ""
	case change < match.Unrelated:
		return nil, ""
	case slices.Contains([]string{"option", "radio", "menuitemradio"}, now.Role) && !sameChoice(was, now):
		return &Finding{
			Cause: Gone, Reason: fmt.Sprintf("the choice %q is gone; %q in its place is another value", clip(was.Label), clip(now.Label)),
			Next: "If that is intended, have the test choose another. Otherwise restore it.",
		}, ""
	case differs(strings.Split(was.Href, "?")[0], strings.Split(now.Href, "?")[0]):
		return nil, fmt.Sprintf("the link has another label, and leads to %s in place of %s", pathOf(now.Href), pathOf(was.Href))
	case change == match.Replaced && (was.ID == "" || was.ID != now.ID) && (was.TestID == "" || was.TestID != now.TestID),
		(differs(was.ID, now.ID) && !record.MatchString(was.ID)) || differs(was.TestID, now.TestID):
		return nil, fmt.Sprintf("%q may be another control in the place of %q", clip(now.Label), clip(was.Label))
	case fullName.MatchString(was.Label) && fullName.MatchString(now.Label) && patch.Rewording(was.Label, now.Label) != nil:
		return nil, fmt.Sprintf("%q and %q may be names from the app's data", was.Label, now.Label)
	}
	return nil, ""
}

// leadsThere reports whether a control in the old one's place looks like the menu that it has moved into.
func (s *stop) leadsThere(ctx context.Context, q search, pick int) bool {
	was, now := s.labels(q, pick)
	hidden := s.hit(ctx)
	return s.opensInstead(q, pick) || (hidden >= 0 && s.screen.Elements[hidden].Hidden && match.Relabelled(was.Label, now.Label) != match.Kept)
}

// opensInstead reports whether a control has another name than the old one, and opens a menu or a section where that did not.
func (s *stop) opensInstead(q search, pick int) bool {
	was, now := s.labels(q, pick)
	if len(q.was) == 0 || match.Relabelled(was.Label, now.Label) < match.Unrelated || unrendered.MatchString(now.Label) || explore.Opens(s.old, q.was[0]) != 0 {
		return false
	}
	e, kind := s.screen.Subject(pick), explore.Opens(s.screen, pick)
	return kind == explore.Overflow || (kind != 0 && (e.Tag == "summary" || e.Role == "tab" || e.Attrs["aria-haspopup"]+e.Attrs["aria-expanded"] != ""))
}

func sameChoice(was, now match.Element) bool {
	return slices.ContainsFunc([]string{"value", "data-value"}, func(name string) bool { return was.Attrs[name] != "" && was.Attrs[name] == now.Attrs[name] })
}
