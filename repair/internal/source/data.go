package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/lexicon"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// Datum is a literal value that the suite has as test data.
type Datum struct {
	// Name is a key path, such as customer.phone, or the words of the locator that it is typed into.
	Name, Value string
	Site        locator.Site
}

// Limits on what Data returns.
const (
	maxData       = 500
	maxDataInFile = 100
	maxDatumBytes = 200
)

var (
	// secretValue matches a long run of key characters, and an address with a password in it.
	secretValue = regexp.MustCompile(`[A-Za-z0-9+_=]{24,}|://[^/\s]*:[^/\s]*@`)
)

func isSecretName(name string) bool {
	return lexicon.SecretDatum.MatchString(strings.Join(Words(name), " "))
}

// IsSecret reports whether a value has the name or the look of a secret.
func IsSecret(name, value string) bool { return isSecretName(name) || secretValue.MatchString(value) }

// Data returns the suite's own test data, at most 500 values in the order of their files: constants,
// properties of objects and imported JSON, and text that is filled in. It leaves out selectors, what
// comes from the environment, and any value that somewhere has the name or the look of a secret.
func (p *Project) Data() []Datum {
	c := &collector{Revision: &Revision{project: p, graph: p.graph()}, secrets: map[string]bool{}}
	for _, name := range p.layout().reached {
		if f, err := p.file(name); err == nil && p.IsTestCode(name) {
			c.inFile = 0
			c.file(f.Root)
		}
	}
	seen := map[[2]string]bool{}
	data := slices.DeleteFunc(c.data, func(d Datum) bool {
		repeated := seen[[2]string{d.Name, d.Value}]
		seen[[2]string{d.Name, d.Value}] = true
		return repeated || c.secrets[d.Value]
	})
	return data[:min(len(data), maxData)]
}

// collector gathers data through a revision that changes nothing.
type collector struct {
	*Revision
	data    []Datum
	secrets map[string]bool // by value
	inFile  int
}

// wants reports whether a value is worth keeping, and remembers it if it is a secret.
func (c *collector) wants(name, value string) bool {
	if IsSecret(name, value) {
		c.secrets[value] = true
	}
	return !c.secrets[value] && name != "" && strings.TrimSpace(value) != "" && max(len(name), len(value)) <= maxDatumBytes &&
		c.inFile < maxDataInFile && len(c.data) < 4*maxData
}

func (c *collector) add(name, value string, at *node) {
	c.data = append(c.data, Datum{name, value, siteOf(at)})
	c.inFile++
}
