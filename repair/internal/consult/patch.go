package consult

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// maxAttempts is how often one conversation may have its test run.
const maxAttempts = 10

// replacement is an edit as a model writes it.
type replacement = struct {
	File string `json:"file"`
	Old  string `json:"old" description:"a short text that is in the file once, as earlier patches left it"`
	New  string `json:"new"`
}

// change is a patch that a model has written.
type change struct {
	Edits  []replacement `json:"edits"`
	Reason string        `json:"reason" description:"one sentence for the reviewer on what has changed in the app"`
}

func (v *conversation) patchTool() agent.Tool {
	return agent.NewTool("patch", "Edits the tests, on top of your earlier patches, and runs the test again.",
		func(ctx context.Context, c change) (agent.Answer, error) {
			fixes, err := v.amend(v.now.patch, c)
			if err != nil {
				return agent.Answer{}, agent.Refuse("nothing is changed: %v", err)
			}
			before := v.now
			for _, fix := range observe.Without(fixes, before.patch) {
				v.Found(fix.Site, fix.Before, fix.After())
			}
			if err := v.attempt(ctx, fixes); err != nil {
				return agent.Answer{}, err
			}
			if cause := before.cause(); cause != "" && (v.now.passes || v.now.reached > before.reached) {
				v.mended[cause] = append(v.mended[cause], c)
			}
			if v.now.final() {
				return agent.Answer{Ends: true}, nil
			} else if v.attempts >= maxAttempts {
				return agent.Answer{}, fmt.Errorf("the model found no repair within %d runs", maxAttempts)
			}
			return v.describe(ctx, agent.Answer{Text: "The patch is in.", Outdates: true}), nil
		})
}

// repeat makes the changes that mended another test in this one, as far as it has their text.
func (v *conversation) repeat(changes []change) ([]*heal.Fix, error) {
	c := change{Reason: changes[0].Reason}
	for _, e := range changes[0].Edits {
		for _, file := range v.files() {
			if text, _ := fs.ReadFile(v.now.code.FS(), file); strings.Contains(v.ownPart(file, string(text)), e.Old) {
				c.Edits = append(c.Edits, replacement{File: file, Old: e.Old, New: e.New})
				break
			}
		}
	}
	return v.amend(v.now.patch, c)
}

// amend returns the fixes that a change makes of those of the latest attempt, if the guard allows them.
func (v *conversation) amend(fixes []*heal.Fix, c change) ([]*heal.Fix, error) {
	files, err := v.replace(c.Edits)
	if err != nil {
		return nil, err
	}
	var groups [][]patch.Edit
	for _, fix := range fixes {
		groups = append(groups, fix.Edits())
	}
	amendment, err := patch.Amend(v.Code, groups, files, v.Diff)
	if err != nil {
		return nil, err
	}
	var replaced []*heal.Fix
	for _, i := range amendment.Replaced {
		replaced = append(replaced, fixes[i])
	}
	kept := observe.Without(fixes, replaced)
	added, err := v.Written(amendment.Added, kept, fmt.Sprintf("the model says: %q", v.Model.Sentence(c.Reason)))
	// What darn has doubted of its own fix is not answered by writing that in another way.
	for _, old := range slices.DeleteFunc(replaced, func(f *heal.Fix) bool { return f.By == heal.ByModel }) {
		for _, fix := range added {
			if fix.Site.File == old.Site.File {
				fix.Doubt = cmp.Or(fix.Doubt, old.Doubt)
			}
		}
	}
	return append(kept, added...), err
}

// replace returns the files that some replacements change in the latest attempt's source.
func (v *conversation) replace(edits []replacement) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, e := range edits {
		if !fs.ValidPath(e.File) || !v.Code.IsTestCode(e.File) {
			return nil, fmt.Errorf("%s is not a file of test code", e.File)
		}
		if files[e.File] == nil {
			files[e.File], _ = fs.ReadFile(v.now.code.FS(), e.File) // one that has gone lacks the text
		}
		text := string(files[e.File])
		if strings.Contains(text, "\r\n") {
			e.Old, e.New = strings.ReplaceAll(e.Old, "\n", "\r\n"), strings.ReplaceAll(e.New, "\n", "\r\n")
		}
		own := v.ownPart(e.File, text)
		switch n := strings.Count(own, e.Old); {
		case strings.Count(e.New, secret.Mask) > 0 && n == 0:
			return nil, errors.New("*** stands for a secret; leave that part out of old and new")
		case n == 0 && strings.Count(text, e.Old) == 1:
			own = text
		case n != 1:
			return nil, fmt.Errorf("%s has the text %q %d times, and has to have it once", e.File, e.Old, n)
		}
		at := strings.Index(own, e.Old)
		files[e.File] = []byte(text[:at] + e.New + text[at+len(e.Old):])
	}
	return files, nil
}
