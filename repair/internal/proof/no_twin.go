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
		now, alike := copies(p.now)
		was, wasAlike := 1, 1
		if p.seen() {
			was, wasAlike = copies(p.was)
		}
		inList := now > was && p.now.screen.InData(at)
		if now <= was {
			now, was = alike, wasAlike
		}
		if n := p.rivals(); now <= was && n > 1 {
			now, was = n, 1
		}
		switch {
		case now <= was && words(e) != "":
			all = append(all, holds(p.now.Step, "%s has gained no copy", page.Describe(e)))
		case now <= was:
		case !p.seen():
			all = append(all, cannotTell(p.now.Step, "%s is there %d times, and no baseline shows how often it was",
				page.Describe(e), now))
		case inList:
			all = append(all, fails(p.now.Step, reason.New(reason.TwinRow, page.Describe(e), now, where(p.now.Step))))
		default:
			all = append(all, fails(p.now.Step, reason.New(reason.Twin, page.Describe(e), now, where(p.now.Step))))
		}
	}
	return all
}

// copies counts the shown elements that say what a step's own does: those at the same depth of the same list, and all
// of its kind in the same row and section. Both counts take in the element itself.
func copies(s *step) (inList, alike int) {
	at, own := s.target()
	inList, alike = 1, 1
	for _, e := range others(s.screen, at, own.Tag) {
		if words(own) == "" || words(e) != words(own) || e.Role != own.Role || e.Row != own.Row || e.Section != own.Section {
			continue
		}
		if alike++; shape(e) == shape(own) {
			inList++
		}
	}
	return inList, alike
}

// rivals counts what the old locator, which had one match, now finds in the list of the step's element. A copy may well
// have a number of its own. For an action, rows that differ in more than that are other records.
func (p pair) rivals() (n int) {
	if !p.seen() || len(p.was.hits) != 1 || !followed(p.was) {
		return 0
	}
	own := p.now.screen.Elements[p.now.hits[0]]
	ownRow, ownNesting := digits.ReplaceAllString(own.Row, "0"), nesting(p.now.screen, p.now.hits[0])
	hits, _ := p.was.Chain.On(p.now.screen)
	for _, at := range hits {
		e := p.now.screen.Elements[at]
		sameRow := digits.ReplaceAllString(e.Row, "0") == ownRow
		if !e.Hidden && e.Row != "" && words(e) == words(own) && shape(e) == shape(own) && e.Section == own.Section &&
			nesting(p.now.screen, at) == ownNesting && (sameRow || !p.was.acts()) {
			n++
		}
	}
	return n
}
