package glob

import "testing"

func TestAPatternFitsInAnyLetterCaseAndSpelling(t *testing.T) {
	const name = "Tests/légal/Terms.spec.ts"
	for pattern, want := range map[string]bool{
		"tests/LÉGAL": true, `TESTS\Légal\`: true, "./tests//légal/": true, "/tests": true, "**/terms.*": true,
		".":       true,
		"[!a-z]*": true, "test": false, "légal": false, "../tests": false, "": false,
	} {
		if Match(pattern, name) != want {
			t.Errorf("%q fits: %v", pattern, !want)
		}
	}
}
