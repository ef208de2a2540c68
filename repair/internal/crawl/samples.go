package crawl

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/values"
	"github.com/darn-ci/darn/repair/match"
)

var (
	longWord = regexp.MustCompile(`\pL{4,}`)
	// spares are for a field with a pattern that the usual value does not fit.
	spares = strings.Fields(`test Test TEST test1 1 12 123 1234 12345 123456 12345678 2025550100 202-555-0100
		AB ABC AB12 AB123 AB1234 AB-123 ABC123 AB-1234 ABC-123 ABC-1234`)
)

// valueFor returns a text that a field should accept: one that a real run used, or else one that is made up.
func (m *Model) valueFor(s *snapshot, i int) string {
	e := s.Elements[i]
	var candidates []string
	for _, used := range m.Values.For(values.FieldOf(e)) {
		candidates = append(candidates, used.Text)
	}
	usual := s.madeUp(i)
	if least, err := strconv.Atoi(e.Attrs["minlength"]); err == nil && least > len(usual) && least < 2000 {
		usual = strings.Repeat(usual, least/len(usual)+1)[:least]
	}
	if most, err := strconv.Atoi(e.Attrs["maxlength"]); err == nil && most > 0 && most < len(usual) {
		usual = usual[:most]
	}
	usual = strings.ToValidUTF8(usual, "")
	for _, text := range slices.Concat(candidates, []string{usual}, longWord.FindAllString(usual, 1),
		strings.Fields(e.Placeholder), spares) {
		if accepts(e, text) {
			return text
		}
	}
	return usual
}

func (s *snapshot) madeUp(i int) string {
	e := s.Elements[i]
	words := strings.Join(values.Words(strings.Join([]string{e.Type, e.Label, e.Name, e.Attrs["autocomplete"]}, " ")), " ")
	switch value := lexicon.SampleByType[e.Type]; {
	case s.Nodes[i].Editable:
		return "Sample text"
	case e.Type == "number" || e.Type == "range":
		if accepts(e, "2") && e.Attrs["step"] == "" {
			return "2"
		}
		return cmp.Or(e.Attrs["min"], e.Attrs["max"], "2")
	case e.Type == "date" && strings.Contains(words, "birth"):
		return "1990-06-15"
	case value != "" && !accepts(e, value):
		return cmp.Or(e.Attrs["max"], e.Attrs["min"], value)
	case value != "":
		return value
	case lexicon.Searching.MatchString(words):
		// A word from the last row finds something, and not everything.
		for at, row := range slices.Backward(s.Elements) {
			if word := longWord.FindString(row.Row); word != "" && s.shown(at) && explore.Record(s.Screen, at) {
				return word
			}
		}
		return "test"
	}
	for _, sort := range lexicon.SampleByName {
		if sort.Field.MatchString(words) {
			return sort.Value
		}
	}
	if label := s.general(e.Label); label != "" && len(label) < 20 && e.Label != e.Placeholder {
		return "Sample " + label
	}
	return "Sample text"
}

// accepts reports whether a text meets a field's own limits. A pattern that Go cannot read is taken as met.
func accepts(e match.Element, text string) bool {
	number := func(text string) (float64, bool) {
		n, err := strconv.ParseFloat(text, 64)
		return n, err == nil
	}
	outside := func(value, least, most string) bool {
		n, numeric := number(value)
		low, hasLow := number(least)
		high, hasHigh := number(most)
		if !numeric { // dates and times compare as texts
			return value < least || most != "" && value > most
		}
		return hasLow && n < low || hasHigh && n > high
	}
	_, numeric := number(text)
	pattern, err := regexp.Compile(`^(?:` + cmp.Or(e.Attrs["pattern"], ".*") + `)$`)
	return text != "" && (numeric || e.Type != "number") && (err != nil || pattern.MatchString(text)) &&
		!outside(text, e.Attrs["min"], e.Attrs["max"]) &&
		!outside(strconv.Itoa(len(text)), e.Attrs["minlength"], e.Attrs["maxlength"])
}

// sample returns the step that gives a file input a small file of a type that it accepts.
func sample(e match.Element, target locator.Chain) compose.Step {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))) // a buffer takes any write
	files := []compose.Step{
		{Value: "sample.txt", MIME: "text/plain", Content: "Sample text"},
		{Value: "sample.png", MIME: "image/png", Content: picture.String()},
		{Value: "sample.csv", MIME: "text/csv", Content: "name,count\nSample,2\n"},
		{Value: "sample.json", MIME: "application/json", Content: "{}"},
		{Value: "sample.pdf", MIME: "application/pdf", Content: "%PDF-1.1\n%%EOF\n"},
	}
	step := files[max(0, slices.IndexFunc(files, func(f compose.Step) bool {
		family, _, _ := strings.Cut(f.MIME, "/")
		accept := e.Attrs["accept"]
		return strings.Contains(accept, f.MIME) || strings.Contains(accept, family+"/*") ||
			strings.Contains(accept, strings.TrimPrefix(f.Value, "sample"))
	}))]
	step.Kind, step.Target = locator.Upload, target
	return step
}
