package repair

import "strings"

// waitsForTeardown reports whether a test needs no fix of its own, and was failed by the same suite teardown as
// another that needs one. That teardown runs once, as a part of the last test, and fails all tests in its suite.
func (j *job) waitsForTeardown(c, other *testCase) bool {
	const mark = "uite teardown failed:" // "Suite" in a run of darn's, and "Parent suite" in a report
	if len(c.Needs) > 0 || len(other.Needs) == 0 {
		return false
	}
	_, own, failed := strings.Cut(j.session.Errors[c.ID], mark)
	return failed && strings.HasSuffix(j.session.Errors[other.ID], mark+own)
}
