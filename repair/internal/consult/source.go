package consult

import (
	"cmp"
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/agent"
	"github.com/darn-ci/darn/repair/internal/heal"
	"github.com/darn-ci/darn/repair/internal/observe"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/prompt"
	"github.com/darn-ci/darn/repair/internal/runner"
	"github.com/darn-ci/darn/repair/internal/secret"
)

// files returns those of the tests that bear on the step which matters most: the test's own, those of its callers, and
// those that define its locator.
func (v *conversation) files() []string {
	files := []string{v.File}
	add := func(file string) {
		if !slices.Contains(files, file) && v.Code.IsTestCode(file) {
			files = append(files, file)
		}
	}
	if step := v.now.step; step != nil {
		for _, site := range step.Stack {
			add(site.File)
		}
		for _, chain := range observe.Prefixes(step.Chain) {
			if definition, err := v.now.code.Define(chain[len(chain)-1]); err == nil {
				add(definition.Site.File)
			}
		}
	}
	return files
}

// showSource adds to an answer those of these files that the model has not seen.
func (v *conversation) showSource(a agent.Answer) agent.Answer {
	topic := v.Title
	if v.now.step != nil {
		topic += " " + v.now.step.Chain.String()
	}
	for _, file := range v.files() {
		if !v.shown[file] {
			v.shown[file], a = true, a.With(file, v.source(file, topic, v.kit.Room))
		}
	}
	return a
}

var hiddenTests = regexp.MustCompile(`(?m)^[ \t]*\x00+;?\s*`)

// source returns a file as the latest patch leaves it, without the other tests in it. One that does not fit the room is
// cut down to the lines around a topic.
func (v *conversation) source(file, topic string, room int) string {
	data, _ := fs.ReadFile(v.now.code.FS(), file) // one that has gone is empty
	text := strings.ReplaceAll(hiddenTests.ReplaceAllString(v.ownPart(file, string(data)), ""), "\x00", "")
	if text = v.Model.Scrub(v.untyped(file).Redact(text)); chat.Tokens(text) > room {
		return prompt.Source(text, topic, room)
	}
	return text
}

// ownPart returns a file's text with zero bytes in place of the tests that do not run with this one.
func (v *conversation) ownPart(file, text string) string {
	for _, t := range v.Tests {
		if t.File == file && (t.File != v.File || t.Line != v.Line) && !slices.Contains(v.After, t.ID) {
			other := v.now.code.TestSource(file, v.patchedLine(t))
			text = strings.Replace(text, other, strings.Repeat("\x00", len(other)), 1)
		}
	}
	return text
}

// patchedLine returns the one on which a test starts with the latest patch.
func (v *conversation) patchedLine(t runner.Test) int {
	line := t.Line
	for _, e := range heal.Edits(v.now.patch) {
		if e.Path == t.File && patch.LineOf(v.Code.FS(), e).Number < t.Line {
			line += strings.Count(e.New, "\n") - strings.Count(e.Old, "\n")
		}
	}
	return line
}

// untyped returns the texts that this test and those of a file are to type, and that no run has seen typed.
func (v *conversation) untyped(file string) *secret.Set {
	tests := []runner.Test{v.Test}
	for _, t := range v.Tests {
		if t.File == file {
			tests = append(tests, t)
		}
	}
	return v.Untyped(v.Earlier.Typed, tests...)
}

func (v *conversation) readTool() agent.Tool {
	type arguments struct {
		What  string `json:"what" description:"the path of a file of the tests, \"diff\" for the app's, or \"log\" for the first error"`
		About string `json:"about,omitempty" description:"words to look for, if it is long"`
	}
	return agent.NewTool("read", "Reads a file of the tests, the app's diff or the error log.",
		func(_ context.Context, a arguments) (agent.Answer, error) {
			var text string
			switch room := 2 * v.kit.Room; {
			case a.What == "diff":
				text = prompt.Diff(v.Model.Scrub(v.Diff.Text()), a.About, room)
			case a.What == "log":
				text = prompt.Log(v.Model.Scrub(v.untyped(v.File).Redact(v.Errors[v.ID])), room)
			case fs.ValidPath(a.What) && v.Code.IsTestCode(a.What):
				v.shown[a.What] = true
				return agent.Answer{}.With(a.What, v.source(a.What, a.About, room)), nil
			default:
				return agent.Answer{}, agent.Refuse("that is no file of test code; give its whole path, as in %s", v.File)
			}
			return agent.Answer{}.Showing("The "+a.What, cmp.Or(text, "(there is none)")), nil
		})
}
