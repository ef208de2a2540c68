package patch

// Turns reports whether one label says the opposite of another, as Disable does of Enable. It is
// the test for a control that is acted on, whose label may otherwise change freely.
func Turns(from, to string) bool {
	word, _ := opposites(senseWords(from), senseWords(to))
	return word != ""
}
