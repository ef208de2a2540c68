package config

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/internal/glob"
)

// Name matches names in any letter case. A * stands for any text, and every other character for itself.
type Name string

// Match reports whether the whole of name fits.
func (n Name) Match(name string) bool {
	// A name that is copied from a web page may have no-break spaces.
	plain := func(s string) string { return strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(plain(string(n))), `\*`, ".*")
	matched, _ := regexp.MatchString("(?is)^"+pattern+"$", plain(name)) // what is quoted compiles
	return matched
}

// Names matches what any of its items does.
type Names []Name

// Match reports whether one of the names fits.
func (all Names) Match(names ...string) bool {
	return slices.ContainsFunc(all, func(n Name) bool { return slices.ContainsFunc(names, n.Match) })
}

// Glob matches paths in any letter case. A ** stands for any number of folders, and a folder stands for all that it
// holds.
type Glob string

var driveLetter = regexp.MustCompile(`^[A-Za-z]:[/\\]`)

// UnmarshalText reads a pattern, which may be written as a Windows path.
func (g *Glob) UnmarshalText(text []byte) error {
	*g = Glob(glob.Slashed(string(text)))
	return nil
}

// Match reports whether a path with forward slashes fits.
func (g Glob) Match(path string) bool { return glob.Match(string(g), path) }

func (g Glob) check() (cause, remedy string) {
	if g == "" || !glob.Valid(string(g)) {
		return "is not a pattern of paths", "write one such as apps/web/**, and close each [ and {"
	}
	if driveLetter.MatchString(string(g)) {
		return "names a drive", "write a relative path, such as apps/web/**"
	}
	return "", ""
}

// Globs matches what any of its items does.
type Globs []Glob

// Match reports whether a path fits.
func (all Globs) Match(path string) bool {
	return slices.ContainsFunc(all, func(g Glob) bool { return g.Match(path) })
}

// Template is an address with placeholders.
type Template string

var (
	placeholder = regexp.MustCompile(`\{[^{}]*\}`)
	notInLabel  = regexp.MustCompile(`[^a-z0-9]+`)
)

// namesCommit reports whether each commit gets an address of its own.
func (t Template) namesCommit() bool {
	return strings.Contains(string(t), "{sha}") || strings.Contains(string(t), "{short_sha}")
}

// Fill returns the address for a commit, or "" if it needs a branch or a pull request and there is none.
func (t Template) Fill(sha, branch string, pull int) string {
	if (pull == 0 && strings.Contains(string(t), "{pr}")) || (branch == "" && strings.Contains(string(t), "{branch}")) {
		return ""
	}
	label := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(branch), "-"), "-")
	return strings.NewReplacer("{sha}", sha, "{short_sha}", sha[:min(7, len(sha))], "{branch}", label, "{pr}",
		strconv.Itoa(pull)).Replace(string(t))
}

func (t Template) check() (cause, remedy string) {
	filled := t.Fill("1", "1", 1)
	if unknown := placeholder.FindString(filled); unknown != "" {
		return fmt.Sprintf("has the placeholder %.60s", unknown),
			suggest(unknown, []string{"{sha}", "{short_sha}", "{branch}", "{pr}"})
	}
	u, err := url.Parse(filled)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil {
		return "is not an http or https address without credentials",
			"write one such as https://{short_sha}.preview.example.com"
	}
	return "", ""
}

// Page is a path on a site.
type Page string

func (p Page) check() (cause, remedy string) {
	_, err := url.Parse(string(p))
	if err != nil || !strings.HasPrefix(string(p), "/") || strings.HasPrefix(string(p), "//") {
		return "is not a path on the site", "write one such as /version.json"
	}
	return "", ""
}

// Minutes is a time that `darn heal` may take.
type Minutes int

func (m Minutes) check() (cause, remedy string) {
	if m < 1 || m > maxMinutes {
		return "is out of range", fmt.Sprintf("give a number from 1 to %d", maxMinutes)
	}
	return "", ""
}

// Count is a whole number from 0.
type Count int

func (c Count) check() (cause, remedy string) { return Amount(c).check() }

// Amount is a number from 0.
type Amount float64

func (a Amount) check() (cause, remedy string) {
	if a < 0 || math.IsNaN(float64(a)) {
		return "is out of range", "give 0 or more"
	}
	return "", ""
}
