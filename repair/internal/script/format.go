package script

import (
	"regexp"
	"strconv"
	"strings"
)

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{(\w*)[^{}]*\}|%%|%(?:\((\w+)\)|(\d+)\$)?[sd]`)

// textMethod evaluates a method of a string, and reports whether darn knows it.
func (m *machine) textMethod(t Text, name string, args arguments) (value, bool) {
	switch name {
	case "format", "formatted":
		return m.format(t, args), true
	case "concat":
		return m.join(t, args.get(0)), true
	case "equals":
		return m.compare("==", args.get(0), t), true
	case "replace":
		before, after, found := strings.Cut(t.String(), texts(args.get(0))[0].String())
		if found && t.Known() && !strings.Contains(after, texts(args.get(0))[0].String()) {
			m.escape(args.get(0))
			return m.join(t.slice(0, len(before)), passed(args.get(1)), t.slice(len(t.String())-len(after), len(t.String()))), true
		}
	}
	return nil, false
}

// format fills in a template with {} or %s in it.
func (m *machine) format(template Text, args arguments) value {
	if !template.Known() {
		m.escape(append(args.all(), template))
		return unknown("a formatted text")
	}
	own := func(from, to int) value {
		part := template.slice(from, to)
		for i := range part {
			part[i].passed = false
		}
		return part
	}
	text, done, next := template.String(), 0, 0
	var parts []value
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		if mark := text[at[0]:at[1]]; mark == "{{" || mark == "}}" || mark == "%%" {
			parts = append(parts, own(done, at[0]+1))
			done = at[1]
			continue
		}
		name := placeholder.ReplaceAllString(text[at[0]:at[1]], "$1$2$3")
		position, err := strconv.Atoi(name)
		switch {
		case err != nil:
			position, next = next, next+1
		case at[6] >= 0:
			position-- // Java counts from 1
		}
		parts = append(parts, own(done, at[0]), passed(args.get(position, name)))
		done = at[1]
	}
	return m.join(append(parts, own(done, len(text)))...)
}
