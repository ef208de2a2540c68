package project

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFolderIsSeenAsItWasBeforeAChange(t *testing.T) {
	now := fstest.MapFS{"t/kept": {Data: []byte("same")}, "t/edited": {Data: []byte("new")}, "t/added": {Data: []byte("new")}}
	files := Earlier(now, map[string][]byte{"t/edited": []byte("old"), "t/added": nil, "gone/deleted": []byte("old")})
	var seen []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(files, name)
			seen = append(seen, name+"="+string(data))
		}
		return err
	})
	if got := strings.Join(seen, " "); err != nil || got != "gone/deleted=old t/edited=old t/kept=same" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := fs.ReadFile(files, "t/added"); err == nil {
		t.Error("a new file can be read")
	}
}
