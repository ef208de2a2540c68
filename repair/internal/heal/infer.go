package heal

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/live"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/match"
)

// infer ranks what a link may mean where there is no baseline, from its own words and the names around it.
func infer(b *Break, q linkQuery, options match.Options) match.Ranking {
	l := q.link()
	if q.rivals != nil {
		return inferRival(b, q)
	}
	if l.Selects() {
		return match.Ranking{None: 1}
	}
	r := inferFrom(b, q, l, options)
	if prefix := outdatedPrefix(b, l); !r.Sure && prefix != "" {
		if bare := inferFrom(b, q, l.Unprefixed(prefix), options); bare.Sure && inLibrary(b, bare.Candidates[0].Index) {
			bare.Candidates[0].Why = []string{"has the locator's words, under another prefix than " + prefix}
			return bare
		}
	}
	if !r.Sure {
		return onlyDialog(b, l, r)
	}
	return r
}

func inferFrom(b *Break, q linkQuery, l locator.Link, options match.Options) match.Ranking {
	clue := match.Clue{Element: l.Element(), List: q.list}
	if definition, err := b.Code.Define(q.link()); err == nil {
		clue.Hints = definition.Names
	}
	if q.at == len(q.chain)-1 {
		if clue.Action = "expect"; b.Step.Kind == runner.Act {
			clue.Action = b.Step.Action
		}
	}
	options.Blind = options.Blind && len(q.chain[q.at:q.at+1].Words()) == 0
	r := b.match().Infer(clue, options)
	if !r.Sure && len(r.Candidates) > 1 && len(r.Candidates) < 10 {
		// What the selector says of the surroundings may rule out all but one.
		allowed := options.Allowed
		options.Allowed = func(i int) bool {
			return allowed(i) && slices.ContainsFunc(r.Candidates,
				func(c match.Candidate) bool { return slices.Contains(nodes(c), i) }) && l.Surrounds(b.Screen, i, true)
		}
		if narrowed := b.match().Infer(clue, options); narrowed.Sure {
			return narrowed
		}
	}
	r.Sure = r.Sure && l.Surrounds(b.Screen, r.Candidates[0].Index, false)
	return r
}

// onlyDialog is sure of the screen's one dialog, if its name has all the words that the link looks for.
func onlyDialog(b *Break, l locator.Link, r match.Ranking) match.Ranking {
	want := l.Element()
	var dialogs []int
	for i, e := range b.Screen.Elements {
		if explore.Shown(e) && (e.Role == "dialog" || e.Role == "alertdialog") {
			dialogs = append(dialogs, i)
		}
	}
	if len(dialogs) != 1 || !strings.HasSuffix(want.Role, "dialog") {
		return r
	}
	if name := b.Screen.Elements[dialogs[0]].Label; match.Overlap(want.Label, name) < 1 || patch.Turns(want.Label, name) {
		return r
	}
	return match.Ranking{Sure: true, None: 0.1, Candidates: []match.Candidate{
		{Index: dialogs[0], Probability: 0.9, Why: []string{"the only dialog, with all the locator's words"}},
	}}
}

// unwrapped is sure of the first candidate for a path that counts its steps, if the path with one wrapper
// less or more leads to that and to nothing else.
func unwrapped(ctx context.Context, s *pausedStep, q linkQuery, r match.Ranking) match.Ranking {
	if len(q.was) > 0 || q.rivals != nil || q.list || s.Step.Kind != runner.Act || len(r.Candidates) == 0 ||
		r.Candidates[0].Probability < plausibly {
		return r
	}
	var reached []int
	for _, l := range q.link().Rewrapped() {
		reached = append(reached, live.Indexes(s.hits(ctx, q.chain[:q.through+1].Replace(q.at, locator.Chain{l})))...)
	}
	if len(reached) == 0 || slices.ContainsFunc(reached, func(i int) bool { return i != r.Candidates[0].Index }) {
		return r
	}
	only := r.Candidates[0]
	only.Why = []string{"the same path but for a wrapper, and named as in the test"}
	return match.Ranking{Sure: true, None: r.None, Candidates: []match.Candidate{only}}
}

// A library begins all its class names alike, and may change that beginning in a new version.
const (
	leastInSuite = 2  // names with a prefix in the test's source
	leastOnPage  = 10 // and on the page
)

var prefixed = regexp.MustCompile(`^([a-zA-Z]{2,5})-\w`)

func prefixOf(class string) string {
	if m := prefixed.FindStringSubmatch(class); m != nil {
		return m[1]
	}
	return ""
}

// outdatedPrefix returns the library's prefix in a link's class names if the page no longer has it, or "".
func outdatedPrefix(b *Break, l locator.Link) string {
	classes := strings.Fields(l.Element().Class)
	for _, token := range append(classes, locator.Chain{l}.Tokens()...) {
		prefix := prefixOf(token)
		if prefix == "" || len(l.Stack) == 0 || len(classesWith(b, prefix)) >= leastInSuite {
			continue
		}
		names := map[string]bool{}
		for _, site := range l.Stack {
			text, _ := fs.ReadFile(b.Code.FS(), site.File) // the test has just run from it
			for _, name := range regexp.MustCompile(`\b`+prefix+`-[\w-]+`).FindAll(text, -1) {
				names[string(name)] = true
			}
		}
		if len(names) >= leastInSuite {
			return prefix
		}
	}
	return ""
}

// inLibrary reports whether an element has a class with a prefix that many on the page have.
func inLibrary(b *Break, i int) bool {
	return slices.ContainsFunc(strings.Fields(b.Screen.Elements[i].Class+" "+b.Screen.Subject(i).Class),
		func(class string) bool {
			return prefixOf(class) != "" && !locator.Incidental(class) && len(classesWith(b, prefixOf(class))) >= leastOnPage
		})
}

// classesWith returns the class names outside frames that have a prefix.
func classesWith(b *Break, prefix string) map[string]bool {
	classes := map[string]bool{}
	for _, e := range b.Screen.Elements {
		for class := range strings.FieldsSeq(e.Class) {
			if strings.HasPrefix(class, prefix+"-") && !strings.Contains(e.XPath, "frame[") {
				classes[class] = true
			}
		}
	}
	return classes
}

// inferRival is sure only if one element alone can take the step's action, or has the very words that the others merely
// contain.
func inferRival(b *Break, q linkQuery) (r match.Ranking) {
	words := q.chain[q.at : q.at+1].Words()
	for _, i := range q.rivals[:min(len(q.rivals), 10)] {
		r.Candidates = append(r.Candidates, match.Candidate{Index: i, Probability: 1 / float64(len(q.rivals))})
	}
	for _, rule := range []struct {
		why  string
		fits func(match.Element) bool
	}{
		{"the only one with exactly these words", func(e match.Element) bool {
			return len(words) == 1 && (e.Label == words[0].Text || e.Text == words[0].Text)
		}},
		{"the only one that is shown", func(e match.Element) bool {
			return b.Step.Kind == runner.Act && b.Step.Visible && !e.Hidden
		}},
		{"the only one that takes files, and not a folder", func(e match.Element) bool {
			_, folder := e.Attrs["webkitdirectory"]
			return b.Step.Action == "setInputFiles" && !folder
		}},
	} {
		fitting := slices.DeleteFunc(slices.Clone(q.rivals), func(i int) bool { return !rule.fits(b.Screen.Elements[i]) })
		if len(fitting) == 1 {
			return match.Ranking{
				Sure: true, Candidates: []match.Candidate{{Index: fitting[0], Probability: 1, Why: []string{rule.why}}},
			}
		}
	}
	return r
}
