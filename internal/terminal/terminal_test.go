package terminal

import "testing"

func TestPlainKeepsOnlyTheText(t *testing.T) {
	for printed, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m":                              "red",
		"\x1b[1A\x1b[2K\x1b[?25lagain":                      "again",
		"\x1b]8;;https://example.com\x07link\x1b]8;;\x1b\\": "link",
		"cut \x1b[3":              "cut ",
		"\x1b]never closed\nnext": "]never closed\nnext",
		"a\r\n\tb\x00é":           "a\n\tbé",
	} {
		if got := Plain(printed); got != want {
			t.Errorf("Plain(%q) = %q, want %q", printed, got, want)
		}
	}
}
