package jobs

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/vcs"
)

// maxBuildArtifacts is how many of a commit's artifacts are opened in search of its build.
const maxBuildArtifacts = 10

var (
	buildName = regexp.MustCompile(`(?i)\.(apk|ipa|app\.zip)$`)
	// buildArtifact matches the names of the artifacts that are opened when the settings name none.
	buildArtifact = regexp.MustCompile(`(?i)apk|ipa|app|build|android|ios|debug|release`)
)

// provideBuilds gives the job for an Appium suite its server, the commit's build, and that of a green ancestor if there is one.
func (t *task) provideBuilds(ctx context.Context, s *suite, dir string, job *isolate.Job, report *message.Report) (history, error) {
	job.URL = t.settings.AppiumURL
	if job.URL == "" || t.Fork {
		return history{}, message.NoPhone(t.Fork)
	}
	runs, err := t.github.RunsOfCommit(ctx, t.SHA)
	if err != nil {
		return history{}, err
	}
	builds, err := t.buildsOf(ctx, runs, s.settings.App, filepath.Join(dir, "new"))
	if err != nil {
		return history{}, err
	}
	if len(builds) != 1 {
		return history{}, message.NoBuild(len(builds))
	}
	job.App, report.Build = builds[0].path, builds[0].name
	return t.findGreen(ctx, s, func(sha string) (bool, error) {
		old, err := t.buildsOf(ctx, t.lineage.runs[sha], s.settings.App, filepath.Join(dir, sha))
		if len(old) == 1 {
			job.BaseApp = old[0].path
			report.BaseBuild = fmt.Sprintf("%.7s/%s", sha, old[0].name)
		}
		return len(old) == 1, err
	})
}

// build is a file with a mobile app.
type build struct{ name, path string }

// buildsOf downloads into dir the builds in the artifacts of some runs, which come newest first.
func (t *task) buildsOf(ctx context.Context, runs []vcs.Run, wanted config.App, dir string) (builds []build, _ error) {
	var seen []string
	for _, run := range slices.DeleteFunc(slices.Clone(runs), func(r vcs.Run) bool { return r.Fork }) {
		artifacts, err := t.github.Artifacts(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		for _, artifact := range artifacts {
			likely := wanted.Artifact.Match(artifact.Name) || (wanted.Artifact == "" && buildArtifact.MatchString(artifact.Name))
			if !likely || slices.Contains(seen, artifact.Name) || len(seen) == maxBuildArtifacts {
				continue
			}
			seen = append(seen, artifact.Name)
			file, err := t.download(ctx, artifact, dir, maxArtifact)
			if err == nil {
				var found []build
				found, err = unpackBuilds(file, artifact.Name, wanted.Path)
				builds = append(builds, found...)
			}
			if err != nil && !isMissing(err) {
				return nil, err
			}
		}
	}
	return builds, nil
}

// unpackBuilds returns the builds in an artifact, or the artifact if it is one. Of several, only the first is unpacked.
func unpackBuilds(file, artifact string, wanted config.Glob) (builds []build, err error) {
	saved, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	size, _ := saved.Seek(0, io.SeekEnd) // with no size it is no zip
	if archive, notZip := bounded.Zip(saved, size); notZip == nil {
		for _, entry := range archive.File {
			name := fileName(path.Base(entry.Name))
			if !buildName.MatchString(name) || entry.UncompressedSize64 > maxArtifact || !isWanted(entry.Name, wanted) {
				continue
			}
			builds = append(builds, build{name, file + "-" + name})
			if len(builds) == 1 {
				err = save(builds[0].path, func(w io.Writer) error { return extract(entry, w) })
			}
		}
	}
	if len(builds) == 0 && buildName.MatchString(artifact) {
		return []build{{artifact, file}}, nil
	}
	return builds, err
}

// isWanted reports whether a build in a zip is the one that the settings name, or with none named, an app.
func isWanted(entry string, wanted config.Glob) bool {
	if wanted == "" {
		return !strings.Contains(path.Base(entry), "androidTest") // Gradle gives the instrumentation tests an .apk of their own
	}
	return wanted.Match(entry)
}
