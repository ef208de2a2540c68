package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// window is how much of a report a condenser looks at in one go.
const window = 16 << 10

// condenser streams a report, and keeps only what may tell of its tests. Most of a large report is captured output,
// steps and attachments, which take no memory this way. Damage in what it keeps is for the parser to find.
type condenser struct {
	in     *bufio.Reader
	limits *limits
	kept   []byte
	// dropping is set within a part that is left out.
	dropping bool
	// lines counts those in kept, and gaps holds the lines that were left out.
	lines int
	gaps  []gap
	// err ends the reading. It is io.EOF at the end of the report.
	err error
}

// gap is a number of lines that were left out of a line that was kept.
type gap struct{ at, lines int32 }

func newCondenser(r io.Reader, l *limits) *condenser {
	return &condenser{in: bufio.NewReaderSize(r, window), limits: l}
}

// peek returns what comes next: at least n bytes, unless the report ends before that.
func (c *condenser) peek(n int) []byte {
	if c.err != nil {
		return nil
	}
	next, err := c.in.Peek(max(n, c.in.Buffered()))
	if len(next) == 0 || err != nil && !errors.Is(err, io.EOF) {
		c.err = err
		return nil
	}
	return next
}

func (c *condenser) at(prefix string) bool {
	next := c.peek(len(prefix))
	return len(next) >= len(prefix) && string(next[:len(prefix)]) == prefix
}

// pass moves past bytes that peek has returned, and keeps them unless it is dropping.
func (c *condenser) pass(part []byte) {
	lines := bytes.Count(part, []byte("\n"))
	switch last := len(c.gaps) - 1; {
	case !c.dropping:
		c.write(part)
		c.lines += lines
	case lines == 0:
	case last >= 0 && int(c.gaps[last].at) == c.lines:
		c.gaps[last].lines += int32(lines)
	default:
		c.gaps = append(c.gaps, gap{int32(c.lines), int32(lines)})
	}
	_, _ = c.in.Discard(len(part)) // it is in the buffer
}

// step passes the next n bytes.
func (c *condenser) step(n int) {
	next := c.peek(n)
	c.pass(next[:min(n, len(next))])
}

func (c *condenser) write(part []byte) {
	if len(c.kept)+len(part) > c.limits.keptSize {
		c.err = fmt.Errorf("%w: more than %d MiB of results and messages, not counting captured output; shard the run",
			errLimit, c.limits.keptSize/mib)
		return
	}
	if len(c.kept)+len(part) > cap(c.kept) { // append would grow it by a quarter, and leave four times as much garbage
		c.kept = append(make([]byte, 0, min(2*(len(c.kept)+len(part)), c.limits.keptSize)), c.kept...)
	}
	c.kept = append(c.kept, part...)
}

// text passes a text, and keeps no more than maxText of it. find returns how many of the next bytes are surely of
// the text, and whether it ends there. whole returns the start of a text without an escape that is cut in two.
func (c *condenser) text(find func(next []byte) (n int, ends bool), whole func([]byte) []byte) {
	start, wasDropping := len(c.kept), c.dropping
	for next := c.peek(lookahead); next != nil; next = c.peek(lookahead) {
		n, ends := find(next)
		if c.pass(next[:n]); ends {
			break
		}
		if !c.dropping && len(c.kept)-start > maxText {
			end := len(c.kept) - 1
			for end > len(c.kept)-utf8.UTFMax && !utf8.RuneStart(c.kept[end]) {
				end--
			}
			cut := whole(c.kept[start:end])
			lost := bytes.Count(c.kept[start+len(cut):], []byte("\n"))
			c.lines -= lost
			c.gaps = append(c.gaps, gap{int32(c.lines), int32(lost)})
			c.kept, c.dropping = append(c.kept[:start+len(cut)], "..."...), true
		}
	}
	c.dropping = wasDropping
}

// lookahead is more than the length of anything that ends a text.
const lookahead = 8

// upTo returns a function for condenser.text that stops before a delimiter.
func upTo(delimiter string) func([]byte) (int, bool) {
	end := []byte(delimiter)
	return func(next []byte) (int, bool) {
		if at := bytes.Index(next, end); at >= 0 {
			return at, true
		}
		if len(next) < lookahead {
			return len(next), true
		}
		return len(next) - len(end) + 1, false
	}
}

// finish returns what was kept, as UTF-8.
func (c *condenser) finish() ([]byte, error) {
	if !errors.Is(c.err, io.EOF) {
		return nil, c.err
	}
	return decode(c.kept), c.limits.kept.spend(int64(len(c.kept)))
}

// lineInFile returns the line of the report for a line of what was kept.
func (c *condenser) lineInFile(line int) int {
	inFile := line
	for _, g := range c.gaps {
		if int(g.at) < line {
			inFile += int(g.lines)
		}
	}
	return inFile
}
