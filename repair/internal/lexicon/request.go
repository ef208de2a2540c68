package lexicon

import (
	"regexp"
	"strings"
)

// What darn write reads in a request.
var (
	// CheckVerb is a pattern of the words with which a check begins.
	CheckVerb = `(?:(?:check|confirm|see|test) (?:that|if|whether)|(?:verify|assert|expect|ensure|` +
		`make sure)(?: that)?)\b`
	// Checking matches a part of a request that is a check.
	Checking = regexp.MustCompile(`(?i)^` + CheckVerb + `|\bshould\b|^check .*\b(is|are|has|shows|says|contains|` +
		`equals)\b`)
	// RequestFiller matches what may stand before a part of a request, and says nothing.
	RequestFiller = regexp.MustCompile(`(?i)^(?:(?:[-*]|\d+\)|and|then|when|given|finally|first)(?:\s+|$))+|^\d+$`)
	// StopWords say nothing about which element a request means.
	StopWords = strings.Fields("the a an and to in on of is are that with for check it into as")
	// credential is a pattern of the words for a secret.
	credential = `(?:password|passcode|passphrase|pin|secret|token|api key)`
	// SpelledOutSecret matches a request that holds a password itself.
	SpelledOutSecret = regexp.MustCompile(`(?i)\b` + credential + `(?: field)?(?: is| with| to|:|` +
		` ?=)? (?:["“'][^$"”']|[^\s$]{3}[^\s$]*[\d!@#%&*_])|` +
		`(?:["”']|\s[^\s$]*\d\S*) (?:in|into|as|for) (?:the |my )?` + credential + `\b`)
	// AccountVariable matches the name of a variable with which tests sign in.
	AccountVariable = regexp.MustCompile(`(?i)user|e?mail|login|passw|(^|_)(pass|pwd|pin)($|_)`)
	// NumberWords holds each number at its own index.
	NumberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	// Negated matches a check that something is not so.
	Negated = regexp.MustCompile(`(?i)\bnot\b|n['’]t\b|\bno longer\b|\bgone\b|\bhidden\b|\bdisappear`)
	// OffState matches a check that a control is unchecked or disabled.
	OffState = regexp.MustCompile(`(?i)\b(un(checked|ticked|selected)|disabled|off|gr[ae]yed|inactive|cleared)\b`)
	// Revealing matches a request only to bring something into view.
	Revealing = regexp.MustCompile(`(?i)\b(hover|point|mouse|scroll|find|menu)`)
	// Wrongness matches a request for a value that is not the usual one.
	Wrongness = regexp.MustCompile(`(?i)\b(invalid|wrong|bad|incorrect|malformed|unknown|another|different|new|too)\b`)
	// Articles matches one, with the space after it.
	Articles = regexp.MustCompile(`(?i)\b(the|an?|my) `)

	// These match the comparisons of numbers.

	AtLeast = regexp.MustCompile(`(?i)\bat least\b|\bnot? (less than|fewer than|under|below)\b` +
		`|\bor more\b|(greater|more) than or equal|>=`)
	AtMost = regexp.MustCompile(`(?i)\bat most\b|\bnot? (more than|over|above)\b` +
		`|\bor (less|fewer)\b|less than or equal|<=`)
	Above = regexp.MustCompile(`(?i)\b(over|above|exceeds) [-$€£]*(\d|\$|` + strings.Join(NumberWords, "|") + `)` +
		`|\b(more|greater|higher|larger|bigger) than\b|>`)
	Below = regexp.MustCompile(`(?i)\b(under|below) [-$€£]*(\d|\$|` + strings.Join(NumberWords, "|") + `)` +
		`|\b(less|fewer|lower|smaller) than\b|<`)
)
