package lexicon

import "regexp"

// What a page, a request or a test is about.
var (
	// SignInPath matches the address of a page to sign in on, and SignInHeading its title or heading.
	SignInPath    = regexp.MustCompile(`(?i)(^|[^a-z])(log[-_]?[io]n|sign[-_]?in|sso|o?auth(2|orize|enticate)?)($|[^a-z])`)
	SignInHeading = regexp.MustCompile(`(?i)\b(log ?in|sign[ -]?in|authenticat|access denied|unauthori[sz]ed|` +
		`protected|sso\b|single sign|(preview|deployment|site) is private)`)
	// AboutSignIn matches the title or a locator of a test that expects such a page.
	AboutSignIn = regexp.MustCompile(`(?i)log(s|ged)?[-_ ]?(in|out)|sign(s|ed)?[-_ ]?(in|up|out)|password|` +
		`user-?name|e-?mail|auth`)
	// AboutAsking matches the title of a test for which a dialog's coming or going may be the very point.
	AboutAsking = regexp.MustCompile(`(?i)confirm|prompt|\bask|warn|dialog|modal|banner|cookie|consent|pop-?up`)
	// Telemetry matches an address that only takes reports on the page's use.
	Telemetry = regexp.MustCompile(`(?i)[/.](collect|track(ing)?|analytics|telemetry|beacon|metrics|envelope|rum|` +
		`vitals|insights)([/.]|$)`)
	// Structural matches a word of a class that says what sort of thing an element is. One may take another's place.
	Structural = regexp.MustCompile(`^(alert|area|badge|banner|bar|block|body|box|btn|button|card|cell|chip|` +
		`container|content|dialog|drawer|entry|field|form|grid|group|heading|icon|img|input|item|label|line|link|` +
		`list|loader|message|modal|msg|note|notice|notification|overlay|page|pane|panel|pill|popup|row|screen|` +
		`section|snackbar|spinner|table|tag|text|tile|title|toast|value|view|wrap|wrapper)s?$`)
)
