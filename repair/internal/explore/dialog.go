package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/match"
)

// Layers returns the dialogs and overlays of a screen that hold a control, the topmost first.
func Layers(s *page.Screen) (layers []int) {
	for i, e := range s.Elements {
		marked := e.Role == "dialog" || e.Role == "alertdialog" || s.Nodes[i].Modal ||
			(s.Control(i) < 0 && e.Tag != "body" && e.Tag != "html" && !e.Native() &&
				lexicon.LayerName.MatchString(e.Class+" "+e.ID+" "+e.TestID))
		floats := s.Nodes[i].Floats &&
			!slices.Contains([]string{"banner", "navigation", "complementary", "main", "menu", "listbox"}, e.Role)
		if (marked || floats) && Shown(e) && !s.Within(i, layers...) && len(buttons(s, i)) > 0 {
			layers = append(layers, i)
		}
	}
	slices.Reverse(layers)
	return layers
}

// Modal reports whether a layer shuts out the rest of the page.
func Modal(s *page.Screen, layer int) bool {
	for i, e := range s.Elements {
		_, inert := e.Attrs["inert"]
		if s.Within(i, layer) && s.Nodes[i].Modal && Shown(e) ||
			(inert || e.Attrs["aria-hidden"] == "true") && Shown(e) && e.Height > 20 && len(buttons(s, i)) > 0 {
			return true
		}
	}
	return false
}

func buttons(s *page.Screen, container int) (all []int) {
	for i := container + 1; i < len(s.Elements) && s.Within(i, container); i++ {
		if Shown(s.Elements[i]) && Pressable(s, i) {
			all = append(all, i)
		}
	}
	return all
}

// Question judges the text of a dialog that came up after a click on what intent names. It is
// answered only if it asks about just that. warns is set if it warns of something.
func Question(text, intent string) (answer, warns bool) {
	// Only its first sentence says what is to be done; the rest tells of the consequences.
	asked := text
	if end := strings.IndexAny(text, "?.!"); end >= 0 {
		asked = text[:end]
	}
	return !lexicon.Trouble.MatchString(text) && (!Harmful(asked, intent) ||
		Harmful(intent, "") && match.Overlap(firstWord(intent), text) > 0), lexicon.Warning.MatchString(text)
}

func firstWord(s string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	return word
}

// Confirmation returns the button with which a layer confirms what intent names, or -1.
func Confirmation(s *page.Screen, layer int, intent string) (button int, warns bool) {
	all := buttons(s, layer)
	named := func(pattern *regexp.Regexp) func(int) bool {
		return func(i int) bool { return pattern.MatchString(Name(s.Elements[i])) }
	}
	text := s.Elements[layer].Text
	for _, i := range all {
		if at := strings.LastIndex(text, Name(s.Elements[i])); at >= 0 {
			text = text[:at] + text[at+len(Name(s.Elements[i])):]
		}
	}
	answer, warns := Question(text, intent)
	if !answer ||
		(!lexicon.Question.MatchString(s.Elements[layer].Text) && !slices.ContainsFunc(all, named(lexicon.Refusal))) {
		return -1, false
	}
	agreeing := slices.DeleteFunc(all, func(i int) bool {
		name := Name(s.Elements[i])
		repeated := name != "" &&
			(match.Overlap(firstWord(intent), name) == 1 || match.Relabelled(firstWord(intent), firstWord(name)) == match.Kept)
		// Asked whether to cancel an order, a plain Cancel backs out.
		backsOut := named(lexicon.Refusal)(i) && (!repeated || !strings.Contains(name, " "))
		return backsOut || (!repeated && !named(lexicon.Assent)(i)) || Forbidden(s, i, intent) != ""
	})
	if len(agreeing) != 1 {
		return -1, false
	}
	return agreeing[0], warns
}

// Dismisses reports whether a label is one that only gets a notice out of the way.
func Dismisses(label string) bool {
	return slices.ContainsFunc(lexicon.Dismissals, func(pattern *regexp.Regexp) bool { return pattern.MatchString(label) })
}

// Dismissal returns the button that gets a layer out of the way, or -1. An error is never put away.
func Dismissal(s *page.Screen, layer int) int {
	if Troubled(s, layer) {
		return -1
	}
	for _, pattern := range lexicon.Dismissals {
		for _, i := range buttons(s, layer) {
			e := s.Elements[i]
			name := Name(e)
			if name == "" && strings.Contains(strings.ToLower(e.Class+e.ID+e.TestID), "close") {
				name = "Close"
			}
			if pattern.MatchString(name) && Forbidden(s, i, "") == "" {
				return i
			}
		}
	}
	// In any language, a dialog with a single button only wants to be acknowledged.
	if all := buttons(s, layer); len(all) == 1 && s.Elements[all[0]].Role == "button" && Forbidden(s, all[0], "") == "" {
		return all[0]
	}
	return -1
}

// Troubled reports whether a layer tells of an error.
func Troubled(s *page.Screen, layer int) bool {
	return lexicon.Trouble.MatchString(s.Elements[layer].Text)
}
