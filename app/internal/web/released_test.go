package web

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/darn-ci/darn/internal/testenv"
)

func TestAReleasedTranscriptOpensWhole(t *testing.T) {
	text := string(testenv.Released(t, "transcript.jsonl"))
	lines, read := slices.Collect(strings.Lines(text)), exchanges(text)
	if len(read) != 2 || len(lines) != 2 {
		t.Fatalf("got %+v", read)
	}
	for i, line := range lines {
		var stored map[string]any
		if err := json.Unmarshal([]byte(line), &stored); err != nil {
			t.Fatal(err)
		}
		delete(stored, "schema") // the page shows neither
		delete(stored, "time")
		shown, _ := json.Marshal(stored) // it has just been read
		testenv.Whole(t, shown, read[i])
	}
}
