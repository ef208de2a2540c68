package match

// Relabelling is how a control's new label relates to its old one.
type Relabelling int

// The kinds of Relabelling, from harmless to alarming.
const (
	Kept      Relabelling = iota // the same words, or their synonyms
	Reworded                     // it shares a word
	Unrelated                    // it shares none
	Replaced                     // each names a well-known action, and not the same one
)

// Relabelled compares two labels.
func Relabelled(was, now string) Relabelling {
	a, b := newPhrase(was), newPhrase(now)
	// "Send", "Continue" and "Save" all mean "go ahead".
	ahead := senseOf["save"] | senseOf["next"] | senseOf["send"] | senseOf["add"]
	switch w := compare(a, b, nil); {
	case w >= renumbered:
		return Kept
	case w == opposed, a.senses != 0 && b.senses != 0 && a.senses&b.senses == 0 && (a.senses&ahead == 0 || b.senses&ahead == 0):
		return Replaced
	case w == unrelated:
		return Unrelated
	}
	return Reworded
}
