package patch_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/source"
)

const specFile = "tests/a.spec.ts"

type files map[string]string

// spec wraps statements in a test. Lines that start with "import" or "top " go before it.
func spec(lines ...string) string {
	head, body := "import { test, expect } from '@playwright/test';\n", ""
	for _, line := range lines {
		if rest, top := strings.CutPrefix(line, "top "); top || strings.HasPrefix(line, "import") {
			head += rest + "\n"
		} else {
			body += "  " + line + "\n"
		}
	}
	return head + "test('works', async ({ page }) => {\n" + body + "});\n"
}

func one(lines ...string) files { return files{specFile: spec(lines...)} }

func (f files) with(name, text string) files {
	f[name] = text
	return f
}

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (f files) open() *source.Project { return source.Open(f.fs()) }

// find returns the place of a text that occurs once in all files.
func (f files) find(t testing.TB, text string) (name string, offset int) {
	t.Helper()
	count := 0
	for file, content := range f {
		if n := strings.Count(content, text); n > 0 {
			name, offset, count = file, strings.Index(content, text), count+n
		}
	}
	if count != 1 {
		t.Fatalf("%q occurs %d times in the fixture", text, count)
	}
	return name, offset
}

func (f files) stack(t testing.TB, texts ...string) []locator.Site {
	t.Helper()
	var stack []locator.Site
	for _, text := range texts {
		name, offset := f.find(t, text)
		before := f[name][:offset]
		stack = append(stack, locator.Site{File: name, Line: 1 + strings.Count(before, "\n"), Column: offset - strings.LastIndex(before, "\n")})
	}
	return stack
}

// edits turns pairs of old and new text into edits.
func (f files) edits(t testing.TB, pairs ...string) []patch.Edit {
	t.Helper()
	var edits []patch.Edit
	for i := 0; i < len(pairs); i += 2 {
		name, offset := f.find(t, pairs[i])
		edits = append(edits, patch.Edit{Path: name, Offset: offset, Old: pairs[i], New: pairs[i+1]})
	}
	return edits
}

func (f files) after(t testing.TB, edits []patch.Edit) files {
	t.Helper()
	changed, err := patch.Apply(f.fs(), edits)
	if err != nil {
		t.Fatal(err)
	}
	result := files{}
	for name, text := range f {
		if result[name] = text; changed[name] != nil {
			result[name] = string(changed[name])
		}
	}
	return result
}

func value(v any) locator.Value {
	switch v := v.(type) {
	case string:
		return locator.Text(v)
	case int:
		return locator.Number(v)
	case bool:
		return locator.Value{Kind: locator.Literal, Text: strconv.FormatBool(v)}
	case locator.Link:
		return locator.Value{Kind: locator.Nested, Chain: locator.Chain{v}}
	case locator.Value:
		return v
	}
	return locator.Value{}
}

func re(pattern, flags string) locator.Value {
	return locator.Value{Kind: locator.Regexp, Text: pattern, Flags: flags}
}

// link takes a method, its argument or nil, and then names and values of options.
func link(method string, arg any, options ...any) locator.Link {
	l := locator.Link{Method: method, Arg: value(arg)}
	for i := 0; i < len(options); i += 2 {
		l = l.With(options[i].(string), value(options[i+1]))
	}
	return l
}

func css(selector string) locator.Link { return link("locator", selector) }

func role(role, name string) locator.Link { return link("getByRole", role, "name", name) }

func via(method, selector string) locator.Link {
	return locator.Link{Method: "locator", Via: method, Arg: locator.Text(selector)}
}

func chain(links ...locator.Link) locator.Chain { return links }

func list(texts ...string) []string { return texts }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("error = %v, want one with %q", err, part)
	}
}
