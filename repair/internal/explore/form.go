package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/secret"
	"github.com/darn-ci/darn/repair/match"
)

// Wanted returns the empty fields that the page demands before the control submit will work.
// said holds the texts that came up when it was tried.
func Wanted(s *page.Screen, submit int, said []string) (fields []int) {
	form := s.Closest(submit, func(i int) bool { return s.Elements[i].Tag == "form" || s.Elements[i].Role == "dialog" })
	groups := map[string]bool{}
	for i, e := range s.Elements {
		if !s.Nodes[i].Empty || !Shown(e) || e.Role == "button" || (form >= 0 && !s.Within(i, form)) ||
			(e.Role == "radio" && groups[e.Name]) {
			continue
		}
		named := slices.ContainsFunc(said, func(text string) bool {
			return lexicon.Demand.MatchString(text) &&
				(match.Overlap(e.Label, text) >= 0.5 || (len(text) < 30 && strings.Contains(e.NeighborText, text)))
		})
		flagged := e.Role != "radio" && (e.Attrs["aria-required"] == "true" || e.Attrs["aria-invalid"] == "true")
		if s.Nodes[i].Missing || flagged || named {
			fields, groups[e.Name] = append(fields, i), true
		}
	}
	return fields
}

// Datum is a value that the suite already uses.
type Datum struct{ Name, Value string }

// Fitting returns the data that fit a field, the best first.
func Fitting(e match.Element, data []Datum) []Datum {
	fit := func(d Datum) float64 {
		key := d.Name[strings.LastIndex(d.Name, ".")+1:]
		for _, shape := range lexicon.FieldShapes {
			if shape.Field.MatchString(spaced(e.Type, e.Label, e.Name)) {
				if !shape.Value.MatchString(d.Value) {
					return 0
				}
				if shape.Field.MatchString(spaced(key)) && shape.Example != "1" {
					return 1 + match.Overlap(e.Label, d.Name)
				}
				break
			}
		}
		if match.Overlap(key, e.Label+" "+e.Name) < 1 {
			return 0
		}
		return max(match.Overlap(e.Label, d.Name), match.Overlap(e.Name, d.Name))
	}
	data = slices.DeleteFunc(slices.Clone(data), func(d Datum) bool { return d.Value == "" || fit(d) <= 0.5 })
	slices.SortStableFunc(data, func(a, b Datum) int { return cmp.Compare(fit(b), fit(a)) })
	return data
}

// Private reports whether a field takes a secret, a means of payment or an amount. darn fills in none of those.
func Private(e match.Element) bool {
	names := spaced(e.Type, e.Label, e.Name, e.LocalID(), e.Attrs["autocomplete"])
	return secret.Sensitive(names) || lexicon.Payment.MatchString(names)
}

// Filling returns the action, without its locator, that satisfies a field, and the name of the datum
// that it uses, if any. It reports false if darn will not fill the field.
func Filling(s *page.Screen, field int, data []Datum) (action locator.Action, from string, ok bool) {
	e := s.Elements[field]
	if Private(e) {
		return action, "", false
	}
	fitting := Fitting(e, data)
	switch {
	case e.Role == "checkbox" || e.Role == "radio":
		return locator.Action{Method: locator.Check}, "", Forbidden(s, field, "") == ""
	case e.Tag == "select":
		options := Options(s, field)
		for _, d := range fitting {
			if Option(s, options, d.Value) >= 0 {
				return locator.Action{Method: locator.Select, Value: d.Value}, d.Name, true
			}
		}
		for _, i := range options {
			_, disabled := s.Elements[i].Attrs["disabled"]
			if value, set := s.Elements[i].Attrs["value"]; !disabled && (value != "" || !set) && s.Elements[i].Text != "" {
				return locator.Action{Method: locator.Select, Value: s.Elements[i].Text}, "", true
			}
		}
		return action, "", false
	case len(fitting) > 0:
		return locator.Action{Method: locator.Fill, Value: fitting[0].Value}, fitting[0].Name, true
	}
	for _, shape := range lexicon.FieldShapes {
		if shape.Field.MatchString(spaced(e.Type, e.Label, e.Name)) {
			return locator.Action{Method: locator.Fill, Value: cmp.Or(e.Attrs["min"], shape.Example)}, "", true
		}
	}
	return locator.Action{Method: locator.Fill, Value: "Test value"}, "", true
}

// Options returns the options of a select.
func Options(s *page.Screen, list int) (options []int) {
	for i := list + 1; i < len(s.Elements) && s.Within(i, list); i++ {
		if s.Elements[i].Tag == "option" {
			options = append(options, i)
		}
	}
	return options
}

// Option returns the first of the elements that has the given value or label, or -1.
func Option(s *page.Screen, elements []int, chosen string) int {
	for _, control := range []bool{true, false} {
		for _, i := range elements {
			e := s.Elements[i]
			if (s.Control(i) == i || !control) && e.Role != "listbox" && e.Role != "list" &&
				slices.Contains([]string{Name(e), e.Attrs["value"], e.Attrs["data-value"]}, chosen) {
				return i
			}
		}
	}
	return -1
}
