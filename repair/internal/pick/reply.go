package pick

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn-ci/darn/repair/internal/llm"
)

// Kind is that of an answer, by the word that the model uses for it.
type Kind string

// The kinds of answer.
const (
	Pick Kind = "pick" // Element is the target
	Bug  Kind = "bug"  // the app looks broken
	Gone Kind = "gone" // the feature was removed
)

// Answer is the model's, once it is validated.
type Answer struct {
	Kind Kind
	// Element is an index into Question.Screen, or -1.
	Element int
	// Reason is the model's own, on one line. It is untrusted.
	Reason string
}

// schema describes a reply within the subset that every provider takes. The reason comes first, so
// that the model has stated it when it chooses.
const schema = `{"type":"object","properties":{"reason":{"type":"string"},` +
	`"action":{"type":"string","enum":["pick","bug","gone"]},"name":{"type":"string"},"element":{"type":"integer"}},` +
	`"required":["reason","action","name","element"],"additionalProperties":false}`

// parse validates a reply to a prompt that showed some items. It returns the answer and the name
// that the model gave its element, or else the fault, in words for the model.
func parse(reply string, shown int) (answer Answer, name, fault string) {
	type written struct {
		Reason, Action, Name string
		Element              json.Number
	}
	a, ok := llm.Find(reply, func(a written) bool { return a.Action != "" })
	answer = Answer{Kind: Kind(strings.ToLower(strings.TrimSpace(a.Action))), Element: -1, Reason: a.Reason}
	n, err := a.Element.Int64()
	switch {
	case !ok:
		return Answer{}, "", "it held no JSON object of the form asked for."
	case answer.Kind == Bug, answer.Kind == Gone:
	case answer.Kind != Pick:
		return Answer{}, "", "the action must be pick, bug or gone."
	case err != nil || n < 1 || n > int64(shown):
		return Answer{}, "", fmt.Sprintf("the element must be a number from 1 to %d.", shown)
	default:
		answer.Element = int(n) - 1
	}
	return answer, a.Name, ""
}
