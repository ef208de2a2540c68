package llm

import "context"

// Item is one element in a compact accessibility view. It holds no HTML and no field's value.
type Item struct {
	Role string
	// Name is the accessible name or the text, unquoted. A reply that chooses the item must repeat it.
	Name string
	// Facts are short, such as `in="Toolbar"` or `collapsed`. The last are dropped where room is short.
	Facts []string
}

// Datum is a value that the suite already uses. One that looks secret is not shown to the model.
type Datum struct{ Name, Value string }

// Question describes a broken step and the screen as it is now. Its parts may be of any length:
// each is redacted, and then trimmed to its share of the prompt.
type Question struct {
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
	// Data is for a newly required field, most fitting first.
	Data []Datum
	// Screenshot, if set, returns a PNG or JPEG of at most 2 MiB with its fields masked. It is called
	// from the second turn on, if the model takes images. On an error the question goes without.
	Screenshot func(context.Context) ([]byte, error)
	// PickOnly allows only Pick, Bug and Gone.
	PickOnly bool
	// Writing, if set, makes it a question about a new test: Test is then the whole request in a person's words, and Step
	// the part of it that is to be done now. Of the other fields, only Screen and Data are used.
	Writing *Writing
}
