package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/compose"
	"github.com/darn-ci/darn/repair/internal/explore"
	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/page"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/values"
	"github.com/darn-ci/darn/repair/internal/view"
)

func stems(texts ...string) (all []string) {
	for _, word := range values.Words(strings.Join(texts, " ")) {
		if !slices.Contains(lexicon.StopWords, word) {
			all = append(all, cmp.Or(strings.TrimSuffix(word, "s"), word))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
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

// recorded returns what real runs have put into a field like element i, the best first.
func (s *session) recorded(i int) []values.Value {
	if !isField(s.Screen, i) {
		return nil
	}
	return s.Values.For(values.FieldOf(s.Screen.Elements[i]))
}

// opening tells the model of the part to do.
func (s *session) opening() agent.Answer {
	var variables, data []string
	for _, v := range s.request.variables {
		switch {
		case v.Secret:
			variables = append(variables, "$"+v.Name+", a secret")
		case v.Source == compose.Environment || v.held == "":
			variables = append(variables, "$"+v.Name)
		default:
			variables = append(variables, fmt.Sprintf("$%s is %q", v.Name, s.masked(v.held)))
		}
	}
	for i, e := range s.Screen.Elements {
		recorded := s.recorded(i)
		if len(recorded) > 0 && explore.Shown(e) && s.Screen.Nodes[i].Empty && !s.part.Checks && !values.Secret(values.FieldOf(e)) {
			data = append(data, s.masked(fmt.Sprintf("%s = %q", cmp.Or(e.Label, e.Name), recorded[0].Text)))
		}
	}
	return s.showPage(agent.Answer{}.With("The request", s.request.String()).With("Variables", strings.Join(variables, "\n")).
		With("Recorded data", strings.Join(prompt.Fit(data, s.kit.Room/4), "\n")).With("The part to do now", s.part.Text))
}

// showPage adds a view of the page to an answer, with most room for what is new or has the part's words.
func (s *session) showPage(a agent.Answer) agent.Answer {
	o := view.Options{Words: stems(s.request.resolved(s.part.Text))}
	if s.before != nil && path(s.before) == path(s.Screen) {
		o.Fresh = explore.Gained(s.before, s.Screen)
	}
	return a.Showing("The page", s.kit.View(s.tools, o))
}
