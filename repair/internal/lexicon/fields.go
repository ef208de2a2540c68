package lexicon

import (
	"regexp"
	"strings"
)

// The names of fields and data, and their values.
var (
	// SecretVariable matches the name of a variable or a field that holds a credential.
	SecretVariable = regexp.MustCompile(`(?i)passw|passphrase|passcode|secret|token|credential|` +
		`(^|[^a-z])(pass|pwd?|pin|otp|cvv|cvc|key|apikey)($|[^a-z])`)
	// SecretDatum matches the name, in lower case, of a suite's datum that darn may not reuse.
	SecretDatum = regexp.MustCompile(`passw|passphrase|passcode|secret|token|credential|apikey|kennwort|` +
		`contraseña|mot de passe|` +
		`\b(?:pass|pwd?|keys?|t?otp|mfa|2fa|pin|cvv|cvc|csc|ssn|iban|auth|authorization|bearer|cookies?|session|` +
		`jwt|salt|signature|` +
		`private|mnemonic|senha|(?:card|cc|account|security) ?(?:number|num|no)|credit ?card|` +
		`(?:security|verification|recovery|backup|access|one time) ?(?:codes?|answer))\b`)
	// SampleFile matches the name of a dotenv file that only shows the form.
	SampleFile = regexp.MustCompile(`(?i)[._-](example|sample|template|dist|schema)(\.|$)`)
	// Payment matches a field for which darn makes up no value.
	Payment = Words(`card|iban|account number|ssn|captcha|verification|amount|price|quantity`)
	// PrivateField matches those with no stand-in: they hold a credential, a means of payment, or something private
	// with no usual form.
	PrivateField = Terms(`auth|authorization|session|sid|cookie|csrf|xsrf|jwt|nonce|signature|hash|salt|captcha|` +
		`(verification|security|recovery|access|sm|backup) code|answer|` +
		`card|cc|iban|bic|routing|account (number|no)|ssn|social security|passport|licen[cs]e|tax (id|number)|` +
		`national|insurance|salary|income|` +
		`diagnosis|medication|allergy|gender|religion|ethnicity|ip|lat|latitude|lng|lon|longitude|avatar|bio`)
	// Things matches the objects whose names are not personal data.
	Things = Terms(`product|item|article|project|category|tag|label|team|plan|book|file|folder|list|task|board|` +
		`event|course|room|city|country|brand|model|` +
		`company|organi[sz]ation|department|store|shop|warehouse|recipe|playlist|album|group|role|workspace|` +
		`repository|service|colou?r|catalog(ue)?`)
	// Person matches the objects that are people.
	Person = Terms(People)
	// WideArea matches the parts of an address that tell no one apart.
	WideArea = Terms(`city|country|state|region`)
	// People is a pattern of the words for a person.
	People = `user|customer|person|people|author|owner|member|contact|employee|patient|student|recipient|sender|` +
		`assignee|buyer|guest|holder|manager|by`
	// FieldSynonyms gives a field's name, between spaces, its usual form.
	FieldSynonyms = strings.NewReplacer(
		" e mail ", " email ", " email address ", " email ", " telephone ", " phone ", " tel ", " phone ",
		" mobile ", " phone ", " phone number ", " phone ",
		" zip code ", " postcode ", " zipcode ", " postcode ", " zip ", " postcode ",
		" postal code ", " postcode ", " post code ", " postcode ",
		" firstname ", " first name ", " given name ", " first name ", " lastname ", " last name ",
		" surname ", " last name ", " family name ", " last name ",
		" fullname ", " full name ", " user name ", " username ", " town ", " city ", " qty ", " quantity ",
		" desc ", " description ",
	)
	// FieldFiller says nothing in the name of a field.
	FieldFiller = strings.Fields("a an the your my new enter input field txt str optional required")
	// VagueFields mean another thing on each sort of object.
	VagueFields = strings.Fields("name title type value id code number status text date key label kind")
	// Wrappers are keys that say nothing about what they hold.
	Wrappers = strings.Fields(`data result results edges node nodes attributes payload content records rows
		variables input`)
	// SelectorFiller holds the words of a selector that say nothing about which field it finds.
	SelectorFiller = Set(`input textarea select field txt css xpath id data test testid qa cy type text for aria label
		placeholder`)
	// FormedField matches a field whose values have a fixed form.
	FormedField = regexp.MustCompile(`(^| )(e?mail|phone|url|date)( |$)`)
	// Placeholder matches a text that was typed for want of a real one.
	Placeholder = regexp.MustCompile(`(?i)^(?:(?:foo|bar|baz|qux|asdf\w*|qwert\w*|abc|xyz|x{3,}|test|dummy|sample|` +
		`string|value|text|lorem|ipsum|hi!)[\W_\d]*)+$`)
	// Oddness finds the words with which a test says that its data is unusual on purpose.
	Oddness = regexp.MustCompile(`(^| )(invalid|malformed|illegal|bad|wrong|incorrect|unknown|garbage|gibberish|` +
		`reject\w*|refus\w*|denie[sd]|errors?|` +
		`special|unicode|escap\w+|sanitiz\w+|injection|xss|too (long|short)|not (a )?valid|not found|no (results|` +
		`match\w*)|non ?existent|boundary)( |$)`)
)
