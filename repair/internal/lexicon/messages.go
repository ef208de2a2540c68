package lexicon

import "regexp"

// What pages say, and the answers to it.
var (
	// LayerName matches the class or id of something that lies over the page.
	LayerName = regexp.MustCompile(`(?i)modal|dialog|overlay|popup|confirm|consent|cookie`)
	// Trouble matches a message that something has failed.
	Trouble = Words(`errors?|fail(s|ed|ure)?|wrong|unable|could ?n.?t|could not|can.?t be (saved|loaded|found)|` +
		`denied|invalid|expired|unavailable|oops|crash\w*`)
	// Warning is how an app asks about a state that the test never used to get into.
	Warning = Words(`anyway|unsaved|overwrit\w*|already|duplicate|conflict\w*|out of stock`)
	// Question matches a message that asks for confirmation.
	Question = regexp.MustCompile(`(?i)\?|\bsure\b|confirm|be undone`)
	// Assent matches the button that says yes to a question.
	Assent = regexp.MustCompile(`(?i)^(yes|ok|okay|confirm|continue|proceed|i.m sure)\b`)
	// Refusal matches the button that says no.
	Refusal = regexp.MustCompile(`(?i)^(no|cancel|keep|back|go back|don.t|do not|never ?mind|close|[×✕✖x])($|[^\p{L}])`)
	// Dismissals are in order of preference: those that agree to nothing come first.
	Dismissals = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(close|dismiss|[×✕✖x]$|got it|skip|not now|no,? thanks|maybe later|later|remind me)`),
		regexp.MustCompile(`(?i)^(reject|decline|(only |strictly )?(necessary|essential))`),
		regexp.MustCompile(`(?i)^(ok$|okay$|i understand|understood|done$|continue$|get started$)`),
		regexp.MustCompile(`(?i)^(accept|allow|(i )?agree)( all)?( cookies)?$`),
	}
	// Demand matches a message that a field has to be filled.
	Demand = Words(`required|mandatory|please (enter|fill|select|choose|provide|accept)|must|can.?t be (blank|` +
		`empty)|cannot be (blank|empty)`)
	// Consent matches the label of a checkbox that a form may insist on.
	Consent = regexp.MustCompile(`(?i)agree|accept|terms|consent|confirm`)
	// ErrorHeading matches the heading of a page that stands in for the one that was asked for.
	ErrorHeading = regexp.MustCompile(`(?i)^\W*(oops\W*)?(something went wrong|(500\W*)?(internal )?server error|` +
		`(an )?(unexpected |application )error( (has )?occurred)?|an error (has )?occurred|(error\W*)?(404|` +
		`50[023])|(404\W*)?(page )?not found)\W*$`)
	// Volatile matches what may differ on another day: times, dates, ages, durations, ids and long numbers.
	Volatile = regexp.MustCompile(`(?i)\d:\d\d|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}|\b(ago|just now|today|` +
		`yesterday|tomorrow)\b|\d ?(ms|s|sec|seconds?|minutes?|%)($|\PL)|` +
		`\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*\.? \d|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|` +
		`oct|nov|dec)|\b(mon|tues|wednes|thurs|fri|satur|sun)day\b|` +
		`\w*\d[a-z]+\d\w*|#\s?\d|\b[a-z]+-\d{2,}|https?://`)
)
