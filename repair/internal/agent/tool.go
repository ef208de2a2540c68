// Package agent is the one loop in which a model uses tools. A tool is a value, so darn mcp offers the same ones.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai/jsonschema"

	"github.com/darn-ci/darn/repair/internal/llm"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

// Tool is something that a model can have darn do.
type Tool struct {
	llm.Function
	// Run takes a JSON object. Any error but a Refusal ends the conversation.
	Run func(ctx context.Context, arguments string) (Answer, error)
}

// NewTool returns one whose arguments are the fields of a struct, with the tags json, description and enum.
func NewTool[A any](name, description string, run func(context.Context, A) (Answer, error)) Tool {
	definition, err := jsonschema.GenerateSchemaForType(*new(A))
	if err != nil {
		panic(err) // the type is darn's own
	}
	schema, _ := json.Marshal(definition) // it holds only texts
	return Tool{llm.Function{Name: name, Description: description, Parameters: schema},
		func(ctx context.Context, arguments string) (Answer, error) {
			var given A
			decoder := json.NewDecoder(strings.NewReader(cmp.Or(arguments, "{}")))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&given); err != nil {
				return Answer{}, Refuse("the arguments do not fit the tool: %v", err)
			}
			return run(ctx, given)
		}}
}

// Refusal is why a tool does not do what it was asked. The model is told, and may try something else.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Answer is what a tool, or the start of a conversation, tells a model.
type Answer struct {
	// Text is darn's own. What comes from the page or the tests belongs in Sections.
	Text     string
	Sections []Section
	Image    []byte
	// Outdates drops the passing sections of the earlier turns, and Ends ends the conversation.
	Outdates, Ends bool
}

// Section is a piece of material. One that is Passing is dropped once it is out of date, or room is short.
type Section struct {
	Title, Material string
	Passing         bool
}

// Say returns an answer with no material.
func Say(format string, args ...any) Answer { return Answer{Text: fmt.Sprintf(format, args...)} }

// With adds a section that stays.
func (a Answer) With(title, material string) Answer {
	a.Sections = append(a.Sections[:len(a.Sections):len(a.Sections)], Section{title, material, false})
	return a
}

// Showing adds a passing section.
func (a Answer) Showing(title, material string) Answer {
	a = a.With(title, material)
	a.Sections[len(a.Sections)-1].Passing = true
	return a
}

// Render returns an answer's text and sections, each passed through scrub.
func (a Answer) Render(scrub func(string) string) string {
	text := prompt.Defuse(scrub(a.Text)) + "\n"
	for _, s := range a.Sections {
		text += prompt.Section(prompt.Defuse(scrub(s.Title)), scrub(s.Material))
	}
	return cmp.Or(strings.TrimSpace(text), "(out of date)")
}
