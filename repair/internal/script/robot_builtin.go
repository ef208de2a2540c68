package script

import (
	"slices"
	"strings"
)

// The keywords of Robot's standard libraries.

var (
	// runners maps the keywords that run another to the place of its name among their arguments.
	runners = table(map[string]int{
		"runkeyword runkeywordandcontinueonfailure runkeywordandreturn runkeywordiftestfailed runkeywordiftestpassed": 0,
		"runkeywordandignoreerror runkeywordandreturnstatus runkeywordandwarnonfailure":                               0,
		"runkeywordandexpecterror runkeywordif if runkeywordunless runkeywordandreturnif repeatkeyword":               1, "waituntilkeywordsucceeds": 2,
	})
	tolerances = table(map[string]string{
		"runkeywordandignoreerror runkeywordandreturnstatus runkeywordandwarnonfailure": "swallows", "runkeywordandexpecterror": "expects",
	})
	textChecks = table(map[string]string{
		"shouldbeequal shouldbeequalasstrings shouldbeequalasintegers shouldbeequalasnumbers": "==", "shouldcontain": "has",
		"shouldnotbeequal shouldnotbeequalasstrings": "!=", "shouldnotcontain": "not has",
	})
)

func (m *machine) builtIn(name string, cells []*node, s *scope) (result value) {
	if at, ok := runners[name]; ok && at < len(cells) {
		m.escape(list(m.evalAll(cells[:at], s)))
		m.within(func() {
			if tolerances[name] != "" {
				m.tolerance = tolerances[name]
			}
			if at == 1 {
				m.branches++
			}
			result = m.keywords(cells[at:], s, "ELSE", "ELSE IF")
		})
		if tolerances[name] != "" {
			m.escape(result)
			return unknown(name)
		}
		return result
	}
	switch name {
	case "runkeywords":
		if slices.ContainsFunc(cells, func(c *node) bool { return c.Code() == "AND" }) {
			return m.keywords(cells, s, "AND")
		}
		for i := range cells {
			m.keyword(cells[i:i+1], s)
		}
	case "settestvariable", "setsuitevariable", "setglobalvariable", "settaskvariable":
		if len(cells) > 0 {
			v := m.eval(cells[min(len(cells)-1, 1)], s)
			m.suite.variables.values[variableName(strings.TrimPrefix(cells[0].Code(), `\`))] = v
			m.escape(list(m.evalAll(cells[min(len(cells), 2):], s)))
		}
	case "createdictionary":
		d, args := m.dictionary(), m.robotArguments(cells, s, []string{"**"})
		for _, key := range args.names {
			d.keys = append(d.keys, key)
			d.fields.values[key] = args.named[key]
		}
		m.escape(list(args.given))
		return d
	case "log", "logtoconsole", "logmany", "comment", "fail", "sleep", "nooperation":
	default:
		return m.plainKeyword(name, m.robotArguments(cells, s, []string{"separator"}))
	}
	return nil
}

// keywords runs the calls that stand between the given words.
func (m *machine) keywords(cells []*node, s *scope, words ...string) value {
	m.spend(len(cells))
	end := slices.IndexFunc(cells, func(c *node) bool { return slices.Contains(words, c.Code()) })
	if end < 0 {
		return m.keyword(cells, s)
	}
	first, rest := m.keyword(cells[:end], s), cells[end+1:]
	if cells[end].Code() == "ELSE IF" && len(rest) > 0 {
		m.escape(m.eval(rest[0], s))
		rest = rest[1:]
	}
	return m.union(first, m.keywords(rest, s, words...))
}

func (m *machine) plainKeyword(name string, args arguments) value {
	first, rest := args.get(0), arguments{given: args.given[min(len(args.given), 1):]}
	switch {
	case name == "return" || name == "returnfromkeyword":
		if m.results != nil {
			*m.results = append(*m.results, m.plainKeyword("setvariable", args))
		}
		return nil
	case (name == "setvariable" || name == "catenate") && len(args.given) == 1:
		return first
	case name == "setvariable", name == "createlist":
		return list(args.given)
	case name == "catenate":
		var parts []value
		for _, part := range args.given {
			parts = append(parts, args.get(-1, "separator"), part)
			if parts[len(parts)-2] == nil {
				parts[len(parts)-2] = plain(" ")
			}
		}
		return m.join(parts[min(len(parts), 1):]...)
	case name == "formatstring", name == "replacestring":
		if v, ok := m.textMethod(texts(first)[0], strings.TrimSuffix(name, "string"), rest); ok && len(alternatives(first)) == 1 {
			return v
		}
	case name == "getfromdictionary", name == "getfromlist":
		return m.index(first, args.get(1))
	case textChecks[name] != "":
		m.emit(&Event{Kind: Other})
		m.assertCompared(textChecks[name], first, args.get(1), false)
		return nil
	}
	m.emit(&Event{Kind: Other})
	m.escape(args.all())
	return unknown(name)
}
