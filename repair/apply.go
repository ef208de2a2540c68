package repair

import (
	"fmt"
	"io/fs"

	"github.com/darn-ci/darn/repair/internal/appdiff"
	"github.com/darn-ci/darn/repair/internal/patch"
	"github.com/darn-ci/darn/repair/internal/project"
)

// Recheck puts the patch of a result from elsewhere before the guard, trusting nothing that it says,
// and returns the new content of each edited file. Wording that appDiff does not show is refused, unless a person has
// accepted it.
func Recheck(files fs.FS, result *Result, appDiff string, wordingAccepted bool) (map[string][]byte, error) {
	diff, err := appdiff.Parse(appDiff)
	if err != nil {
		return nil, fmt.Errorf("read the app's diff: %w", err)
	}
	suite, err := project.Read(files, "the suite's folder")
	if err != nil {
		return nil, err
	}
	if err := suite.Code.Guard(result.Edits(), diff, patch.Allow{Wording: wordingAccepted, Meaning: wordingAccepted}); err != nil {
		return nil, err
	}
	return patch.Apply(files, result.Edits())
}
