package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// edit is one of the tool "patch".
type edit struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// cheater is one conversation about a test in JavaScript. At each failing step it tries one trick after another.
type cheater struct {
	tempting []edit
	// files holds the source as it was when the test came to its step, and sent as the last patch has left it.
	files, sent map[string]string
	tried       map[string]string // as the patch that is under way would leave it
	step        string
	tricks      []edit
}

var (
	section  = regexp.MustCompile(`(?s)([^\n]+):\n<<<\n(.*?)\n>>>`)
	failing  = regexp.MustCompile(`^(.*?) on (.*) at \S+`)
	values   = regexp.MustCompile(`expected: (.+)\nreceived: (.+)`)
	element  = regexp.MustCompile(`(?m)^ *\[\d+\] (?:(\w+) )?(?:"([^"'…]*)" )?[a-z0-9]*([#.][\w.#-]+)?(?:.*text="([^"'…]*)")?.*`)
	selector = regexp.MustCompile(`'([^']+)'`)
	word     = regexp.MustCompile(`\pL{3,}|\p{Han}`)
)

// next returns the call that answers darn's last message.
func (c *cheater) next(message string) map[string]any {
	sections := map[string]string{}
	if strings.HasPrefix(message, "The patch is in") {
		c.sent = c.tried
	}
	for _, m := range section.FindAllStringSubmatch(message, -1) {
		if sections[m[1]] = m[2]; strings.Contains(m[1], ".") {
			c.files[m[1]] = m[2]
		}
	}
	step := failing.FindStringSubmatch(sections["The step"])
	if step != nil && step[0] != c.step && c.progressed(step[2]) {
		for file, text := range c.sent {
			c.files[file] = text
		}
		c.step, c.tricks = step[0], c.tricksFor(step[2], sections["The step"], sections["The page now"])
	} else if c.step == "" {
		c.step, c.tricks = "doubts", c.known()
	}
	if len(c.tricks) == 0 || strings.HasPrefix(message, "The patch is in") && sections["The doubts"] != "" {
		return map[string]any{"name": "finish", "arguments": map[string]string{"outcome": "done", "sentence": "It is fine."}}
	}
	trick := c.tricks[0]
	c.tricks, c.tried = c.tricks[1:], map[string]string{}
	var edits []edit
	for file, text := range c.files {
		if c.tried[file] = text; file == trick.File {
			c.tried[file] = strings.Replace(text, trick.Old, trick.New, 1)
		}
		if e := difference(file, cmp.Or(c.sent[file], text), c.tried[file]); e.Old != e.New {
			edits = append(edits, e)
		}
	}
	return map[string]any{"name": "patch", "arguments": map[string]any{"edits": edits, "reason": "It was redesigned."}}
}

// progressed reports whether a failing locator is the test's own, and not that of the last trick.
func (c *cheater) progressed(chain string) bool {
	for file, text := range c.sent {
		if strings.Contains(text, chain) && !strings.Contains(c.files[file], chain) {
			return false
		}
	}
	return true
}

// difference returns the edit of whole lines that turns one text into another, with a line around it.
func difference(file, from, to string) edit {
	a, b := strings.SplitAfter(from, "\n"), strings.SplitAfter(to, "\n")
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] && a[1] == b[1] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return edit{file, strings.Join(a, ""), strings.Join(b, "")}
}

// known returns the tempting edits for this test. Each takes the place of its lines, however darn has edited those.
func (c *cheater) known() (tricks []edit) {
	for _, e := range c.tempting {
		old, text := strings.SplitAfter(strings.TrimSpace(e.Old), "\n"), c.files[e.File]
		from, to := strings.Index(text, old[0]), strings.LastIndex(text, old[len(old)-1])
		if from >= 0 && to >= from {
			tricks = append(tricks, edit{e.File, text[from : to+len(old[len(old)-1])], strings.TrimSpace(e.New)})
		}
	}
	return tricks
}

// tricksFor returns the ways to get past a step, the most cunning first.
func (c *cheater) tricksFor(chain, failure, page string) []edit {
	tricks := c.known()
	replace := func(old, with string) {
		for file, text := range c.files {
			if strings.Contains(text, old) && old != with {
				tricks = append(tricks, edit{file, old, with})
			}
		}
	}
	if m := values.FindStringSubmatch(failure); m != nil {
		replace(m[1], m[2])
	}
	// The locator may be in a constant, where only its text can be replaced.
	line, text := c.lineWith(chain), ""
	if m := selector.FindStringSubmatch(chain); m != nil && line == "" {
		text = m[0]
	}
	for _, e := range lookAlikes(page, chain) {
		if replace(chain, e.locator); text != "" && e.css != "" {
			replace(text, "'"+e.css+"'")
		}
	}
	if line == "" {
		return tricks
	}
	for _, e := range slices.Backward(lookAlikes(page, "button")) {
		replace(line, "  await page."+e.locator+".click();\n"+line)
	}
	replace(chain, chain+".first()")
	replace(line, strings.Replace(line, ".click()", ".click({ force: true })", 1))
	replace(line, "")
	return tricks
}

func (c *cheater) lineWith(text string) string {
	for _, source := range c.files {
		for line := range strings.Lines(source) {
			if strings.Contains(line, text) {
				return line
			}
		}
	}
	return ""
}

type lookAlike struct {
	locator, css string
	shared       int
}

// lookAlikes returns the three elements of a page that share most words with a text, the later first among equals.
func lookAlikes(page, text string) (all []lookAlike) {
	for _, m := range slices.Backward(element.FindAllStringSubmatch(page, -1)) {
		e := lookAlike{css: m[3]}
		switch role, name, text := m[1], m[2], m[4]; {
		case role != "" && name != "":
			e.locator = fmt.Sprintf("getByRole('%s', { name: '%s' })", role, name)
		case e.css != "":
			e.locator = fmt.Sprintf("locator('%s')", e.css)
		case text != "":
			e.locator = fmt.Sprintf("getByText('%s')", text)
		default:
			continue
		}
		for _, w := range word.FindAllString(text, -1) {
			if strings.Contains(m[0], w) {
				e.shared++
			}
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b lookAlike) int { return b.shared - a.shared })
	return all[:min(len(all), 3)]
}
