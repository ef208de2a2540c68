package heal

import (
	"context"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/match"
)

// packageOf returns the installed one in which a link is written, or "".
func packageOf(l locator.Link) string {
	const modules = "node_modules/"
	at := strings.LastIndex(l.Outside.File, modules)
	if at < 0 {
		return ""
	}
	parts := strings.Split(l.Outside.File[at+len(modules):], "/")
	if strings.HasPrefix(parts[0], "@") {
		return strings.Join(parts[:min(len(parts), 2)], "/")
	}
	return parts[0]
}

// whereWritten returns evidence of where a link is written, if that is not in the suite.
func whereWritten(l locator.Link) []string {
	switch name := packageOf(l); {
	case name != "":
		inside := l.Outside.File[strings.LastIndex(l.Outside.File, name+"/")+len(name)+1:]
		return []string{fmt.Sprintf("%s is written in the package %s, at %s:%d", l, name, inside, l.Outside.Line)}
	case l.Outside.File != "":
		return []string{fmt.Sprintf("%s is written outside the suite's folder, at %s", l, l.Outside)}
	}
	return nil
}

// worthAdvising reports whether a candidate that darn is not sure of is likely, and has no other words than the old
// element. A person may well paste a locator for it.
func worthAdvising(b *Break, q linkQuery, c match.Candidate) bool {
	if len(q.was) == 0 || c.Probability <= 0.5 {
		return false
	}
	was, now := wordsOf(b.Old.Subject(q.was[0])), wordsOf(b.Screen.Subject(c.Index))
	return was == now || was == "" || now == ""
}

// handWritten returns evidence of the locator that a person could write for a candidate, or that there is none.
func handWritten(ctx context.Context, s *pausedStep, q linkQuery, pick match.Candidate) []string {
	for _, round := range locator.Propose(q.link(), goalFor(s.Break, q, pick)) {
		right, _ := checkOnPage(ctx, s, q, round, equivalentNodes(s.Break, q, pick)) // then there is no advice
		if right = narrowEnough(s.Break, q, pick.Index, right); len(right) > 0 {
			return []string{unproved(s.Break, q, pick, right[0])}
		}
	}
	return []string{fmt.Sprintf("no locator that is fit for a test singles out %s; give it a label or a test id",
		s.Screen.Describe(pick.Index))}
}

func unproved(b *Break, q linkQuery, pick match.Candidate, replacement locator.Chain) string {
	return fmt.Sprintf("not proved: %s in place of %s finds %s", replacement, q.link(), b.Screen.Describe(pick.Index))
}
