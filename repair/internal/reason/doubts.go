package reason

func doubt(sentence string) *Kind { return &Kind{cause: Doubt, sentence: sentence} }

// Why a new element may not be the old one.
var (
	OtherControl   = doubt("%q may be another control in the place of %q")
	OtherFeature   = doubt("%q may be another feature than %q")
	OtherLink      = doubt("the link has another label, and leads to %s in place of %s")
	NamesOfData    = doubt("%q and %q may be names from the app's data")
	OtherRecord    = doubt("#%s may be another record than #%s")
	OtherThing     = doubt("%q may be another thing than %q, and the test checks only that it is there")
	OtherText      = doubt("its text has changed as well, from %q, and the test checks only that it is there")
	RenameDisputed = doubt("the app's diff renames it, but %s")
	OtherHit       = doubt("in %q it hits another element than before")
	BlindCheck     = doubt("%s would still look for the old name, and pass whatever the page shows")
)

// Why a change of steps may hide a bug.
var (
	NoLongerAsks  = doubt("the app no longer asks before it does something destructive")
	AboutAsking   = doubt("by its title, the test may be about whether the app asks")
	AboutThatStep = doubt("by its title, the test may be about that very step")
	StepUnknown   = doubt("there is no baseline to show what the step was for")
	DialogWarns   = doubt("the new dialog warns of something that may be a bug")
	DialogStays   = doubt("the test has worked in that dialog, which should perhaps have closed by itself")
	DialogCloses  = doubt("the dialog closes while the test is at work in it, which may be a bug")
	FieldUnknown  = doubt("there is no baseline to show that the field is new")
	FieldOptional = doubt("the field was there before, and could be left empty")
	AddedSends    = doubt("the added step sends %s")
	RowMoved      = doubt("the row used to be in sight, and a new order may be a bug")
	RowElsewhere  = doubt("the row is in another list than before, which may be a bug")
	MayBeMissing  = doubt("there is no baseline to show that what the test checks has moved, and is not missing")
	OtherWay      = doubt("there is no baseline to show that the control has moved; it may be another way to do the same")
	CommonName    = doubt("there is no baseline to show that it is the same control, " +
		"and any page may have one of that name")
	NotRetraced = doubt("darn could not check on the base deployment that the control has moved")
)

// Why a model's answer needs a person.
var (
	ModelPicksChecked   = doubt("a model chose an element that the test checks, and no rerun can confirm that")
	ModelPicksUnrelated = doubt("a model chose an element that shares no word with the locator, " +
		"and there is no baseline to compare it with")
	ModelDrops       = doubt("a test passes more easily without a step, so no rerun can confirm a model's drop")
	ModelGoesBack    = doubt("a model had the test go back, which may hide that it was sent to the wrong page")
	ModelPassesCheck = doubt("a model chose steps that make a check pass, and no rerun can confirm that they hide no bug")
	ModelUsesKnown   = doubt("a model had the test use a control that opens nothing, and that it did not need before")
	ModelStepsBlind  = doubt("a model chose the steps, and there is no baseline to show that the control has moved")
)

const otherEffect = "the action has another effect than before: "

// What the checks find of a repair whose test passes.
var (
	SendsOther     = doubt(otherEffect + "it now sends %s in place of %s")
	SendsLess      = doubt(otherEffect + "it no longer sends %s")
	SendsMore      = doubt(otherEffect + "it now also sends %s")
	SendsOtherData = doubt(otherEffect + "it has another label, and sends other data")
	StaysOnPage    = doubt(otherEffect + "it no longer leads to another page")
	RequestFails   = doubt("after the action, %s")
	// NotConfirmed holds a Tentative reason.
	NotConfirmed = doubt("%s, and the test passes even when that action is skipped")

	Reworded = &Kind{cause: Wording,
		sentence: "the wording of an expectation changes, and no diff of the app shows that change"}

	NoKnockOut  = &Kind{cause: Weak, sentence: "no run was left to knock out %s"}
	Insensitive = &Kind{Weak, "the test passes even when %s is skipped",
		"Check the element by eye, and consider asserting what the action does."}
	// Unchecked has nothing to add to the proof's being weak.
	Unchecked = &Kind{cause: Weak}
)

// Why a repair counts only if a test fails without its action.
var (
	Guessed      = &Kind{cause: Tentative, sentence: "there is no baseline to show that it is the same element"}
	Relabelled   = &Kind{cause: Tentative, sentence: "it has another label"}
	StepsChanged = &Kind{cause: Tentative, sentence: "darn changed the steps around an action"}
	ModelPicks   = &Kind{cause: Tentative, sentence: "a model chose the element"}
	Throws       = &Kind{cause: Tentative, sentence: "the page throws an exception after the action (%s)"}
)
