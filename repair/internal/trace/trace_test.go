package trace

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func zipped(t testing.TB, files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		entry, _ := w.Create(files[i])
		_, _ = entry.Write([]byte(files[i+1]))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func traces(t *testing.T, name, content string) (all []*Trace, err error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	err = Each([]string{dir}, func(t *Trace) error { all = append(all, t); return nil })
	return all, err
}

const click = `{"type":"before","callId":"1","method":"click","params":{"selector":"#a"}}` + "\n"

func snapshotOf(phase, html string) string {
	return fmt.Sprintf(`{"type":"frame-snapshot","snapshot":{"callId":"1","phase":%q,"frameId":"f","isMainFrame":true,"frameUrl":"http://a.invalid/","html":%s}}`+"\n", phase, html)
}

func TestATraceInAnArtifactIsReadUpToWhereItIsCutOff(t *testing.T) {
	log := click + snapshotOf("before", `["HTML",{},["P",{},"one"]]`) + snapshotOf("action", `["HTML",{},[[1,1]],[[9,9]],[[1,-1]],["BR"]]`) + `{"type":"af`
	all, err := traces(t, "results.zip", zipped(t, "a/trace.zip", zipped(t, "test.trace", "", "0-trace.trace", log), "notes.zip", "no zip"))
	if err != nil || len(all) != 1 {
		t.Fatal(all, err)
	}
	if root := all[0].Page(all[0].Steps[0]).Root; len(root.Children) != 2 || root.Children[0].Children[0].Text != "one" {
		t.Errorf("got %+v", root)
	}
}

func TestADamagedTraceIsNamed(t *testing.T) {
	if _, err := traces(t, "trace.zip", zipped(t, "test.trace", click)[:60]); err == nil || !strings.Contains(err.Error(), "download it again") {
		t.Errorf("got %v", err)
	}
}

func TestAPageThatMultipliesItselfIsPassedOver(t *testing.T) {
	log := click + snapshotOf("before", `["P",{}]`)
	for range 30 {
		log += snapshotOf("before", `["P",{},[[1,0]],[[1,0]],[[1,0]]]`)
	}
	all, err := traces(t, "trace.zip", zipped(t, "test.trace", "", "0-trace.trace", log))
	if err != nil || all[0].Page(all[0].Steps[0]) != nil {
		t.Errorf("it has a page, or %v", err)
	}
}
