package trace

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
	"github.com/darn-ci/darn/repair/internal/page"
)

const titled = `{"type":"context-options","title":"a.spec.ts:3 › signs in","options":{"storageState":{"cookies":[{"value":"private-login-1"}]}}}` + "\n"

// stepOn returns the lines of a step, and of the page that it finds.
func stepOn(id int, method, selector, typed, body string) string {
	return fmt.Sprintf(`{"type":"before","callId":"%d","startTime":%[1]d,"method":%q,"params":{"selector":%q,"value":%q}}`+"\n"+
		`{"type":"frame-snapshot","snapshot":{"callId":"%[1]d","phase":"action","frameId":"f","isMainFrame":true,`+
		`"frameUrl":"http://kim:private-basic@a.invalid/in?sid=private-query","html":["HTML",{},["NAV",{},["A",{},"Home"]],%[5]s]}}`+"\n",
		id, method, selector, typed, body)
}

func stripped(t *testing.T, logs ...string) (data []byte, all []*Trace) {
	var files []string
	for i := 0; i < len(logs); i += 2 {
		files = append(files, fmt.Sprint(i, "/trace.zip"), zipped(t, "test.trace", logs[i], "0-trace.trace", logs[i+1], "resources/a.json", "private-body"))
	}
	data, err := Strip([]byte(zipped(t, append(files, "cut/trace.zip", "PK")...)), 1<<20)
	if err == nil && data != nil {
		all, err = traces(t, "stored", string(data))
	}
	if err != nil {
		t.Fatal(err)
	}
	return data, all
}

func TestStrippedTracesKeepStepsAndPagesAndNothingPrivate(t *testing.T) {
	const field = `["INPUT",{"id":"password","type":"password","__playwright_target__":""}]`
	log := titled +
		stepOn(1, "fill", "#name", "private name", `["INPUT",{"id":"name","value":"private-default"}]`) +
		stepOn(2, "fill", "#password", "password", field) +
		`{"type":"before","startTime":2.5,"method":"keyboardType","params":{"text":"private search"}}` + "\n" +
		stepOn(3, "click", `internal:text="private name"i`, "", `["P",{"data-csrf-token":"private-0123456789abcdef"},`+
			`"Hello private name, private-keys-3, private-cookie-2 and private-login-1",["A",{"href":"/file?access=private-7&page=2"},"private search"],["TEXTAREA",{},"private-note"],`+
			`["INPUT",{"type":"password","__playwright_value_":"private-keys-3"}]]`) +
		`{"type":"resource-snapshot","snapshot":{"_monotonicTime":4,"_resourceType":"fetch","request":{"method":"POST",` +
		`"url":"http://a.invalid/api?q=private","cookies":[{"value":"private-cookie-2"}],"postData":{"mimeType":"application/json","_sha1":"a.json"}},` +
		`"response":{"status":500}}}`
	data, all := stripped(t, "", log, `{"type":"error"}`, log)
	if text := testenv.Unzipped(t, data); strings.Contains(text, "private") || strings.Contains(text, "signs in") || !IsStripped(data) {
		t.Errorf("they hold\n%s", text)
	}
	if len(all) != 1 || !all[0].IsOf("tests/a.spec.ts", []string{"signs in"}) || len(all[0].Steps) != 3 {
		t.Fatalf("want the passing trace alone, got %+v", all)
	}
	trace := all[0]
	name, password, greeting := trace.Steps[0], trace.Steps[1], trace.Page(trace.Steps[2]).Root
	if !greeting.holds("Hello "+name.Typed+",") || !greeting.holds("Home") || !strings.Contains(trace.Steps[2].Chain.String(), name.Typed) {
		t.Errorf("the locator %s does not fit its page", trace.Steps[2].Chain)
	}
	if password.Typed != "…" || password.Chain.String() != "locator('#password')" {
		t.Errorf("a password that is a word of the page has become %+v", password)
	}
	if e := trace.Events; len(e) != 2 || e[0].URL != "http://a.invalid/api" || e[1].Kind != page.Failure || e[1].Status != 500 {
		t.Errorf("the events are %+v", e)
	}
	if again, _ := Strip(data, 1<<20); testenv.Unzipped(t, again) == "" || !IsStripped(again) {
		t.Error("stripped traces cannot be stripped again")
	}
}

func TestAZipWithNoPassingTraceLeavesNothingToStore(t *testing.T) {
	if data, _ := stripped(t, `{"type":"error"}`, titled, "", strings.Repeat("\n", maxStrippedLogs)+titled); data != nil {
		t.Errorf("got %s", testenv.Unzipped(t, data))
	}
}
