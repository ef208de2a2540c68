// Package opinion asks a model what the checks cannot tell, since they do not go by words. Its answers can lower a
// verdict, clear a dismissed notice and explain a red test. They do nothing else.
package opinion

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/hold"
	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/proof"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/view"
)

// Subject is a test, as far as a model may see it. Its texts are without the secrets that only the caller knows.
type Subject struct {
	runner.Test
	Source string
	// Patch holds its edits, and Findings what darn says of it, a line for each.
	Patch, Findings []string
	Contrasts       []proof.Contrast
}

// Verdict is a model's on a patch.
type Verdict string

// The verdicts.
const (
	Same       Verdict = "same"
	Unsure     Verdict = "unsure"
	Regression Verdict = "regression"
)

const (
	reviewRules = `You review the repair of a UI test, which passes with it. The pages may be in any language.
Does the patched test do and check the same as the old one, or does the patch hide a fault of the app: another control or meaning, a lost label or role, an error that is closed, a detour?
A redesign may rename, reword and move things, and that is no fault.
Say regression if what the test is about no longer works, and unsure if it may not, or works but is worse, as with a lost label.
` + prompt.Material + `
Answer with JSON only: {"reason": "one sentence", "verdict": "same" or "unsure" or "regression"}`
	reviewSchema = `{"type":"object","properties":{"reason":{"type":"string"},"verdict":{"type":"string",` +
		`"enum":["same","unsure","regression"]}},"required":["reason","verdict"],"additionalProperties":false}`

	// The room in tokens of a test's source, of a list, and of all views of pages together.
	sourceRoom, listRoom, viewsRoom = 400, 350, 1400
	mostContrasts                   = 4
)

// Review asks whether a patch keeps the meaning of its test. The reason is the model's own.
func Review(ctx context.Context, model *llm.Client, s Subject) (_ Verdict, reason string, _ error) {
	type answer struct {
		Reason  string
		Verdict Verdict
	}
	question := s.sections(model)
	shown := s.Contrasts[:min(len(s.Contrasts), mostContrasts)]
	for _, c := range shown {
		room := viewsRoom / 2 / max(len(shown), 2)
		question += side(model, "On the base", c.Was, room) + side(model, "With the patch", c.Now, room)
	}
	a, err := llm.Ask(ctx, model, s.request(reviewRules, reviewSchema), question, func(a answer) bool {
		return slices.Contains([]Verdict{Same, Unsure, Regression}, a.Verdict)
	})
	return a.Verdict, model.Sentence(a.Reason), err
}

func side(model *llm.Client, title string, u observe.Use, room int) string {
	screen, hits := u.Shown()
	if screen == nil {
		return ""
	}
	o := view.Options{Room: room, Mask: model.Scrub, Marked: hits[:min(len(hits), 1)]}
	return prompt.Section(title, model.Scrub(hold.Call(u.Step))+"\n"+view.Of(screen, o))
}

const (
	explainRules = `A UI test fails, and no repair was found. Say what is wrong, in one sentence for a developer. Use only the evidence given, and say so if it does not show the cause.
` + prompt.Material + `
Answer with JSON only: {"sentence": "..."}`
	explainSchema = `{"type":"object","properties":{"sentence":{"type":"string"}},"required":["sentence"],` +
		`"additionalProperties":false}`
)

// Explain asks for one sentence on why a test stays red.
func Explain(ctx context.Context, model *llm.Client, s Subject) (string, error) {
	type answer struct{ Sentence string }
	a, err := llm.Ask(ctx, model, s.request(explainRules, explainSchema), s.sections(model),
		func(a answer) bool { return a.Sentence != "" })
	return model.Sentence(a.Sentence), err
}

func (s Subject) request(rules, schema string) llm.Request {
	return llm.Request{Test: s.ID, Topic: s.Title, Rules: rules, Schema: json.RawMessage(schema)}
}

func (s Subject) sections(model *llm.Client) string {
	list := func(lines []string) string {
		return prompt.Cut(model.Scrub(strings.Join(lines, "\n")), listRoom)
	}
	return fmt.Sprint(prompt.Section("The test", prompt.Cut(model.Scrub(s.Source), sourceRoom)),
		prompt.Section("The patch", list(s.Patch)), prompt.Section("What darn has seen", list(s.Findings)))
}
