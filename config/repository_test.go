package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseRepository(t *testing.T) {
	const file = "version: 1\nsuites:\n  - folder: ./e2e/\n    command: robot tests\n    origins: [https://staging.invalid]\n"
	const read = "{./e2e/ robot tests [https://staging.invalid]}"
	for text, want := range map[string]string{
		file: read, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"): read, "": "{  []}", "# nothing yet\n": "{  []}",
		strings.Replace(file, "origins", "origin", 1): "line 5",
		"version: 2\nnew: true\n":                     "reads up to 1",
		"suites: [":                                   "yaml",
		strings.Repeat("#", 100_000):                  "larger than 64 KiB",
	} {
		r, err := ParseRepository([]byte(text))
		if got := fmt.Sprint(r.Suite("e2e"), err); !strings.Contains(got, want) {
			t.Errorf("%.80q: got %s, want %s", text, got, want)
		}
	}
}
