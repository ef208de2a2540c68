package testenv

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// ReleasedFile returns the path of a file of the first release. It must not be written.
func ReleasedFile(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Root(t), "testdata/release-1", name)
}

// Released returns the content of such a file.
func Released(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(ReleasedFile(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Whole fails a test unless what was read, written as JSON, has every value of the stored JSON. It may have more
// fields.
func Whole(t testing.TB, stored []byte, read any) {
	t.Helper()
	var want, got any
	written, err := json.Marshal(read)
	if err != nil || json.Unmarshal(stored, &want) != nil || json.Unmarshal(written, &got) != nil {
		t.Fatalf("%.80q and %.80q are not both JSON (%v)", stored, written, err)
	}
	var compare func(path string, want, got any)
	compare = func(path string, want, got any) {
		switch want := want.(type) {
		case map[string]any:
			fields, _ := got.(map[string]any)
			for name, value := range want {
				compare(path+"."+name, value, fields[name])
			}
		case []any:
			items, _ := got.([]any)
			if len(items) != len(want) {
				t.Errorf("%s has %d items, want %d", path, len(items), len(want))
				return
			}
			for i, item := range want {
				compare(fmt.Sprintf("%s[%d]", path, i), item, items[i])
			}
		default:
			if want != got {
				t.Errorf("%s is %.200v, want %.200v", path, got, want)
			}
		}
	}
	compare("", want, got)
}
