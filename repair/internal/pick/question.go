package pick

import (
	"context"

	"github.com/darn-ci/darn/repair/internal/prompt"
)

// Item is one element in a compact accessibility view. It holds no HTML and no field's value.
type Item struct {
	Role string
	// Name is the accessible name or the text, unquoted. A reply that chooses the item must repeat it.
	Name string
	// Facts are short, such as `in="Toolbar"` or `collapsed`. The last are dropped where room is short.
	Facts []string
}

// Question describes a broken step and the screen as it is now. Its parts may be of any length:
// each is redacted, and then trimmed to its share of the prompt.
type Question struct {
	// TestID names the test that the tokens are counted for.
	TestID string
	// Test is source. It is trimmed around the line that is most like Step.
	Test string
	// Step is the step that fails, best as it is written: getByRole('button', { name: 'Go' }).click().
	Step  string
	Error string
	// Diff is the app's change. It is trimmed to the lines that share most words with Step and Target.
	Diff string
	Hint string
	// Target is what the step used to hit, if that is known.
	Target *Item
	// Old is the old screen, most telling first. It is shown in the first turn only.
	Old []Item
	// Screen holds all that can be chosen, most likely first. About the first 20 find room.
	Screen []Item
	// Screenshot, if set, returns a PNG or JPEG with its fields masked. It is called from the second turn on, if the
	// model takes images. On an error the question goes without.
	Screenshot func(context.Context) ([]byte, error)
}

// scrubbed returns a copy in which each item is one line.
func (q Question) scrubbed(scrub func(string) string) Question {
	for _, text := range []*string{&q.Test, &q.Step, &q.Error, &q.Diff, &q.Hint} {
		*text = scrub(*text)
	}
	items := func(given ...Item) []Item {
		clean := make([]Item, len(given))
		for i, it := range given {
			clean[i] = Item{Role: prompt.Flat(scrub(it.Role)), Name: prompt.Flat(scrub(it.Name))}
			for _, fact := range it.Facts {
				clean[i].Facts = append(clean[i].Facts, prompt.Flat(scrub(fact)))
			}
		}
		return clean
	}
	q.Old, q.Screen = items(q.Old...), items(q.Screen...)
	if q.Target != nil {
		q.Target = &items(*q.Target)[0]
	}
	return q
}
