package outline

import (
	"regexp"
	"slices"
	"strings"
)

// locating matches the names of the calls that build a locator or find an element, and do nothing else.
var locating = regexp.MustCompile(`^(getby\w+|(frame)?locator|filter|nth|first|last|and|or|contentframe|` +
	`findelements?|\$\$?|compile|id|name|xpath|css(selector)?|(class|tag)name|(partial)?linktext|accessibilityid)$`)

// inlineNew returns a block without the declarations that only give a name to a text or a locator. Their values take
// the place of those names in its other statements.
func inlineNew(before, after []*Statement, taken func(string) bool) []*Statement {
	for i := 0; i < len(after); i++ {
		declaration := after[i]
		if !isPlain(declaration.value) || mentions(before, declaration.Name) || taken(declaration.Name) {
			continue
		}
		if old := renamed(declaration, before, after); old != nil {
			substitute(after, declaration, []Token{old.nameToken()})
			declaration.replace(declaration.nameToken(), []Token{old.nameToken()})
			declaration.Name = old.Name
			continue
		}
		if rest := slices.Delete(slices.Clone(after), i, i+1); substitute(rest, declaration, declaration.value) {
			after, i = rest, i-1
		}
	}
	return after
}

// isPlain reports whether a value is a text, a number or a locator, so that it is the same wherever it is worked out.
func isPlain(value []Token) bool {
	if len(value) == 1 {
		return value[0].Kind == Text || value[0].Kind == Number
	}
	depth := 0
	for i, t := range value {
		switch {
		case t.Value == "(" && i > 0 && !locating.MatchString(value[i-1].Word), t.Kind == Block:
			return false
		case t.Value == "(":
			depth++
		case t.Value == ")":
			depth--
		case depth == 0 && t.Kind == Mark && t.Value != ".":
			return false
		}
	}
	last := len(value) - 1
	return last > 0 && (value[last].Value == ")" || value[last].Value == "first" || value[last].Value == "last")
}

// mentions reports whether a name may be used in some statements, other than as that of a member.
func mentions(statements []*Statement, name string) (found bool) {
	Walk(statements, func(s *Statement) bool {
		for i, t := range s.Tokens {
			found = found || t.Value == name && (i == 0 || s.Tokens[i-1].Value != ".") ||
				t.holes && strings.Contains(fold(t.Value), fold(name))
		}
		return !found
	})
	return found
}

// renamed returns the old declaration that a new one repeats under another name, or nil.
func renamed(declaration *Statement, before, after []*Statement) *Statement {
	for _, old := range before {
		if slices.Equal(values(old.value), values(declaration.value)) && !mentions(after, old.Name) {
			return old
		}
	}
	return nil
}

func (s *Statement) nameToken() Token {
	t := s.Tokens[slices.IndexFunc(s.Tokens, func(t Token) bool { return t.Value == s.Name })]
	t.Kind = Variable
	return t
}

// substitute puts a value in the place of each use of a declared name, and reports whether there was one.
func substitute(statements []*Statement, declaration *Statement, value []Token) (used bool) {
	Walk(statements, func(s *Statement) bool {
		s.key = ""
		for _, t := range slices.Clone(s.Tokens) {
			if t.Kind == Variable && t.Value == declaration.Name && s != declaration {
				s.replace(t, value)
				s.Inlined = slices.Compact(slices.Concat(s.Inlined, declaration.Inlined, []*Statement{declaration}))
				used = true
			}
		}
		return true
	})
	return used
}

// replace puts a value in the place of one of the statement's tokens.
func (s *Statement) replace(old Token, value []Token) {
	for _, tokens := range []*[]Token{&s.Tokens, &s.value} {
		at := slices.IndexFunc(*tokens, func(t Token) bool { return t.start == old.start && t.Value == old.Value })
		if at < 0 {
			continue
		}
		from, value := at, slices.Clone(value)
		if at > 0 && (*tokens)[at-1].Value == "*" && value[0].Value == "(" { // Python spreads a tuple into arguments
			from, value = at-1, value[1:len(value)-1]
		}
		value[0].gap = (*tokens)[from].gap
		*tokens = slices.Concat((*tokens)[:from], value, (*tokens)[at+1:])
	}
}
