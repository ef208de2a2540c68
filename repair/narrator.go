package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

// narrator tells of a command's progress, without its secrets. progress may be nil.
type narrator struct {
	secrets  *secret.Set
	progress func(line string)
}

func (n narrator) say(format string, args ...any) {
	if n.progress != nil {
		n.progress(n.secrets.Redact(fmt.Sprintf(format, args...)))
	}
}

// withoutSettings returns an environment as tests get it, with none of darn's own variables.
func withoutSettings(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(v string) bool { return strings.HasPrefix(v, "DARN_") })
}
