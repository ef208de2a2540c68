package heal

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/reason"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

var (
	// unrendered is what shows where a value or a translation is missing.
	unrendered = regexp.MustCompile(
		`\b(undefined|null|NaN)\b|\[object |\{\{|^[a-z]\w*([.:][a-z]\w*){2,}$|^[A-Z]+(_[A-Z]+)+$`)
	fullName = regexp.MustCompile(`^\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+){1,2}$`)
)

// labels returns the old and the new name of a control that the step acts on. Both are empty for anything else.
func (b *Break) labels(q linkQuery, pick int) (was, now match.Element) {
	if b.Step.Kind != runner.Act || q.list || q.container() {
		return was, now
	}
	now = b.Screen.Elements[max(b.Screen.Control(pick), 0)]
	if b.Screen.Control(pick) < 0 {
		now = b.Screen.Elements[pick]
	}
	if len(q.was) == 0 {
		was = q.link().Element()
	} else if was = b.Old.Elements[q.was[0]]; b.Old.Control(q.was[0]) >= 0 {
		was = b.Old.Elements[b.Old.Control(q.was[0])]
	}
	if was.Label, now.Label = wordsOf(was), wordsOf(now); was.Label == "" || now.Label == "" {
		return match.Element{}, match.Element{}
	}
	return was, now
}

// otherControl returns a failure if a control's new label shows that it is broken or is another
// choice, and else any reason to take it for another control in the old one's place.
func otherControl(b *Break, q linkQuery, pick int) (f *Failure, doubt *reason.Reason) {
	was, now := b.labels(q, pick)
	change := match.Relabelled(was.Label, now.Label)
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	switch {
	case was.Label == now.Label:
		return nil, nil
	case unrendered.MatchString(now.Label) && !unrendered.MatchString(was.Label), patch.Turns(was.Label, now.Label):
		return wrongValue(b.where(), was.Label, now.Label), nil
	case change < match.Unrelated:
		return nil, nil
	case slices.Contains([]string{"option", "radio", "menuitemradio"}, now.Role) && !sameChoice(was, now):
		return fail(reason.OtherChoice, reason.Clip(was.Label), reason.Clip(now.Label)), nil
	case differs(strings.Split(was.Href, "?")[0], strings.Split(now.Href, "?")[0]):
		return nil, reason.New(reason.OtherLink, observe.Path(now.Href), observe.Path(was.Href))
	case change == match.Replaced && (was.ID == "" || was.ID != now.ID) && (was.TestID == "" || was.TestID != now.TestID),
		(differs(was.ID, now.ID) && !record.MatchString(was.ID)) || differs(was.TestID, now.TestID):
		return nil, reason.New(reason.OtherControl, reason.Clip(now.Label), reason.Clip(was.Label))
	case fullName.MatchString(was.Label) && fullName.MatchString(now.Label) &&
		patch.Rewording(was.Label, now.Label) != nil:
		return nil, reason.New(reason.NamesOfData, was.Label, now.Label)
	}
	return nil, nil
}

// leadsThere reports whether a control in the old one's place looks like the menu that it has moved into.
func leadsThere(ctx context.Context, s *pausedStep, q linkQuery, pick int) bool {
	was, now := s.labels(q, pick)
	hidden := s.hit(ctx)
	return opensInstead(s.Break, q, pick) ||
		(hidden >= 0 && s.Screen.Elements[hidden].Hidden && match.Relabelled(was.Label, now.Label) != match.Kept)
}

// opensInstead reports whether a control has another name than the old one, and opens a menu or a section where that
// did not.
func opensInstead(b *Break, q linkQuery, pick int) bool {
	was, now := b.labels(q, pick)
	if len(q.was) == 0 || match.Relabelled(was.Label, now.Label) < match.Unrelated || unrendered.MatchString(now.Label) ||
		explore.Opens(b.Old, q.was[0]) != 0 {
		return false
	}
	e, kind := b.Screen.Subject(pick), explore.Opens(b.Screen, pick)
	return kind == explore.Overflow ||
		(kind != 0 && (e.Tag == "summary" || e.Role == "tab" || e.Attrs["aria-haspopup"]+e.Attrs["aria-expanded"] != ""))
}

func sameChoice(was, now match.Element) bool {
	return slices.ContainsFunc([]string{"value", "data-value"}, func(name string) bool {
		return was.Attrs[name] != "" && was.Attrs[name] == now.Attrs[name]
	})
}
