package generate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/project"
	"github.com/darn-ci/darn/repair/internal/repairtest"
	"github.com/darn-ci/darn/repair/internal/result"
)

// following answers with the moves that are planned for each part, in turn. A move is "action | pattern of the
// element's line | value". With none left it says that the part is done.
func following(t *testing.T, plan map[string][]string) *repairtest.Model {
	return repairtest.ScriptModel(t, func(all, _ string) string {
		_, part, _ := strings.Cut(all, "The part to do now:\n<<<\n")
		part, _, _ = strings.Cut(part, "\n")
		planned := append(slices.Clone(plan[part]), "done")[min(repairtest.Turn(all), len(plan[part]))]
		move, element := strings.Split(planned+" |  | ", " | "), 0
		if move[1] != "" {
			if element = repairtest.Numbered(all, move[1]); element == 0 {
				t.Errorf("nothing is shown for %q:\n%s", planned, all)
			}
		}
		switch kind, checks := strings.CutPrefix(move[0], "expect_"); {
		case checks:
			return repairtest.Calling(repairtest.Call("check", "kind", kind, "element", element, "value", move[2]))
		case kind == "done", kind == "cannot":
			return repairtest.Calling(repairtest.Call("finish", "outcome", kind))
		}
		return repairtest.Calling(repairtest.Call("act", "action", move[0], "element", element, "value", move[2]))
	})
}

const shopPassword = "walnut-harbour-41"

// writeSuite returns the options for one of the suites in testdata/write.txtar, and the files there.
func writeSuite(t *testing.T, name, playwright string) (WriteOptions, map[string]string) {
	all, files, pages := repairtest.Archive(t, "testdata/write.txtar"), map[string]string{}, map[string]string{}
	for file, content := range all {
		if rest, ok := strings.CutPrefix(file, name+"/"); ok {
			files[rest] = content
		} else if rest, ok := strings.CutPrefix(file, "page "); ok {
			pages[rest] = content
		}
	}
	env := append(os.Environ(), testenv.Tools(t, "frameworks"), "SHOP_USER=ada@example.com", "SHOP_PASSWORD="+shopPassword)
	return WriteOptions{Options: project.Options{Dir: repairtest.Suite(t, playwright, files), URL: repairtest.Serve(t, pages).URL, Browser: testenv.Chrome(t), Env: env}}, all
}

func wantFindings(t *testing.T, r *result.Result, parts ...string) {
	t.Helper()
	if len(r.Findings) != len(parts) {
		t.Fatalf("want %d findings, got %s", len(parts), repairtest.Dump(r))
	}
	for i, part := range parts {
		if !strings.Contains(r.Findings[i], part) {
			t.Errorf("the finding %q lacks %q", r.Findings[i], part)
		}
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

const addMug = `click | Enamel mug.*\n(?:.*\n)*? *\[(\d+)\] button "Add"`

var shopping = map[string][]string{
	"sign in": {
		"fill | textbox .Email | $SHOP_USER", "fill | textbox .Email | $SHOP_PASSWORD", "fill | textbox .Password | guessed-1",
		"fill | textbox .Password | $SHOP_PASSWORD", "click | button .Sign in",
	},
	"remember the total as $before":     {"remember | #total | $before"},
	"add two of $product":               {"click | button .Delete all", "click | #total", addMug, "done", addMug, addMug},
	"check that the total is over 13":   {"expect_visible | #total", "expect_number | #total | over 1", "expect_number | #total | at least 13"},
	"check that the total is over 90":   {"expect_number | #total | over 90"},
	"verify the total is above $before": {"expect_number | #total | over $before"},
	"open Orders in the account menu":   {`hover | text="Account"`, `click | text="Orders"`},
	"open order 53":                     {"scroll_to | \\(scrolls | order 53", `click | Order 53.*\n(?:.*\n)*? *\[(\d+)\] button "Open"`},
	`check that "Order 53" is reported`: {"expect_text | #status | delivered", "expect_text | #status | Order 53"},
	"choose the large size":             {"select | combobox | large"},
	"print the invoice":                 {"cannot"},
}

func TestWritesAPlaywrightTestAndLeavesOutWhatCannotBeDone(t *testing.T) {
	t.Parallel()
	o, files := writeSuite(t, "playwright", "@playwright/test")
	model := following(t, shopping)
	o.Model, o.Request = model.Capable(), `sign in, remember the total as $before, add two of $product="Enamel mug" and check that the total is over 13.
		check that the total is over 90; verify the total is above $before, then open Orders in the account menu, open order 53,
		check that "Order 53" is reported, print the invoice, check that it is printed`
	r, err := WriteTest(t.Context(), o)
	repairtest.Must(t, err)
	wantFindings(t, r, `“check that the total is over 90” could not be done: it does not hold, since the page shows "Total: $24.00" there.`,
		"“print the invoice” could not be done: the model found no way on /orders", "“check that it is printed” was not tried")
	if len(r.Created) != 1 || r.Created[0].Path != "e2e/add-two-of-product-open-orders-in.spec.js" || r.Runs != 3 || r.Model.Calls != len(model.Prompts) {
		t.Fatalf("got %s", repairtest.Dump(r))
	}
	wantText(t, r.Created[0].Content, files["want playwright"])
	if prompts := strings.Join(model.Prompts, ""); strings.Contains(prompts, shopPassword) || strings.Contains(prompts, "ada@example.com") {
		t.Errorf("a prompt holds the value of an environment variable:\n%s", prompts)
	}

	written := filepath.Join(o.Dir, r.Created[0].Path)
	if _, err := os.Stat(written); err == nil {
		t.Error("the test is written before Add")
	}
	repairtest.Must(t, RecheckCreated(os.DirFS(o.Dir), r.Created))
	repairtest.Must(t, Add(o.Dir, r))
	if Add(o.Dir, r) == nil {
		t.Error("Add replaces a file")
	}
	content, err := os.ReadFile(written)
	repairtest.Must(t, err)
	wantText(t, string(content), r.Created[0].Content)
}

func TestAddsStepsToAPlaywrightTest(t *testing.T) {
	t.Parallel()
	o, files := writeSuite(t, "playwright", "@playwright/test")
	o.Model = following(t, map[string][]string{
		"enter a note":                  {"fill | textbox .Note | asdf"},
		"tick gift wrap":                {"tick | checkbox"},
		"check that it is ticked":       {"expect_state | checkbox | unchecked", "expect_state | checkbox | checked"},
		"check that there are 2 items":  {"expect_count | text=\"Canvas tote | 2"},
		"delete all":                    {"click | button .Delete all", "accept"},
		"check that the tote is gone":   {"expect_visible | Note", "expect_hidden |  | tote"},
		"go to /orders":                 {"open |  | /orders"},
		"check that the URL has orders": {"expect_url |  | /orders"},
	}).Capable()
	o.Extend, o.Traces = "shop", []string{filepath.Join(o.Dir, "run.jsonl")}
	o.Request = "enter a note, tick gift wrap, check that it is ticked, check that there are 2 items, delete all, check that the tote is gone, go to /orders, check that the URL has orders"
	r, err := WriteTest(t.Context(), o)
	repairtest.Must(t, err)
	wantFindings(t, r)
	repairtest.Must(t, Add(o.Dir, r))
	content, err := os.ReadFile(filepath.Join(o.Dir, "e2e/shop.spec.js"))
	repairtest.Must(t, err)
	wantText(t, string(content), files["want extended"])
	if Add(o.Dir, r) == nil {
		t.Error("Add puts steps into a file that has changed")
	}
}

func TestWritesForRobotFramework(t *testing.T) {
	t.Parallel()
	for library, extend := range map[string]string{"selenium": "", "browser": "Opens the shop"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			o, files := writeSuite(t, library, "")
			o.Model, o.Extend = following(t, shopping).Capable(), extend
			o.Request = `sign in, choose the large size, add two of $product="Enamel mug", check that the total is over 13,
				open Orders in the account menu, open order 53, check that "Order 53" is reported`
			r, err := WriteTest(t.Context(), o)
			repairtest.Must(t, err)
			wantFindings(t, r)
			got := repairtest.ChangedLines(r.Patch, "")
			for _, file := range r.Created {
				got += file.Path + "\n" + file.Content
			}
			got, _, _ = strings.Cut(got, "*** Keywords")
			wantText(t, strings.TrimRight(got, "+\n")+"\n", files["want "+library])
		})
	}
}
