package repair

import (
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

// phoneExample returns the options for an example suite, and two versions of one of the example apps.
func phoneExample(server, suite, app string) Options {
	return Options{
		Dir: "../examples/" + suite, URL: server, App: "../examples/phone/" + app + "-v2.xml", BaseApp: "../examples/phone/" + app + "-v1.xml",
	}
}

// phoneScenario returns the options for the suite and the two apps of a file in testdata/frameworks.
func phoneScenario(t *testing.T, server, name string) Options {
	dir := suiteOf(t, "", archive(t, name))
	return Options{Dir: dir, URL: server, App: filepath.Join(dir, "new.xml"), BaseApp: filepath.Join(dir, "old.xml")}
}

func TestLookAlikesOnAPhone(t *testing.T) {
	t.Parallel()
	var server string
	if *record {
		server = testenv.Appium(t)
	}
	o := phoneScenario(t, server, "phone-traps")
	wantAsIn(t, archive(t, "phone-traps"), o, replayed(t, "phone-traps", o))
}

func TestAppium(t *testing.T) {
	t.Parallel()
	server := testenv.Appium(t)
	for suite, app := range map[string]string{"appium-python": "notes", "appium-java": "notes", "robot-appium": "timer"} {
		t.Run(suite, func(t *testing.T) {
			t.Parallel()
			o := phoneExample(server, suite, app)
			o.Screenshots, o.AcceptAll = app == "timer", app == "timer"
			r := healed(t, o)
			if wantAsIn(t, archive(t, suite), o, r); o.Screenshots {
				wantOutlines(t, r.Changes[0])
			}
		})
	}

	t.Run("with a recorded baseline, and with none", func(t *testing.T) {
		t.Parallel()
		o := phoneExample(server, "robot-appium", "timer")
		o.Baseline, o.OnlyTests = filepath.Join(t.TempDir(), "baseline"), []string{"starts", "a lap"}
		green := o
		green.App, green.BaseApp = o.BaseApp, ""
		_, err := Record(t.Context(), live(t, green))
		must(t, err)
		o.BaseApp = ""
		r := healed(t, o)
		wantTest(t, r, "Starts", "suggested weak", "Start timer")
		wantTest(t, r, "Takes A Lap", "repaired strong", "another position")

		o.Baseline = ""
		r = healed(t, o)
		wantTest(t, r, "Starts", "suggested weak", "its words point to")
		if strings.Contains(dump(r.Changes), "=Lap") {
			t.Errorf("nothing shows which button the index meant, and the changes are\n%s", dump(r.Changes))
		}
	})

	t.Run("the model sees both screens, then the error and a screenshot", func(t *testing.T) {
		t.Parallel()
		model := scriptModel(t, func(all, last string) string {
			if regexp.MustCompile(`'Parked' == 'Sent'`).MatchString(last) {
				return choose(all, "Dispatch", "")
			}
			return choose(all, "Park", "")
		})
		o := phoneScenario(t, server, "phone-model")
		o.Model = model.Model
		o.Model.Images = true
		wantAsIn(t, archive(t, "phone-model"), o, healed(t, o))
		if len(model.Prompts) != 3 || model.Images != 1 {
			t.Fatalf("want two turns, the second with a screenshot, and an opinion; got %d images in %q", model.Images, model.Prompts)
		}
		for _, part := range []string{`button "Go" in="Order" id="go"`, `button "Track parcel"`, `button "Dispatch"`} {
			if !strings.Contains(model.Prompts[0], part) {
				t.Errorf("the first prompt lacks %s:\n%s", part, model.Prompts[0])
			}
		}
		if all := strings.Join(model.Prompts, ""); strings.Contains(all, "quartz-owl-17") || strings.Contains(all, "bounds=") {
			t.Errorf("a prompt holds the password, or XML:\n%s", all)
		}
	})

	t.Run("mistakes", func(t *testing.T) {
		t.Parallel()
		closed := httptest.NewServer(nil)
		closed.Close()
		for says, spoil := range map[string]func(*Options){
			"--app names missing.apk":       func(o *Options) { o.App = "missing.apk" },
			"--base-app needs --app":        func(o *Options) { o.App = "" },
			"does not answer":               func(o *Options) { o.URL = closed.URL },
			"and not as Appium does":        func(o *Options) { o.URL += "/wd/hub" },
			"--base-app are for Appium":     func(o *Options) { o.Dir = "../examples/robot" },
			`no test has a title like "zz"`: func(o *Options) { o.OnlyTests = []string{"zz"} },
		} {
			o := phoneExample(server, "robot-appium", "timer")
			spoil(&o)
			o = live(t, o)
			if _, err := Heal(t.Context(), o); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("want an error with %q, got %v", says, err)
			}
		}
		o := phoneExample(server, "robot-appium", "timer")
		o.App, o.BaseApp, o.OnlyTests = "../README.md", "", []string{"starts"}
		wantTest(t, healed(t, o), "Starts", "environment", "the Appium server starts no session")
	})
}
