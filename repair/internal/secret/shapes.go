package secret

import "regexp"

// shapes find secrets that show by their form or by what stands before them. Of each match, only
// the groups "before" and "after" are kept.
var shapes = []*regexp.Regexp{
	// Credentials in a URL.
	regexp.MustCompile(`(?P<before>://[^/\s:@]*:)[^/\s@]+(?P<after>@)`),
	regexp.MustCompile(`(?P<before>://)[^/\s:@]{12,}(?P<after>@)`),
	regexp.MustCompile(
		`(?i)(?P<before>[?&#;](?:[\w.-]*(?:token|secret|password|passwd|signature|credential|api_?key|session_?id)|` +
			`(?:[\w.-]*[_-])?(?:key|sig|auth|jwt|sid|session|pwd|otp)|code|x-vercel-protection-bypass)=)[^'"\s&#]{4,}`),
	// Headers, as a log or as source shows them.
	regexp.MustCompile(`(?i)(?P<before>\bbearer\s+|authorization['"]?\s*[:=,]\s*['"]?(?:basic|token)\s+)[^'"\s&]{4,}`),
	regexp.MustCompile(`(?i)(?P<before>\b(?:x-[\w-]*(?:key|token|secret|bypass)|api-key)['"]?\s*:\s*['"]?)[^'"\s]{4,}`),
	// Cookies: a header, document.cookie, and the value in an object that follows the word.
	regexp.MustCompile(`(?i)(?P<before>\bcookie['"]?\s*[:=]\s*['"]?)[\w.-]+=(?:"[^"\s]*"|[^'"\n])+`),
	regexp.MustCompile(`(?i)(?P<before>cookies?['"]?\s*[(:=]\s*\[?\s*\{[^}]{0,200}?\bvalue['"]?\s*:\s*['"])[^'"\n]+`),
	regexp.MustCompile(`(?i)(?P<before>\bname['"]?\s*:\s*['"][^'"\n]*(?:sess|sid|auth|token|jwt|csrf|` +
		`xsrf)[^'"\n]*['"]\s*,\s*['"]?value['"]?\s*:\s*['"])[^'"\n]+`),
	// A literal that is assigned to, or typed into, something with a telling name.
	regexp.MustCompile(`(?i)(?P<before>(?:password|passwd|secret|token|api_?key)['"]?\s*[:=]\s*['"]` +
		`|(?:password|secret|token)[^\n;]{0,60}?(?:\.(?:fill|type|pressSequentially)\(|',)\s*['"])[^'"\s&]{4,}`),
	// What a step was to type, and a password field's value, as Playwright's call log has them.
	regexp.MustCompile(`(?m)(?P<before>^\s*- (?:\w+\.)?(?:fill|type|pressSequentially)\(").+(?P<after>"\))`),
	regexp.MustCompile(`(?P<before><input\b[^>]*\btype="password"[^>]*\bvalue=")[^"]+`),
	regexp.MustCompile(`(?P<before><input\b[^>]*\bvalue=")[^"]+(?P<after>"[^>]*\btype="password")`),
	// A JWT, and the keys of some well-known services.
	regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
	regexp.MustCompile(`\b(?:sk-(?:[a-z0-9]+-){0,2}[\w]{20}[\w-]*|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{20,}|` +
		`github_pat_\w{20,}|xox[abp]-[\w-]{20,}|AKIA[A-Z0-9]{16})`),
}

func redactShapes(text string) string {
	for _, shape := range shapes {
		text = shape.ReplaceAllString(text, "${before}"+Mask+"${after}")
	}
	return text
}
