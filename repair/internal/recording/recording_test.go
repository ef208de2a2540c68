package recording

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func sample(t *testing.T) string {
	data, err := os.ReadFile("testdata/version-1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1OpensWholeHoweverItIsSaved(t *testing.T) {
	text := sample(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide, strings.TrimSpace(text), text + "\n\n"} {
		tests, err := Read(strings.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		screen, _ := tests[0].Steps[0].Screen()
		if button, inner := screen.Elements[3], screen.Elements[5]; button.XPath != "/html[1]/li[1]/button[1]" || button.Row != "Tea Remove" || inner.XPath != "/html[1]/iframe[1]/html[1]" {
			t.Errorf("read %+v and %+v", button, inner)
		}
		var written strings.Builder
		if err := Write(&written, tests); err != nil || written.String() != text {
			t.Errorf("%v; written again, it is\n%s", err, &written)
		}
	}
}

func TestADamagedBaselineNamesItsRemedy(t *testing.T) {
	text := sample(t)
	for damaged, want := range map[string]string{
		"":                     "it is empty",
		`{"tests": []}`:        "no baseline",
		`{"darn_baseline": 2}`: "upgrade darn",
		strings.Replace(text, `{"keep"`, "<<<<<<< HEAD\n"+`{"keep"`, 1): "line 15",
		strings.Replace(text, "[0,1]", "[0,99]", 1):                     "record again",
		text[:strings.Index(text, `{"element":{"depth":2,"tag":"b"`)]:   "cut off",
	} {
		if _, err := Read(strings.NewReader(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
