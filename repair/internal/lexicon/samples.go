package lexicon

import "regexp"

// FieldShapes say, for some sorts of field, what a value looks like, and give one that is plainly made up.
var FieldShapes = []struct {
	Field, Value *regexp.Regexp
	Example      string
}{
	{Words(`e ?mail`), regexp.MustCompile(`^\S+@\S+\.\w+$`), "test@example.com"},
	{Words(`tel|(tele)?phone|mobile`), regexp.MustCompile(`^\+?[\d ()-]{6,}$`), "2025550100"},
	{Words(`url|website`), regexp.MustCompile(`^https?://\S+$`), "https://example.com"},
	{Words(`date`), regexp.MustCompile(`^\d{4}-\d\d-\d\d$`), "2000-01-01"},
	{Words(`zip|post(al)? ?code`), regexp.MustCompile(`^[\w -]{3,10}$`), "12345"},
	{Words(`number`), regexp.MustCompile(`^\d+$`), "1"},
}

// SampleByType holds a made-up value for each type of input.
var SampleByType = map[string]string{
	"email": "test@example.com", "tel": "2025550100", "url": "https://example.com",
	"password": "Made-up-passw0rd!", "color": "#336699",
	"date": "2035-06-15", "datetime-local": "2035-06-15T10:30", "month": "2035-06", "week": "2035-W24", "time": "10:30",
}

// SampleByName holds one for fields by their names, in lower case.
var SampleByName = []struct {
	Field *regexp.Regexp
	Value string
}{
	{regexp.MustCompile(`\be ?mail`), SampleByType["email"]},
	{regexp.MustCompile(`\b(tel|(tele)?phone|mobile)\b`), SampleByType["tel"]},
	{regexp.MustCompile(`\b(url|website|link)\b`), SampleByType["url"]},
	{regexp.MustCompile(`\bdate\b`), SampleByType["date"]},
	{regexp.MustCompile(`\b(zip|post(al)? ?code)\b`), "12345"},
	{regexp.MustCompile(`\b(age|width|height)\b`), "30"},
	{regexp.MustCompile(`\b(number|quantity|qty|amount|price|count|id|limit)\b`), "2"},
	{regexp.MustCompile(`\b(user ?name|login|handle|slug|code)\b`), "testuser"},
	{regexp.MustCompile(`\b(address|street)\b`), "1 Example Street"},
	{regexp.MustCompile(`\b(city|town)\b`), "Exampleton"},
}

var (
	// Emails are stand-ins for an address.
	Emails = []string{"jane.doe@example.com", "john.roe@example.org", "mary.major@example.net"}
	phones = []string{"2025550142", "2025550177", "2025550119"}
	// FullNames are stand-ins for a person's name.
	FullNames = []string{"Jane Doe", "John Roe", "Mary Major"}

	// PersonalFields lists sorts of personal data by the terms of their fields, with their stand-ins.
	PersonalFields = []struct {
		Field    *regexp.Regexp
		StandIns []string
		IsName   bool
	}{
		{regexp.MustCompile(`(^| )email$`), Emails, false},
		{Terms(`phone|fax`), phones, false},
		{Terms(`(first|middle) name|forename|nickname|fname`), []string{"Jane", "John", "Mary"}, true},
		{Terms(`(last|maiden) name|lname`), []string{"Doe", "Roe", "Major"}, true},
		{Terms(`username|login|handle`), []string{"jane.doe", "john.roe", "mary.major"}, false},
		{regexp.MustCompile(`(^| )((full|display|` + People + `) name|` + People + `)$`), FullNames, true},
		{Terms(`street|addr|address$|address line`), []string{"12 Example Street", "48 Example Avenue",
			"7 Example Road"}, false},
		{Terms(`postcode`), []string{"10001", "94105", "60601"}, false},
		{Terms(`birth|birthday|birthdate|dob|born`), []string{"1990-04-12", "1984-11-03", "2001-07-25"}, false},
	}
)
