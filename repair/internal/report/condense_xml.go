package report

import (
	"bytes"
	"regexp"
)

var (
	toTag, toCDATAEnd, toCommentEnd = upTo("<"), upTo("]]>"), upTo("-->")
	toQuote                         = map[byte]func([]byte) (int, bool){'"': upTo(`"`), '\'': upTo(`'`)}

	teardownType = regexp.MustCompile(`(?i)\stype\s*=\s*["']teardown["']`)
)

// maxTagName is longer than the name of any element that matters here.
const maxTagName = 24

// xml returns an XML report with its bulky elements emptied. It starts at an offset, after lines of a log.
func (c *condenser) xml(start int) ([]byte, error) {
	for ; start > 0 && c.err == nil; start -= window {
		c.step(min(start, window))
	}
	failed := false // whether the open testcase has failed
	for {
		name, ok := c.toStartOrEnd()
		if !ok {
			return c.finish()
		}
		at := len(c.kept)
		hasContent := c.tag()
		switch name {
		case "testcase":
			failed = false
		case "failure", "error":
			failed = true
		}
		if hasContent && isBulk(name, c.kept[at:], failed) {
			c.dropContent(name)
		}
	}
}

// isBulk reports whether no parser looks into an element.
func isBulk(name string, tag []byte, failed bool) bool {
	switch name {
	case "system-out", "reporter-output", "for", "if", "try", "while", "msg", "doc", "statistics":
		return true
	case "system-err":
		return !failed
	case "kw":
		return !teardownType.Match(tag)
	}
	return false
}

// dropContent leaves out all up to the end tag of the open element.
func (c *condenser) dropContent(element string) {
	c.dropping = true
	for depth, end := 1, "/"+element; ; {
		name, ok := c.toStartOrEnd()
		if name == end {
			depth--
		}
		if !ok || depth == 0 {
			break
		}
		if c.tag() && name == element {
			depth++
		}
	}
	c.dropping = false
}

// toStartOrEnd passes text, comments and CDATA, and returns the name in the next tag, with the slash of an end tag.
func (c *condenser) toStartOrEnd() (name string, ok bool) {
	for {
		c.text(toTag, withoutOpenReference)
		switch next := c.peek(maxTagName); {
		case next == nil:
			return "", false
		case c.at("<![CDATA["):
			c.text(toCDATAEnd, asItIs)
			c.step(len("]]>"))
		case c.at("<!--"):
			c.text(toCommentEnd, asItIs)
			c.step(len("-->"))
		default:
			next = c.peek(maxTagName)
			end := min(2, len(next))
			for end < min(len(next), maxTagName) && next[end] > ' ' && next[end] != '>' && next[end] != '/' {
				end++
			}
			return string(next[min(1, end):end]), true
		}
	}
}

// tag passes a tag, and reports whether it leaves an element open.
func (c *condenser) tag() (open bool) {
	var last byte
	for next := c.peek(1); next != nil; next = c.peek(1) {
		at := bytes.IndexAny(next, `>"'`)
		if at < 0 {
			last = next[len(next)-1]
			c.pass(next)
			continue
		}
		if at > 0 {
			last = next[at-1]
		}
		found := next[at]
		if c.pass(next[:at+1]); found == '>' {
			return last != '/'
		}
		c.text(toQuote[found], withoutOpenReference)
		c.step(1)
		last = found
	}
	return false
}

func asItIs(text []byte) []byte { return text }

func withoutOpenReference(text []byte) []byte {
	if at := bytes.LastIndexByte(text, '&'); at >= 0 && bytes.IndexByte(text[at:], ';') < 0 {
		return text[:at]
	}
	return text
}
