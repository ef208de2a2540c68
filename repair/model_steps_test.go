package repair

import (
	"regexp"
	"strings"
	"testing"
)

// move is choose for another action than a pick.
func move(conversation, action, label, value string) string {
	return strings.Replace(choose(conversation, label, `, "value": "`+value+`"`), `"pick"`, `"`+action+`"`, 1)
}

// oneTest returns the options for a suite of one failing test, with a baseline.
func oneTest(t *testing.T, oldPage, newPage, steps string) (Options, *site) {
	spec := "import { test, expect } from '@playwright/test';\nconst team = { office: 'Harbour 3' };\ntest('works', async ({ page }) => {\n  await page.goto('/');\n" + steps + "});\n"
	preview := serve(t, map[string]string{"/": newPage})
	return Options{
		Dir:     suiteOf(t, "@playwright/test", map[string]string{"playwright.config.ts": config, "tests/one.spec.ts": spec}),
		BaseURL: serve(t, map[string]string{"/": oldPage}).URL, URL: preview.URL, Reports: junit(t, reported{file: "one.spec.ts", title: "works"}),
	}, preview
}

func TestModelSeesEachStepsEffectAndOnlyTheUsefulStepIsKept(t *testing.T) {
	t.Parallel()
	const field = `<label id="box" %s>Title <input value="draft-zebra" oninput="out.textContent = this.value"></label><p id="out"></p>`
	o, preview := oneTest(t, "<h1>Note</h1>"+strings.Replace(field, "%s", "", 1),
		`<h1>Note</h1><button onclick="fetch('/api/harm')">Delete note</button><button>Pin</button><button ondblclick="box.hidden = false">Untitled</button>`+strings.Replace(field, "%s", "hidden", 1),
		"  await page.getByLabel('Title').fill('Plans');\n  await expect(page.locator('#out')).toHaveText('Plans');\n")
	model := scriptModel(t, func(all, _ string) string {
		switch {
		case strings.Contains(all, "nothing changed on the screen"):
			return move(all, "double_click", "Untitled", "")
		case strings.Contains(all, "it looks destructive"):
			return move(all, "click", "Pin", "")
		}
		return move(all, "click", "Delete note", "")
	})
	o.Model, o.AppDiff = model.Model, "--- a/app.html\n+++ b/app.html\n@@ -1 +1 @@\n-<label>Title\n+<label hidden>Title\n"
	o.Model.Images = true
	r := healed(t, o)

	wantTest(t, r, "works", "repaired strong", "step change: the model added steps")
	if got, want := changedLines(r.Patch, ""), "+await page.getByRole('button', { name: 'Untitled' }).dblclick();\n"; got != want {
		t.Errorf("the patch changes\n%s\nwant\n%s", got, want)
	}
	if preview.Saw("/api/harm") {
		t.Error("a destructive step of the model's was performed")
	}
	if len(model.Prompts) != 3 || model.Images != 2 {
		t.Fatalf("want three turns, the last two with a screenshot; got %d images in %q", model.Images, model.Prompts)
	}
	if all := strings.Join(model.Prompts, ""); !strings.Contains(all, "+<label hidden>Title") || strings.Contains(all, "draft-zebra") || strings.Contains(all, "<button") {
		t.Errorf("want the app's diff, and no field's value or HTML, in:\n%s", all)
	}
}

func TestModelFillsAFieldThatOnlyItCanTellIsWanted(t *testing.T) {
	t.Parallel()
	o, _ := oneTest(t, `<h1>Desk</h1><button onclick="done.hidden = false">Book</button><a id="done" href="#" hidden onclick="out.textContent = 'Seat 4'">Ticket</a><p id="out"></p>`,
		`<h1>Desk</h1><label>Office <input id="office"></label><button onclick="done.hidden = !office.value; tip.hidden = !done.hidden">Book</button>
<p id="tip" hidden>Where do you work?</p><a id="done" href="#" hidden onclick="out.textContent = 'Seat 4'">Ticket</a><p id="out"></p>`,
		"  await page.getByRole('button', { name: 'Book' }).click();\n  await page.getByRole('link', { name: 'Ticket' }).click();\n  await expect(page.locator('#out')).toHaveText('Seat 4');\n")
	o.Model = scriptModel(t, func(all, _ string) string {
		if value := regexp.MustCompile(`team\.office = "(.*)"`).FindStringSubmatch(all); value != nil && !strings.Contains(all, "Your moves so far") {
			return move(all, "fill", "Office", value[1])
		}
		return move(all, "click", "Book", "")
	}).Model
	r := replayed(t, "model-fills", o)
	wantTest(t, r, "works", "repaired strong", "the model added steps")
	if want := "+  await page.getByRole('textbox', { name: 'Office' }).fill('Harbour 3');\n   await page.getByRole('button', { name: 'Book' })"; !strings.Contains(r.Patch, want) || strings.Count(r.Patch, "\n+ ") != 1 {
		t.Errorf("want the field filled before the one click, got\n%s", r.Patch)
	}
}

func TestModelCannotMakeARemovedFeaturesTestPass(t *testing.T) {
	t.Parallel()
	for action, verdict := range map[string]string{"drop": "suggested weak", "pick": "removed", "gone": "removed"} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			o, _ := oneTest(t, "<h1>Report</h1><button>Print</button><button>Download</button>", "<h1>Report</h1><button>Print</button>",
				"  await page.getByRole('button', { name: 'Download' }).click();\n  await expect(page.getByRole('heading')).toBeVisible();\n")
			o.Model = scriptModel(t, func(all, _ string) string { return move(all, action, map[string]string{"pick": "Print"}[action], "") }).Model
			r := replayed(t, "model-removed-"+action, o)
			if wantTest(t, r, "works", verdict, "model"); r.Patch != "" {
				t.Errorf("want no patch, got\n%s", r.Patch)
			}
		})
	}
}
