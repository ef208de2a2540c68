package reason

// What the source of a patch that darn did not write shows. Each takes the place of an edit, and what it does.
var (
	EditBlunts  = &Kind{Undecided, "%s makes the test blunter: %s", "Take that edit out, or have a person answer for it."}
	EditDoubted = &Kind{cause: Unproved, sentence: "%s: %s"}
)
