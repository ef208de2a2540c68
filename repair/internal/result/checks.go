package result

import "slices"

// Proved reports whether darn itself vouches for the test's repair. It does not for a suggestion that was accepted,
// nor for a repair that an earlier release made on a weak proof.
func (t Test) Proved() bool { return t.Verdict == Repaired && t.Proof == Strong && !t.Accepted }

// ChecksOf returns each check of some tests once, with its worst result. Those that fail come first, and those that
// hold last.
func ChecksOf(tests ...Test) (checks []Check) {
	for _, t := range tests {
		checks = append(checks, t.Checks...)
	}
	rank := map[CheckResult]int{Fails: -1, Holds: 1}
	slices.SortStableFunc(checks, func(a, b Check) int { return rank[a.Result] - rank[b.Result] })
	seen := map[string]bool{}
	return slices.DeleteFunc(checks, func(c Check) bool {
		repeated := seen[c.Name]
		seen[c.Name] = true
		return repeated
	})
}

// PatchProved reports, of a result of `darn verify`, whether every test is proved and nothing counts against an edit.
func (r *Result) PatchProved() bool {
	return !slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Verdict != Repaired }) &&
		!slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Verdict != Repaired && c.Verdict != "" })
}
