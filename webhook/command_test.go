package webhook

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var comments = map[string]string{
	"/darn retry":                         "retry",
	"  /Darn \u00a0RETRY\r\n":             "retry",
	"/ darn retry.":                       "retry",
	"Deployed now.\r\n/darn retry  In\tB": "retry In B",
	"Deployed now.\n  /darn stop!":        "stop",
	"```\nlog\n```\n/darn retry":          "retry",
	"> quoted\n\n/darn help":              "help",
	"/darn heal “adds a product”":         "heal adds a product",
	"/darn heal `a` or `b`":               "heal `a` or `b`",
	"/darn ignore: checkout":              "ignore checkout",
	"/darn UnIgnore":                      "unignore",
	"/darn write \"pay: twice\"":          "write pay: twice",
	"/darn write":                         "unclear",
	"/darn accept":                        "accept",
	"/darn what?\n/darn explain":          "explain",

	"/darn":          "unclear",
	"/darn retrying": "unclear",
	"/darn retyr":    "unclear",
	"/darn re-try":   "unclear",
	"/darn heal":     "unclear",
	"/darnretry":     "unclear",
	"/darn-retry":    "unclear",
	"/dran retry":    "unclear",
	"/drn stop":      "unclear",
	"@darn retry":    "unclear",

	"> /darn retry":                "",
	"> quoted\n/darn retry":        "",
	"- /darn retry":                "",
	"try `/darn retry`":            "",
	"`a\n/darn retry\n`":           "",
	"    /darn retry":              "",
	"```sh\n/darn retry\n```":      "",
	"````\n```\n/darn retry\n````": "",
	"~~~\n```\n/darn retry":        "",
	"<!--\n/darn retry\n-->":       "",
	"a <!--\n/darn retry\n-->":     "",
	"/retry":                       "",
	"/deploy help":                 "",
	"/darning socks":               "",
	"@dan stop":                    "",
	"@darn thanks":                 "",
}

func TestACommandStartsALineOutsideQuotesAndCode(t *testing.T) {
	for comment, want := range comments {
		verb, argument, found := readCommand(comment)
		if got := strings.TrimSpace(string(verb) + " " + argument); got != want || found != (want != "") {
			t.Errorf("%q: got %q, %v", comment, got, found)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for comment := range comments {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		verb, argument, found := readCommand(comment)
		if found != (verb == Unclear || slices.Contains(verbs, verb)) || utf8.RuneCountInString(argument) > maxArgument ||
			!utf8.ValidString(argument) || strings.ContainsFunc(argument, unicode.IsControl) {
			t.Errorf("got %q, %q, %v", verb, argument, found)
		}
		if _, _, found := readCommand("> " + strings.ReplaceAll(comment, "\n", "\n> ")); found {
			t.Error("it is still a command when it is quoted")
		}
	})
}
