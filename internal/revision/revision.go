// Package revision describes an earlier commit by how the working tree differs from it.
package revision

import "io/fs"

// Revision is a commit from which darn can build the app. Its paths are from the repository's root, with forward
// slashes.
type Revision struct {
	Commit string
	// Folder is the suite's, and empty for the root.
	Folder string
	// Diff is the app's change since the commit.
	Diff string
	// Changed holds the regular files that the commit has with other content, or that only one of the two has.
	Changed []string
	// Read returns one of those as the commit has it, or fs.ErrNotExist.
	Read func(name string) ([]byte, fs.FileMode, error)
}

func (r Revision) String() string { return "commit " + r.Commit[:min(len(r.Commit), 7)] }
