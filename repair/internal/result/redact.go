package result

import (
	"bytes"
	"io/fs"

	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// Redact takes the secrets out of all that a result says. It comes last, since a password may become known only late.
// The patch has to apply, so it loses only context; no edit brings in a secret.
func (r *Result) Redact(secrets *secret.Set, suite fs.FS) {
	r.Patch = patch.WithoutContext(r.Patch, secrets.In)
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = secrets.Redact(*text)
		}
	}
	maskAll := func(texts []string) {
		for i := range texts {
			mask(&texts[i])
		}
	}
	maskChanges := func(changes []Change) {
		for i := range changes {
			c := &changes[i]
			if mask(&c.Before, &c.After, &c.Reason, &c.RunnerUp); c.Cause != nil {
				mask(&c.Cause.Text)
			}
		}
	}
	for i := range r.Tests {
		t := &r.Tests[i]
		t.Title = ShownTitle(secrets, suite, t.File, t.Title)
		if mask(&t.Reason, &t.Next, &t.LookAt, &t.Diagnosis); t.Step != nil {
			mask(&t.Step.Locator)
		}
		for n := range t.Checks {
			mask(&t.Checks[n].Evidence)
		}
		maskAll(t.Evidence)
		maskChanges(t.Partial)
	}
	maskChanges(r.Changes)
	maskAll(r.Notices)
	maskAll(r.Findings)
}

// ShownTitle masks the secrets that a test puts into its title as it runs. A title that is spelled out in its file
// stays whole, even if a weak password is one of its words.
func ShownTitle(secrets *secret.Set, suite fs.FS, file, title string) string {
	masked := secrets.Redact(title)
	if masked == title {
		return title
	}
	source, _ := fs.ReadFile(suite, file) // then nothing is spelled out
	if bytes.Contains(source, []byte(title)) {
		return title
	}
	return masked
}
