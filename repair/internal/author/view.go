package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/values"
)

const maxViewed = 40

func stems(texts ...string) (all []string) {
	for _, word := range values.Words(strings.Join(texts, " ")) {
		if !slices.Contains(lexicon.StopWords, word) {
			all = append(all, cmp.Or(strings.TrimSuffix(word, "s"), word))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// view returns the elements that the model may choose from, the likeliest first. Plain text is among them, since
// it may be checked, or open a menu.
func (s *session) view() []int {
	screen, wanted := s.Screen, stems(s.request.resolved(s.part.Text))
	shared := func(texts ...string) (n int) {
		for _, stem := range stems(texts...) {
			n += flag(slices.Contains(wanted, stem))
		}
		return n
	}
	own, fresh := map[int]bool{}, map[int]bool{}
	for _, i := range texts(screen) {
		own[i] = true
	}
	if s.before != nil && path(s.before) == path(screen) {
		for _, i := range explore.Gained(s.before, screen) {
			fresh[i] = true
		}
	}
	var elements []int
	interest, layers := map[int]int{}, explore.Layers(screen)
	for i, e := range screen.Elements {
		control := screen.Control(i)
		usable := control == i || explore.Pressable(screen, i) ||
			screen.Nodes[i].Editable && !screen.Nodes[max(0, screen.Nodes[i].Parent)].Editable
		scrolls := screen.Nodes[i].Scrolls && e.Tag != "html"
		// A badge in a link can be checked by itself.
		text := own[i] && e.Tag != "label" && (control < 0 || e.Text != screen.Elements[control].Text)
		if !explore.Shown(e) || e.Tag == "option" || !usable && !scrolls && !text {
			continue
		}
		elements = append(elements, i)
		interest[i] = 4*shared(explore.Name(e), e.TestID, e.ID, e.Name) + 2*shared(e.Row, e.Section, e.NeighborText) +
			3*flag(fresh[i]) + 3*flag(screen.Within(i, layers...)) + 4*flag(scrolls) + 2*flag(screen.Nodes[i].Empty) +
			2*flag(usable != s.part.Checks) + flag(e.Row == "")
	}
	slices.SortStableFunc(elements, func(a, b int) int { return interest[b] - interest[a] })
	return elements[:min(len(elements), maxViewed)]
}

// flag is 1 for what holds, and otherwise 0.
func flag(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func isField(screen *page.Screen, i int) bool {
	e := screen.Elements[i]
	return e.Tag == "textarea" || e.Tag == "select" ||
		e.Tag == "input" && !slices.Contains([]string{"button", "checkbox", "radio"}, e.Role)
}

// present describes an element to the model. A field's value is never part of that.
func (s *session) present(i int) llm.Item {
	e, node := s.Screen.Elements[i], s.Screen.Nodes[i]
	item := llm.Item{Role: cmp.Or(e.Role, "text"), Name: s.masked(cmp.Or(e.Label, e.Text))}
	if node.Scrolls && s.Screen.Control(i) < 0 {
		item.Role, item.Name = "list", ""
	}
	if node.Editable || isField(s.Screen, i) || item.Name == "" {
		item.Name = s.masked(e.Label)
	}
	_, disabled := e.Attrs["disabled"]
	for _, state := range []struct {
		name  string
		holds bool
	}{
		{"scrolls", node.Scrolls}, {"required", node.Missing}, {"empty", node.Empty},
		{"filled", isField(s.Screen, i) && !node.Empty}, {"disabled", disabled},
		{"collapsed", e.Attrs["aria-expanded"] == "false"}, {"expanded", e.Attrs["aria-expanded"] == "true"},
	} {
		if state.holds {
			item.Facts = append(item.Facts, state.name)
		}
	}
	var options []string
	for _, option := range explore.Options(s.Screen, i) {
		options = append(options, s.Screen.Elements[option].Text)
	}
	facts := [][2]string{{"id", cmp.Or(e.TestID, e.ID)}, {"in", e.Section}}
	switch {
	case e.Tag == "select":
		facts = slices.Insert(facts, 0, [2]string{"options", strings.Join(options, ", ")})
	case e.Row != "" && e.Row != e.Text:
		facts = slices.Insert(facts, 0, [2]string{"row", e.Row})
	case s.Screen.Control(i) != i || item.Name == "":
		facts = append(facts, [2]string{"near", e.NeighborText})
	}
	for _, fact := range facts {
		if value := []rune(s.masked(fact[1])); len(value) > 0 {
			item.Facts = append(item.Facts, fmt.Sprintf("%s=%q", fact[0], string(value[:min(len(value), 50)])))
		}
	}
	return item
}

// masked puts the name of each environment variable in place of its value. It comes before any trimming, which could
// cut a secret past recognition.
func (s *session) masked(text string) string {
	const shortest = 3
	for _, v := range s.request.variables {
		if v.Source == compose.Environment && len(v.held) >= shortest && !v.Secret {
			text = strings.ReplaceAll(text, v.held, "$"+v.Name)
		}
	}
	return s.Secrets.Redact(text)
}

func (s *session) question() llm.Question {
	w := &llm.Writing{Checking: s.part.Checks, Page: s.masked(path(s.Screen) + " " + s.Screen.Title)}
	q := llm.Question{Test: s.request.String(), Step: s.part.Text, Writing: w}
	for _, v := range s.request.variables {
		switch {
		case v.Secret:
			w.Variables = append(w.Variables, "$"+v.Name+", a secret")
		case v.Source == compose.Environment || v.held == "":
			w.Variables = append(w.Variables, "$"+v.Name)
		default:
			w.Variables = append(w.Variables, fmt.Sprintf("$%s is %q", v.Name, s.masked(v.held)))
		}
	}
	s.viewed = s.view()
	for _, i := range s.viewed {
		q.Screen = append(q.Screen, s.present(i))
		if recorded := s.recorded(i); len(recorded) > 0 && s.Screen.Nodes[i].Empty && !s.part.Checks {
			q.Data = append(q.Data, llm.Datum{
				Name: cmp.Or(s.Screen.Elements[i].Label, s.Screen.Elements[i].Name), Value: recorded[0].Text,
			})
		}
	}
	return q
}

// recorded returns what real runs have put into a field like element i, the best first.
func (s *session) recorded(i int) []values.Value {
	if !isField(s.Screen, i) {
		return nil
	}
	return s.Values.For(values.FieldOf(s.Screen.Elements[i]))
}
