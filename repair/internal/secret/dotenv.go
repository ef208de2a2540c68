package secret

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/darn-ci/darn/repair/internal/lexicon"
)

const maxDotenv = 256 << 10

var (
	dotenvName = regexp.MustCompile(`(?i)^\.?env(rc)?$|^\.?env[._-]|[._-]env$|\.env\.|\.vars$|^\.flaskenv$`)
	// Source can look like a dotenv file, as can the properties in which a Java suite keeps its locators.
	sourceName = regexp.MustCompile(`(?i)\.([cm]?[jt]sx?|json|py|robot|resource|java|properties|md|ya?ml|toml|html?|xml)$`)

	assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?['"]?([\w.-]+)['"]?[ \t]*(?:=|:[ \t])[ \t]*` +
		`("(?:\\.|[^"\\])*"|'[^']*'|\x60[^\x60]*\x60)?(.*)`)
	onlyAssignments = regexp.MustCompile(`^(?:\s*(?:#.*|(?:export )?[A-Z][A-Z0-9_]*[ \t]*=.*))+\s*$`)
	reference       = regexp.MustCompile(`\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+)`)

	// A bundler puts these variables into the page, for every visitor to read.
	publicName = regexp.MustCompile(`^(VITE|REACT_APP|VUE_APP|GATSBY)_|(^|_)PUBLIC_`)
	// setting matches a value that is all over any text by chance: a short word, or a small number.
	setting = regexp.MustCompile(`^(?:\pL{1,7}|[\d.]{1,5}|.{0,3})$`)
)

// AddDotenv notes the values in those of some files that are dotenv files, by their name or else by their content.
// env is what their references may stand for. A value that is part of a text in shown is no secret.
// It returns the texts of those files.
func (s *Set) AddDotenv(paths, env, shown []string) (texts []string) {
	for _, path := range paths {
		text, isDotenv := readDotenv(path)
		if !isDotenv {
			continue
		}
		texts = append(texts, text)
		known := map[string]string{}
		for _, variable := range env {
			name, value, _ := strings.Cut(variable, "=")
			known[name] = value
		}
		for _, m := range assignment.FindAllStringSubmatch(text, -1) {
			name, all := m[1], readings(m[2], m[3], known)
			known[name] = all[0]
			for _, value := range all {
				public := publicName.MatchString(name) || setting.MatchString(value) || localOrigin.MatchString(value) ||
					slices.ContainsFunc(shown, func(text string) bool { return strings.Contains(text+"/", value) })
				if !public || Sensitive(name) && !slices.Contains([]string{"true", "false"}, value) {
					s.Add(value)
				}
				if address, err := url.Parse(value); err == nil {
					password, _ := address.User.Password()
					s.Add(password)
				}
			}
		}
	}
	return texts
}

var localOrigin = regexp.MustCompile(`^https?://(localhost|127\.0\.0\.1)(:\d+)?/?$`)

// cypressEnv is the file in which Cypress has its variables, as JSON.
const cypressEnv = "cypress.env.json"

// IsDotenv reports whether a file is named as a dotenv file is.
func IsDotenv(path string) bool {
	name := filepath.Base(path)
	return name == cypressEnv || dotenvName.MatchString(name) && !sourceName.MatchString(name)
}

func readDotenv(path string) (text string, isDotenv bool) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDotenv || lexicon.SampleFile.MatchString(name) ||
		sourceName.MatchString(name) && !IsDotenv(name) {
		return "", false
	}
	data, _ := os.ReadFile(path) // a test gets nothing from it either
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text = strings.ReplaceAll(string(data), "\r\n", "\n")
	if name == cypressEnv {
		var variables any
		_ = json.Unmarshal(data, &variables) // Cypress gets nothing from it either
		text = assignments("", variables)
	}
	return text, IsDotenv(name) || onlyAssignments.MatchString(text)
}

var notInName = regexp.MustCompile(`[^\w.-]`)

// assignments returns the texts in a JSON value as the lines of a dotenv file.
func assignments(name string, value any) (lines string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			lines += assignments(notInName.ReplaceAllString(key, "_"), inner)
		}
	case []any:
		for _, inner := range value {
			lines += assignments(name, inner)
		}
	case string, float64:
		return fmt.Sprintf("%s=%q\n", name, fmt.Sprint(value))
	}
	return lines
}

// readings returns what the libraries of Node, Python and Java, and the shell, make of what follows a name: a part in
// quotes, if any, and the rest of the line. They differ on comments, escapes and references. The first is the usual
// one.
func readings(quoted, rest string, known map[string]string) (all []string) {
	if written := strings.TrimSpace(quoted + rest); quoted != "" {
		unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\'`, `'`, `\\`, `\`, `\$`, `$`)
		inner := quoted[1 : len(quoted)-1]
		all = []string{unescape.Replace(inner), inner, written[1:strings.LastIndex(written, quoted[:1])]}
	} else {
		spaced, _, _ := strings.Cut(" "+written, " #")
		tight, _, _ := strings.Cut(written, "#")
		all = []string{strings.TrimSpace(spaced), strings.TrimSpace(tight)}
	}
	expanded := reference.ReplaceAllStringFunc(all[0], func(use string) string {
		m := reference.FindStringSubmatch(use)
		if value := known[m[1]+m[3]]; value != "" {
			return value[:min(len(value), longestSpelled)]
		}
		return m[2]
	})
	return slices.Compact(append([]string{expanded}, all...))
}
