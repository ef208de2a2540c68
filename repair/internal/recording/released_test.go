package recording

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestAReleasedBaselineOpensWhole(t *testing.T) {
	stored := testenv.Released(t, File)
	tests, err := Read(bytes.NewReader(stored))
	var again bytes.Buffer
	if err != nil || len(tests) != 3 || Write(&again, tests) != nil {
		t.Fatalf("got %d tests and %v", len(tests), err)
	}
	// The first line has the version.
	want, got := bytes.Split(bytes.TrimSpace(stored), []byte("\n"))[1:], bytes.Split(bytes.TrimSpace(again.Bytes()), []byte("\n"))[1:]
	if len(got) != len(want) {
		t.Fatalf("it has %d lines when it is written again, want %d", len(got), len(want))
	}
	for i, line := range want {
		testenv.Whole(t, line, json.RawMessage(got[i]))
	}
}

func TestATitleWithAMaskedSecretFindsItsTest(t *testing.T) {
	find := ByName([]Test{{Title: "signs in as ***", File: "a"}, {Title: "signs in as nobody", File: "a"}})
	for title, want := range map[string]string{
		"signs in as kim-7": "signs in as ***", "signs in as nobody": "signs in as nobody", "signs out": "",
	} {
		if got, _ := find(Test{Title: title, File: "a"}); got.Title != want {
			t.Errorf("%q finds %q", title, got.Title)
		}
	}
}
