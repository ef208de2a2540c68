package proof

import (
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/reason"
)

// noTwin finds the changed locators that single out one of two copies, where there used to be one.
func noTwin(t *traces) (all []Finding) {
	for _, p := range t.pairs {
		if !p.changed || len(p.now.hits) == 0 || p.now.List || p.now.absent() {
			continue
		}
		at, e := p.now.target()
		now, was := copies(p.now), 1
		if p.seen() {
			was = max(copies(p.was), 1)
		}
		switch {
		case now <= was && words(e) != "":
			all = append(all, holds(p.now.Step, "%s has gained no copy", page.Describe(e)))
		case now <= was:
		case !p.seen():
			all = append(all, cannotTell(p.now.Step, "%s is there %d times, and no baseline shows how often it was",
				page.Describe(e), now))
		case p.now.screen.InData(at):
			all = append(all, fails(p.now.Step, reason.New(reason.TwinRow, page.Describe(e), now, where(p.now.Step))))
		default:
			all = append(all, fails(p.now.Step, reason.New(reason.Twin, page.Describe(e), now, where(p.now.Step))))
		}
	}
	return all
}

// copies counts the shown elements that say what a step's own does, at the same depth of the same list.
func copies(s *step) (n int) {
	_, own := s.target()
	shape := digits.ReplaceAllString(own.XPath, "")
	for _, e := range s.screen.Elements {
		if !e.Hidden && words(own) != "" && words(e) == words(own) && e.Role == own.Role && e.Row == own.Row &&
			e.Section == own.Section && digits.ReplaceAllString(e.XPath, "") == shape {
			n++
		}
	}
	return n
}
