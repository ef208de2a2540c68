package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// escapeStandIn, a noncharacter, carries ESC through the XML decoder so that
// terminal codes can be removed whole afterwards.
const escapeStandIn = '\uFDD0'

// xmlReader walks XML as test tools write it: with whatever bytes the tests printed.
// It expands no entity that the document defines.
type xmlReader struct {
	source  []byte
	decoder *xml.Decoder
	depth   int
}

var characterReference = regexp.MustCompile(`&#(?:[0-9]+|x[0-9A-Fa-f]+);`)

// newXMLReader reads text, which is UTF-8 whatever it declares.
func newXMLReader(text []byte) *xmlReader {
	text = characterReference.ReplaceAllFunc(bytes.Map(legalRune, text), legalReference)
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	decoder.Entity = xml.HTMLEntity
	return &xmlReader{source: text, decoder: decoder}
}

// legalRune drops the characters that XML forbids.
func legalRune(r rune) rune {
	switch {
	case r == '\x1b':
		return escapeStandIn
	case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xFFFE, r == 0xFFFF:
		return -1
	}
	return r
}

func legalReference(reference []byte) []byte {
	digits, base := string(reference[2:len(reference)-1]), 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseInt(digits, base, 32)
	switch r := legalRune(rune(code)); {
	case err != nil, r < 0:
		return nil
	case r == escapeStandIn:
		return []byte(string(r))
	}
	return reference
}

func restoreEscapes(s string) string {
	return strings.ReplaceAll(s, string(escapeStandIn), "\x1b")
}

func attr(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return restoreEscapes(a.Value)
		}
	}
	return ""
}

func (x *xmlReader) token() (xml.Token, error) {
	if crowded(x.source[x.decoder.InputOffset():]) {
		return nil, fmt.Errorf("%w: an element with more than %d attributes", errLimit, maxAttributes)
	}
	token, err := x.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		x.depth++
		if x.depth > maxDepth {
			return nil, errTooDeep
		}
	case xml.EndElement:
		x.depth--
	}
	return token, err
}

// crowded reports whether text starts with a tag that has too many attributes.
func crowded(text []byte) bool {
	if len(text) < 2 || text[0] != '<' || text[1] == '!' || text[1] == '?' {
		return false
	}
	for range maxAttributes + 1 {
		at := bytes.IndexAny(text, `>"'`)
		if at < 0 || text[at] == '>' {
			return false
		}
		_, text, _ = bytes.Cut(text[at+1:], text[at:at+1])
	}
	return true
}

// damaged words an error of the reader for a report of some format, which has lines before the reader's text.
func (x *xmlReader) damaged(format string, linesBefore int, err error) error {
	if errors.Is(err, errLimit) {
		return err
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg)
	}
	line, _ := x.decoder.InputPos()
	return &damageError{format, linesBefore + line, err}
}

// rootNamed matches the start of a document with a root of one of some names.
func rootNamed(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(?s:\s|\x{FEFF}|<\?.*?\?>|<!--.*?-->)*<(?:` + names + `)[\s/>]`)
}

// ahead reports whether s occurs in what is still to be read.
func (x *xmlReader) ahead(s string) bool {
	return bytes.Contains(x.source[x.decoder.InputOffset():], []byte(s))
}

// root opens the next element at the top level.
func (x *xmlReader) root() (xml.StartElement, error) {
	for {
		token, err := x.token()
		if e, ok := token.(xml.StartElement); ok || err != nil {
			return e, err
		}
	}
}

// children reads to the end of the open element. visit must read to the end of each child.
func (x *xmlReader) children(visit func(xml.StartElement) error) error {
	for {
		token, err := x.token()
		switch token := token.(type) {
		case xml.StartElement:
			err = visit(token)
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// skip reads to the end of the open element.
func (x *xmlReader) skip() error {
	return x.children(func(xml.StartElement) error { return x.skip() })
}

// text reads to the end of the open element and returns the text in it, but for captured output.
func (x *xmlReader) text() (string, error) {
	var text strings.Builder
	for depth := x.depth; x.depth >= depth; {
		token, err := x.token()
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if strings.HasPrefix(token.Name.Local, "system-") {
				err = x.skip()
			}
		}
		if err != nil {
			return "", err
		}
	}
	return restoreEscapes(text.String()), nil
}
