package locator

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Playwright turns every locator into one selector, and its traces have only that.

var (
	traceValue     = `"(?:[^"\\]|\\.)*"[is]?|/(?:[^/\\]|\\.)+/[a-z]*`
	tracePart      = regexp.MustCompile(`=(?:` + traceValue + `)(\]|$| )|` + quoted + `|>>`)
	traceAttribute = regexp.MustCompile(`\[([\w-]+)=(` + traceValue + `|[^\]]*)\]`)
)

// FromSelector returns the chain for one of Playwright's own selectors, in the form that Canonical has.
func FromSelector(selector string) (chain Chain) {
	for _, part := range selectorParts(selector, tracePart) {
		chain = append(chain, fromPart(part))
	}
	return chain
}

func fromPart(part string) Link {
	engine, body, _ := strings.Cut(part, "=")
	attributes := traceAttribute.FindAllStringSubmatch(body, -1)
	switch name := strings.TrimPrefix(engine, "internal:"); {
	case engine == "nth":
		return Link{Method: "nth", Arg: Value{Kind: Literal, Text: body}}
	case engine == "visible":
		return Link{Method: "filter"}.With("visible", Value{Kind: Literal, Text: body})
	case name == engine:
	case name == "control":
		return Link{Method: "contentFrame"}
	case name == "text", name == "label":
		return worded(Link{Method: "getBy" + capitalized(name)}, "", body)
	case name == "has-text", name == "has-not-text":
		return worded(Link{Method: "filter"}, optionName(name), body)
	case name == "has", name == "has-not", name == "and", name == "or", name == "chain":
		inner, _ := fromText(body)
		nested := Value{Kind: Nested, Chain: FromSelector(inner.Text)}
		if strings.HasPrefix(name, "has") {
			return Link{Method: "filter"}.With(optionName(name), nested)
		}
		return Link{Method: strings.Replace(name, "chain", "locator", 1), Arg: nested}
	case name == "testid" && len(attributes) == 1:
		value, _ := fromText(attributes[0][2])
		return Link{Method: "getByTestId", Arg: value}
	case name == "attr" && len(attributes) == 1:
		return worded(Link{Method: "getBy" + strings.Replace(capitalized(attributes[0][1]), "Alt", "AltText", 1)}, "",
			attributes[0][2])
	case name == "role":
		role, _, _ := strings.Cut(body, "[")
		l := Link{Method: "getByRole", Arg: Text(role)}
		for _, a := range attributes {
			l = worded(l, optionName(a[1]), a[2])
		}
		return l.sorted()
	}
	return Link{Method: "locator", Arg: Text(part)}
}

func capitalized(s string) string { return strings.ToUpper(s[:min(len(s), 1)]) + s[min(len(s), 1):] }

func optionName(dashed string) string {
	words := strings.Split(dashed, "-")
	for i := 1; i < len(words); i++ {
		words[i] = capitalized(words[i])
	}
	return strings.Join(words, "")
}

// fromText reads "text"i, "text"s, /pattern/ or a bare word.
func fromText(s string) (v Value, exact bool) {
	switch end := strings.LastIndexAny(s, `"/`); {
	case end <= 0:
		return Value{Kind: Literal, Text: s}, false
	case s[0] == '/':
		return Value{Kind: Regexp, Text: s[1:end], Flags: s[end+1:]}, false
	case json.Unmarshal([]byte(s[:end+1]), &v.Text) != nil:
		v.Text = s[1:end]
	}
	return Text(v.Text), strings.HasSuffix(s, `"s`)
}

// worded sets a link's argument, or else an option.
func worded(l Link, option, text string) Link {
	value, exact := fromText(text)
	if option == "" {
		l.Arg = value
	} else {
		l = l.With(option, value)
	}
	if exact {
		return l.exact()
	}
	return l
}

func (l Link) sorted() Link {
	l.Options = slices.SortedFunc(slices.Values(l.Options), func(a, b Option) int {
		return strings.Compare(b.Name, a.Name)
	})
	return l
}

// Canonical returns the chain as it would be read from its selector, where several ways to write it have become one.
func (c Chain) Canonical() (chain Chain) {
	for _, l := range c {
		plain := Link{Method: l.Method, Arg: l.Arg}
		plain.Arg.Chain = l.Arg.Chain.Canonical()
		switch {
		case l.Method == "first":
			chain = append(chain, Link{Method: "nth", Arg: Number(0)})
		case l.Method == "last":
			chain = append(chain, Link{Method: "nth", Arg: Number(-1)})
		case l.Method == "frameLocator":
			chain = append(append(chain, FromSelector(l.Arg.Text)...), Link{Method: "contentFrame"})
		case l.Method == "locator" && l.Arg.Kind == String:
			chain = append(chain, FromSelector(l.Arg.Text)...)
		case l.Method == "locator":
			chain = append(chain, plain)
		case l.Method != "filter":
			plain.Options = slices.DeleteFunc(slices.Clone(l.Options), func(o Option) bool {
				return o.Name == "exact" &&
					(o.Value.Text != "true" || len(Chain{l}.Words()) == 0 || Chain{l}.Words()[0].Kind != String)
			})
			chain = append(chain, plain.sorted())
			continue
		}
		for _, name := range []string{"hasText", "hasNotText", "has", "hasNot", "visible"} {
			if v := l.Option(name); v.Kind != "" {
				v.Chain = v.Chain.Canonical()
				chain = append(chain, Link{Method: "filter"}.With(name, v))
			}
		}
	}
	return chain
}
