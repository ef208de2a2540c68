package repair

import "github.com/darn-ci/darn/repair/internal/result"

// ChecksOf returns each check of some tests once, with its worst result. Those that fail come first.
func ChecksOf(tests ...Test) []Check { return result.ChecksOf(tests...) }
