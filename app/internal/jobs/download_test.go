package jobs

import (
	"archive/zip"
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/darn-ci/darn/app/internal/scratch"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/vcs/githubtest"
)

func TestNoZipEntryEscapesItsFolder(t *testing.T) {
	for _, name := range []string{"../../app.apk", "/app.apk", `..\..\app.apk`, "a/../../../app.apk"} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		_, err := archive.Create(name)
		file := filepath.Join(t.TempDir(), "artifact")
		if err := errors.Join(err, archive.Close(), os.WriteFile(file, data.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		if builds, err := unpackBuilds(file, "build", ""); err != nil || len(builds) != 1 || filepath.Dir(builds[0].path) != filepath.Dir(file) {
			t.Errorf("%s is unpacked as %v, %v", name, builds, err)
		}
	}
}

// BenchmarkArtifactMemory downloads and reads a report that lies beside a video of 4 MiB, and one beside 256 MiB.
func BenchmarkArtifactMemory(b *testing.B) {
	w := benchWorld(b, "")
	app, err := vcs.NewApp(w.github.URL, githubtest.AppID, w.github.PrivateKey)
	w.check(err)
	t := &task{github: app.Client(w.repo.Repo)}
	allocated := func(video int) float64 {
		run := w.repo.StartRun(onFeature)
		run.UploadRaw("results", w.zipWithVideo(video))
		dir, err := scratch.New()
		w.check(err)
		defer dir.Remove(slog.Default())

		var before, after runtime.MemStats
		f := &failure{run: vcs.Run{ID: run.ID}}
		runtime.ReadMemStats(&before)
		w.check(t.collect(b.Context(), []*failure{f}, dir))
		runtime.ReadMemStats(&after)
		if !f.hasTests() {
			b.Fatalf("the report was not read: %v", f.problem)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	allocated(0) // gets the token and the connections
	for b.Loop() {
		small, large := allocated(4<<20), allocated(256<<20)
		b.ReportMetric(large/1e6, "MB-allocated-for-256MiB")
		b.ReportMetric(large/small, "times-that-for-4MiB")
	}
}

// zipWithVideo returns an artifact with a report, and a video of a size that does not compress.
func (w *world) zipWithVideo(size int) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string][]byte{"junit.xml": []byte(redReport), "video.webm": make([]byte, size)} {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		w.check(err)
		_, err = entry.Write(content)
		w.check(err)
	}
	w.check(archive.Close())
	return data.Bytes()
}
