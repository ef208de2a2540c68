package reason

const (
	mendCheck Advice = "Give that check a locator that can still find its element, and run again."
	keepCheck Advice = "Keep the check as it was."
)

// Why a check of the test can no longer fail.
var (
	MissesIt = &Kind{
		Undecided, "%s would pass whatever the page shows: it no longer finds %s while that is there", mendCheck,
	}
	DeadName        = &Kind{Undecided, "%s would pass whatever the page shows: it looks for %q, which %s", mendCheck}
	NoLongerChecked = &Kind{Undecided, "the test no longer checks %s", keepCheck}
	OtherCheck      = &Kind{Undecided, "the check of %s is %s, and used to be %s", keepCheck}

	TrueAllAlong   = doubt("the check of %s is now true even before %s, which used to make it true")
	TrueBefore     = doubt("the check of %s asks for less than it did, and is true even before %s")
	NeverThere     = doubt("%s used to find %s earlier in the test, and now finds nothing at any time")
	AbsenceChanged = unproved("%s checks for absence, which any wrong locator would pass, " +
		"and nothing shows that it is right")
	NameUnknown  = unproved("%s checks for absence, and nothing shows that the app still has %q")
	BehindOpener = unproved("%s checks for absence, and what it looks for may now be behind %s, which is closed")
	Reworded     = &Kind{
		cause: Wording, sentence: "%s now expects %q in place of %q, and no diff of the app shows that change",
	}

	// These are for As.
	AsBlind = &Kind{next: "Have that check ask for the state again, in the form that the app now gives it."}
	AsDoubt = doubt("")
)

// Why an element is not, or may not be, the one that the test means.
var (
	PasswordShown = &Kind{Broken, "%s: %s is no longer a password field, so it shows what is typed", fixTheApp}
	TwinRow       = &Kind{Broken, "%s is in its list %d times, and %s would hide that by picking one", fixTheApp}

	Twin          = doubt("%s is now there %d times, and %s picks one of them")
	LostType      = doubt("%s finds %s, which no longer has the type %s")
	LostRole      = doubt("%s finds %s, which no longer has the role %s")
	LostName      = doubt("%s finds %s, which no longer has an accessible name")
	AsksLess      = doubt("%s no longer asks for %s")
	PicksByState  = doubt("%s now picks its row by %q, so a copy without that would go unnoticed")
	AnotherOne    = doubt("%s finds %s, which the base deployment has too, as another element than the test used")
	BetterOne     = doubt("%s finds %s, and the old element seems to be %s")
	OtherCaption  = doubt("%s finds %s after %q, and the test used to find it after %q")
	OtherPosition = doubt("%s finds %s in row %d, and the test used to find it in row %d")
	NotBeside     = doubt("%s finds %s, which is no longer in one container with %q")
	LostAddress   = doubt("%s finds %s, which no longer leads to %s")
	OtherHistory  = doubt("%s no longer looks in the list of %s, which the page still shows before %s")
	OtherRow      = doubt("%s is in the row %q, and used to be in %q")
	NotToldApart  = doubt("%s has another name, and the test passes with its neighbour %s too")

	Guessed         = unproved("no baseline and no diff of the app shows that %s finds the same element as before")
	OtherName       = unproved("%s finds %s, and nothing shows that this is what used to be %s")
	MayBeOtherState = unproved("%s asks for %q, and nothing shows that this is the same state as %q")
	OtherCount      = unproved("%s finds %d elements, and used to find %d")
	Nameless        = unproved("%s finds %s, which has no name or text to show that it is the same element")
)

// Why an action does not do what it did.
var (
	Refused     = &Kind{Broken, "the test would pass with the patch, but %s now ends in a %s", fixTheApp}
	DeadControl = &Kind{Broken, "the test would pass with the patch, but %s looks dead: it no longer sends %s", fixTheApp}

	NewFault       = doubt("%s is now followed by a fault (%s)")
	SendsOther     = doubt("%s now sends %s in place of %s")
	SendsLess      = doubt("%s no longer sends %s")
	SendsMore      = doubt("%s now also sends %s")
	SendsOtherData = doubt("%s has another name, and sends other data")
	StaysOnPage    = doubt("%s no longer leads to %s")
	LeadsElsewhere = doubt("%s now leads to %s in place of %s")
	BringsOther    = doubt("%s now brings up %s in place of %s")
	BringsNothing  = doubt("%s no longer brings up %s")
	LeavesText     = doubt("%s no longer takes away %s")
	TakesMore      = doubt("%s now also takes away %s")
	ChangesNothing = doubt("%s used to change the page, and now does nothing")
	NoLongerNeeded = doubt("the test now passes even when %s is skipped, and the old one did not")

	Insensitive = unproved("the test passes even when %s is skipped, and nothing else shows that it does the same")
	NoKnockOut  = unproved("the test could not be run without %s, and nothing else shows that it does the same")
	NoSwap      = unproved("%s has another name, and no run was left to try its neighbour")
)

// Why a change of steps may hide a bug.
var (
	WasThere    = doubt("a step on %s is added; the base deployment has that too, and there the test does without it")
	Dismisses   = doubt("the added click on %s puts away %q, which no step asked for")
	OtherOption = doubt("%s is not the option %q that the test selected")

	Dropped     = unproved("the %s on %s is dropped, and no run can show that the app is meant to do without it")
	AddedBlind  = unproved("a step on %s is added, and no baseline shows that the app's change asks for it")
	AddedInVain = unproved("a step on %s is added, and nothing shows what it is for")
)

// Why the proof has too little to go on.
var (
	NoBaseRun   = unproved("there is no base deployment, to compare the patched test with the old one")
	RedOnBase   = unproved("the test fails on the base deployment too: %s")
	NotObserved = unproved("darn could not follow the patched test to its end")
	NotChromium = unproved("the test runs in %s, and darn looks into Chromium alone")
	// SharedEdit and SharedWithRed name the other test.
	SharedEdit    = unproved("the edit at %s would also turn %q green, and that is not proved")
	SharedWithRed = &Kind{Undecided, "the edit at %s would also turn %q green, which has to stay red",
		"Deal with that test first, and run again."}
)
