package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	mib = 1 << 20
	// headSize is how much of a file is read to tell what it is.
	headSize = mib
	// maxDepth bounds the nesting of suites and of XML elements.
	maxDepth = 100
	// maxZipDepth counts the outermost zip.
	maxZipDepth = 3
	// maxJSONDepth has room for maxDepth suites, and for the steps in them.
	maxJSONDepth = 1000
	// These keep a report of tiny parts from taking many times its size in memory.
	maxItems      = 1_000_000
	maxAttributes = 1000
	// maxText is how much is kept of one text in a report, such as a failure's message.
	maxText = 64 << 10
	// maxExpansion is how many bytes may be unpacked for each byte of input, on top of one report's worth.
	maxExpansion = 200
)

// errLimit marks the errors that end a read whatever file they come from.
var errLimit = errors.New("over a limit")

var errTooDeep = fmt.Errorf("%w: nested more than %d deep", errLimit, maxDepth)

// limits holds the budgets of one Read.
type limits struct {
	reportSize int64
	// keptSize bounds what is held of one report, and kept of all; see condenser.
	keptSize int
	kept     budget
	files    budget
	unpacked budget
	// packed is the size of the input on disk.
	packed  int64
	results budget
	names   budget
}

func defaultLimits() limits {
	return limits{
		reportSize: 256 * mib,
		keptSize:   64 * mib,
		kept:       budget{max: 256 * mib, unit: "bytes of results and messages"},
		files:      budget{max: 200_000, unit: "files and zip entries"},
		unpacked:   budget{max: 2048 * mib, unit: "bytes unpacked from zips"},
		results:    budget{max: 500_000, unit: "test results and errors"},
		names:      budget{max: 128 * mib, unit: "bytes of test names"},
	}
}

type budget struct {
	used, max int64
	unit      string
}

func (b *budget) spend(n int64) error {
	if n < 0 || n > b.max-b.used {
		return fmt.Errorf("%w: more than %d %s; name only the reports of the run that failed", errLimit, b.max, b.unit)
	}
	b.used += n
	return nil
}

// unpack pays for bytes before they are unpacked. archive/zip fails an entry that outgrows its declared size.
func (l *limits) unpack(n int64) error {
	if err := l.unpacked.spend(n); err != nil {
		return err
	}
	if l.unpacked.used > l.reportSize+maxExpansion*l.packed {
		return fmt.Errorf("%w: zips unpack to more than %d MiB and %d times their size; "+
			"leave the tests' output out of the reports, or unpack them first", errLimit, l.reportSize/mib, maxExpansion)
	}
	return nil
}

// admit counts a result against the budgets.
func (l *limits) admit(r result) error {
	size := len(r.Title) + len(r.File) + len(r.Project)
	for _, group := range r.Groups {
		size += len(group)
	}
	if err := l.results.spend(1); err != nil {
		return err
	}
	return l.names.spend(int64(size))
}

func (l *limits) checkSize(size int64) error {
	if size > l.reportSize {
		return fmt.Errorf("%w: larger than %d MiB; shard the run, or attach files by path rather than by body", errLimit,
			l.reportSize/mib)
	}
	return nil
}

// sized fails once more has been read than a report may hold, since a pipe does not tell its size.
type sized struct {
	io.Reader
	limits *limits
	read   int64
}

func (s *sized) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	s.read += int64(n)
	return n, cmp.Or(s.limits.checkSize(s.read), err)
}

// unmarshal decodes JSON, unless its lists are too long or it is nested too deep.
func unmarshal(data []byte, into any) error {
	var open []byte
	items, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			open = append(open, c)
			if len(open) > maxJSONDepth {
				return fmt.Errorf("%w: JSON nested more than %d deep", errLimit, maxJSONDepth)
			}
			if c == '[' && !bytes.HasPrefix(data[i:], []byte("[]")) {
				items++
			}
		case len(open) == 0:
		case c == '}' || c == ']':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			items++
		}
		if items > maxItems {
			return fmt.Errorf("%w: more than %d items in JSON lists; shard the run", errLimit, maxItems)
		}
	}
	return json.Unmarshal(data, into)
}

// limited has a json.Decoder call unmarshal.
type limited struct{ into any }

func (l *limited) UnmarshalJSON(data []byte) error { return unmarshal(data, l.into) }
