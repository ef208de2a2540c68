package report

import "bytes"

// bulkEvents open the lines of a blob report that tell of steps, output and attachments.
var bulkEvents = []string{`{"method":"onSt`, `{"method":"onAttach`}

var toLineEnd = upTo("\n")

// json returns text that holds JSON, without its indentation and with its bulky lists and strings emptied.
// Lines of a log may stand around the JSON.
func (c *condenser) json() ([]byte, error) {
	// bulky is set from a key whose value is left out, and depth counts the open brackets of that value.
	bulky, depth := false, 0
	c.lineStart()
	for next := c.peek(1); next != nil; next = c.peek(1) {
		at := bytes.IndexAny(next, "\"[]\n")
		if at < 0 {
			c.pass(next)
			continue
		}
		found := next[at]
		bulky = bulky && len(bytes.Trim(next[:at], ": \t\r")) == 0
		isValue := bulky && bytes.IndexByte(next[:at], ':') >= 0
		if found == ']' && depth == 1 {
			c.pass(next[:at])
			next, at, c.dropping = next[at:], 0, false
		}
		c.pass(next[:at+1])
		switch bulky = false; {
		case found == '\n' && depth == 0:
			c.lineStart()
		case found == '"':
			start := len(c.kept)
			c.dropping = c.dropping || isValue
			c.text(toStringEnd, withoutOpenEscape)
			c.dropping = depth > 0
			bulky = isBulkKey(c.kept[start:])
			if c.at(`"`) {
				c.step(1)
			}
		case found == '[' && (isValue || depth > 0):
			depth, c.dropping = depth+1, true
		case found == ']' && depth > 0:
			depth--
		}
	}
	return c.finish()
}

// isBulkKey reports whether no parser looks at the value of a key.
func isBulkKey(key []byte) bool {
	switch string(key) {
	case "stdout", "stderr", "steps", "attachments", "snippet", "code", "context", "diff":
		return true
	}
	return false
}

// lineStart leaves out the indentation of a line, and all of a line that is a bulky event.
func (c *condenser) lineStart() {
	c.dropping = true
	for c.at(" ") {
		next := c.peek(1)
		c.pass(next[:len(next)-len(bytes.TrimLeft(next, " "))])
	}
	for _, event := range bulkEvents {
		if c.at(event) {
			c.text(toLineEnd, asItIs)
		}
	}
	c.dropping = false
}

// toStringEnd is for condenser.text. A quote in a log may never be closed, so a string also ends with its line.
func toStringEnd(next []byte) (n int, ends bool) {
	for ; n < len(next); n++ {
		switch next[n] {
		case '"', '\n':
			return n, true
		case '\\':
			if n+1 == len(next) {
				return max(n, 1), false
			}
			if next[n+1] != '\n' {
				n++
			}
		}
	}
	return n, false
}

func withoutOpenEscape(text []byte) []byte {
	const longest = len(`\u0000`)
	if at := bytes.LastIndexByte(text, '\\'); at >= 0 && len(text)-at < longest {
		return bytes.TrimRight(text[:at], `\`)
	}
	return text
}
