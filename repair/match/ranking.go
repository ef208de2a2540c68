package match

// Rename says that the app's diff turned one id, class, test id, attribute name or text into another.
type Rename struct{ Old, New string }

// Options narrow one search.
type Options struct {
	// Allowed says which current elements may be answers; nil allows all.
	// Landmarks still come from the whole screen.
	Allowed func(index int) bool
	// Blind is for an asserted element. Its text is not looked at, nor is anything that follows from
	// that text, so its identity must come from attributes, structure and surroundings.
	Blind bool
}

func (o Options) allows(index int) bool { return o.Allowed == nil || o.Allowed(index) }

// Clue is what a test says about an element of which there is no recording.
type Clue struct {
	Element Element  // only what the locator says
	Hints   []string // identifiers from the test, such as saveButton
	Action  string   // click, fill, check, selectOption, expect and so on
	List    bool     // answer with groups, as FindAll does
}

// Ranking is the answer to one search.
type Ranking struct {
	// Candidates are best first, at most ten. An element that the old screen had under another
	// identity is never among them.
	Candidates []Candidate
	None       float64 // the probability that the screen has no counterpart
	Sure       bool    // the first candidate can be acted on without asking anyone
	Doubt      string  // why the first candidate is not sure, as a short phrase; empty if it is
	Objection  bool    // the doubt is something about that candidate, and not just its odds
	Reworded   bool    // nothing but its place and build shows that the first candidate is no new control
	Hidden     bool    // Find is not sure, and one of the candidates is evidently the target, but hidden
}

// Candidate is one possible counterpart.
type Candidate struct {
	Index       int   // in the current screen
	Group       []int // the other nodes of the same control or, for a list, all its members
	Probability float64
	Why         []string // short phrases for a pull request, strongest first
}

const maxCandidates = 10
