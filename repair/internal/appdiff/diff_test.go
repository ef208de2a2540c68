package appdiff_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/darn-ci/darn/repair/internal/appdiff"
)

// unified returns the diff of one file with one hunk, which starts at line 10.
func unified(name string, lines ...string) string {
	body := "\n" + strings.Join(lines, "\n")
	return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\nindex 1111111..2222222 100644\n--- a/%[1]s\n+++ b/%[1]s\n@@ -10,%d +10,%d @@%s\n",
		name, len(lines)-strings.Count(body, "\n+"), len(lines)-strings.Count(body, "\n-"), body)
}

func parse(t *testing.T, text string) *appdiff.Diff {
	t.Helper()
	d, err := appdiff.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func change(t *testing.T, lines string) *appdiff.Diff {
	t.Helper()
	return parse(t, unified("src/app.html", strings.Split(lines, "\n")...))
}

func TestRenames(t *testing.T) {
	for _, c := range []struct{ lines, token, want string }{
		{"-<a id=\"save\">Go</a>\n+<a id=\"btn-7\">Go</a>", "save", "btn-7"},
		{"-<a id=\"save-all\">Go</a>\n+<a id=\"btn-7\">Go</a>", "save", ""},
		{"-<a class=\"x tag y\">\n+<a class=\"x chip y\">", "tag", "chip"},
		{"-<a class=\"tag\">\n+<a class=\"tag big\">", "tag", ""},
		{"-<a class=\"tag red\">Go</a>\n+<a class=\"chip warm\">Go</a>", "tag", "chip"},
		{"-<tr data-sku={p.sku}>\n+<tr data-product={p.sku}>", "data-sku", "data-product"},
		{"-<b id=\"a\">Go</b>\n+<b data-testid=\"go\">Go</b>", "a", "go"},
		{"-<b id=\"a\">Go</b>\n+<b id=\"b\" class=\"x\">Go</b>", "a", "b"},
		{"-<b class=\"x\" id=\"a\">Go</b>\n+<b id=\"b\" class=\"x\">Go</b>", "a", "b"},
		{"-<b>Add to cart</b>\n+<b>Add to bag</b>", "Add to cart", "Add to bag"},
		{"-<b>Save</b>\n+<b>Save changes</b>", "Save", "Save changes"},
		{"-<button @click=\"go\">Save</button>\n+<button @click=\"go\"><Icon /> Keep</button>", "Save", "Keep"},
		{" <b>\n-  Sign in\n+  Continue\n </b>", "Sign in", "Continue"},
		{"-\"a\": \"Caf\\u00e9\",\n-\"b\": \"Tea\",\n+\"b\": \"Chai\",\n+\"a\": \"Bar &amp; grill\",", "Café", "Bar & grill"},
		{"-<Button id=\"a\" onClick={go}>Go</Button>\n+<Button\n+  id=\"b\"\n+  onClick={go}\n+>\n+  Go\n+</Button>", "a", "b"},
		{"-<b id=\"print\">Print</b>\n-<b id=\"get\">Get</b>\n+<b id=\"print\" class=\"x\">Print</b>", "get", ""},
		{"-<b id=\"x\">Go</b>\n+<b id=\"y\">Go</b>", "Go", ""},
	} {
		var got []string
		for _, r := range change(t, c.lines).Renames(c.token) {
			got = append(got, r.New)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s\nrenames %q to %q, want %q", c.lines, c.token, got, c.want)
		}
	}
}

func TestShows(t *testing.T) {
	for _, c := range []struct {
		lines, from, to string
		want            bool
	}{
		{"-<h1>Cart</h1>\n+<h1>Basket</h1>", "Cart", "Basket", true},
		{"-<h1>Cart</h1>\n+<h1>Basket</h1>", "Basket", "Cart", false},
		{"-<h1>Cart</h1>\n+<h1>Basket</h1>", "Cart", "Bag", false},
		{"-<h1>Welcome back, {name}!</h1>\n+<h1>Hello, {name}!</h1>", "Welcome back, Ann!", "Hello, Ann!", true},
		{"-<h1>Welcome back, {name}!</h1>\n+<h1>Hello, {name}!</h1>", "Welcome back, Ann!", "Hello, Bo!", false},
		{"-say(`Added ${n} items`)\n+say(`Put ${n} things`)", "Added 3 items", "Put 3 things", true},
		{"-\"n\": \"{{count}} items left\",\n+\"n\": \"{{count}} items remaining\",", "2 items left", "2 items remaining", true},
		{"-t = 'You can only upload %{n} files'\n+t = 'You may upload %{n} files'", "You can only upload 3 files", "You may upload 3 files", true},
		{"-<p>Your order is placed.</p>\n+<p>Your order is confirmed.</p>", "order is placed", "order is confirmed", true},
		{"-<p>Your order is placed.</p>\n+<p>Your order is confirmed.</p>", "order is placed", "Your order is confirmed.", true},
		{"-<p>Upload complete</p>\n+<p>Upload finished</p>", "Upload complete", "Upload", false},
		{"-m = 'It\\'s here'\n+m = \"It's ready\"", "It's here", "It's ready", true},
		{"-<p>Cart</p>\n <hr>\n+<p>Basket</p>", "Cart", "Basket", false},
		{"-<p id=\"cart\">x</p>\n+<p id=\"basket\">x</p>", "cart", "basket", false},
		{"-<p id=\"cart\">x</p>\n+<p id=\"basket\">x</p>", "Your cart", "Your basket", false},
		{"-// Cart\n+// Basket", "Cart", "Basket", false},
		{"-render(Cart);\n+render(Basket);", "Cart", "Basket", false},
	} {
		if _, got := change(t, c.lines).Shows(c.from, c.to); got != c.want {
			t.Errorf("%s\nShows(%q, %q) = %v", c.lines, c.from, c.to, got)
		}
	}
}

func TestDeleted(t *testing.T) {
	for lines, want := range map[string]bool{
		" <p>\n-<b id=\"get\">Get</b>\n </p>":                                                   true,
		"-<b id=\"print\">Print</b>\n-<b id=\"get\">Get</b>\n+<b id=\"print\" hidden>Print</b>": true,
		"-<p><b id=\"a\">A</b><b id=\"get\">Get</b></p>\n+<p><b id=\"a\">A</b></p>":             true,
		"-tools = ['print', 'get'];\n+tools = ['print'];":                                       true,
		"-<b id=\"get\">Get</b>\n+<b id=\"fetch\">Get</b>":                                      false,
		"-<b id=\"get\">Get</b>\n+<b>Get</b>":                                                   false,
		" <b\n-  id=\"get\"\n >":                                                                false,
		"-<b id=\"get\">Get</b>\n <hr>\n+<li><b id=\"get\">Get</b></li>":                        false,
		"-<b id=\"getter\">Get</b>":                                                             false,
	} {
		if _, got := change(t, lines).Deleted("get"); got != want {
			t.Errorf("%s\nDeleted = %v", lines, got)
		}
	}
}

const cited = " <p>\n-<i class=\"old\"></i>\n <hr>\n+<i class=\"new\"></i>\n <hr>\n-  <b id=\"old\">Go</b>\n+  <b id=\"new\">Go</b>"

func TestCitePrefersTheLineThatSwapsTheTokens(t *testing.T) {
	d := change(t, cited)
	if got, _ := d.Cite([]string{"old", "Go"}, []string{"new", "Go"}); got != (appdiff.Line{File: "src/app.html", Line: 14, Text: `<b id="new">Go</b>`}) {
		t.Errorf("got %+v", got)
	}
	if got, _ := d.Cite([]string{"old"}, nil); got.Line != 11 {
		t.Errorf("a removal is cited at %+v", got)
	}
	if got, ok := d.Cite([]string{"Go"}, []string{"other"}); ok {
		t.Errorf("an unchanged token is cited at %+v", got)
	}
}

func TestOnlyTheAppCounts(t *testing.T) {
	for name, want := range map[string]int{
		"src/latest/a.vue": 1, "locales/en.json": 1, "tests/a.ts": 0, "src/a.test.tsx": 0, "web/e2e/pages/a.ts": 0,
		"README.md": 0, "docs/a.html": 0, "src/__snapshots__/a.snap": 0,
	} {
		if got := parse(t, unified(name, `-x = "a"`, `+x = "b"`)).Renames("a"); len(got) != want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestParseReadsDiffsAsTheyAreSaved(t *testing.T) {
	clean := unified("é.html", " <p>", "--- x", `-<b id="a">`, "+++ x", `+<b id="b">`)
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide,
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline": strings.TrimSpace(clean),
		"quoted name":     strings.NewReplacer("a/é.html", `"a/\303\251.html"`, "b/é.html", `"b/\303\251.html"`).Replace(clean),
		"after other kinds of change": "diff --git a/x.png b/x.png\nindex 1..2 100644\nBinary files a/x.png and b/x.png differ\n" +
			"diff --git a/m b/n\nsimilarity index 100%\nrename from m\nrename to n\n" + clean,
	} {
		if got := parse(t, text).Renames("a"); len(got) != 1 || got[0].At != (appdiff.Line{File: "é.html", Line: 12, Text: `<b id="b">`}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if _, err := appdiff.Parse("fatal: bad revision\n"); err == nil {
		t.Error("text that is no diff is accepted")
	}
}

func TestNoDiffShowsNothing(t *testing.T) {
	for _, d := range []*appdiff.Diff{nil, parse(t, "")} {
		_, shown := d.Shows("a", "b")
		_, deleted := d.Deleted("a")
		_, found := d.Cite([]string{"a"}, []string{"b"})
		if shown || deleted || found || d.Renames("a") != nil {
			t.Error("evidence from nothing")
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(unified("a.html", strings.Split(cited, "\n")...), "old", "new")
	f.Add(unified("a.js", "-say(`Added ${n} items`)", "+say(`Put ${n}", "+things`)"), "Added 3 items", "Put 3 things")
	f.Fuzz(func(t *testing.T, text, from, to string) {
		d, err := appdiff.Parse(text)
		if err != nil {
			return
		}
		d.Shows(from, to)
		d.Cite([]string{from}, []string{to})
		if _, deleted := d.Deleted(from); deleted && len(d.Renames(from)) > 0 {
			t.Errorf("%q is both deleted and renamed", from)
		}
	})
}
