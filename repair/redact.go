package repair

import (
	"bytes"
	"io/fs"
	"strings"

	"github.com/darn-ci/darn/repair/internal/patch"
)

// redact takes the secrets out of all that a result says. It comes last, since a password may become known only late.
// The patch has to apply, so it loses only context; no edit brings in a secret.
func (j *job) redact(r *Result) {
	r.Patch = patch.WithoutContext(r.Patch, j.secrets.In)
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = j.secrets.Redact(*text)
		}
	}
	maskAll := func(texts []string) {
		for i := range texts {
			mask(&texts[i])
		}
	}
	for i := range r.Tests {
		t := &r.Tests[i]
		t.Title = j.shownTitle(t.File, t.Title)
		mask(&t.Reason, &t.Next)
		maskAll(t.Evidence)
	}
	for i := range r.Changes {
		c := &r.Changes[i]
		if mask(&c.Before, &c.After, &c.Reason, &c.RunnerUp); c.Cause != nil {
			mask(&c.Cause.Text)
		}
	}
	maskAll(r.Notices)
	maskAll(r.Findings)
}

// shownTitle masks the secrets that a test puts into its title as it runs. A title that is spelled out in its file
// stays whole, even if a weak password is one of its words.
func (j *job) shownTitle(file, title string) string {
	masked := j.secrets.Redact(title)
	if masked == title {
		return title
	}
	source, _ := fs.ReadFile(j.files, file) // then nothing is spelled out
	if bytes.Contains(source, []byte(title)) {
		return title
	}
	return masked
}

// addDotenv notes what the suite can get from dotenv files: those among some of its own, and those that a variable names.
// shown holds the addresses that the user has given, which are no secret to them.
func (n narrator) addDotenv(files, env []string, shown ...string) {
	for _, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); strings.Contains(strings.ToUpper(name), "ENV") {
			files = append(files, value)
		}
	}
	n.secrets.AddDotenv(files, env, shown)
}
