package report

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"

	"github.com/darn-ci/darn/internal/terminal"
)

// fromUTF16 converts UTF-16 to UTF-8, passes other bytes through, and drops byte-order marks.
func fromUTF16(data []byte) []byte {
	if len(data) >= 4 {
		var order utf.Endianness
		wide := true
		switch {
		case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
			order = utf.LittleEndian
		case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
			order = utf.BigEndian
		default:
			wide = false
		}
		if wide {
			if text, err := utf.UTF16(order, utf.IgnoreBOM).NewDecoder().Bytes(data); err == nil {
				data = text
			}
		}
	}
	return bytes.TrimLeft(data, "\uFEFF")
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([\w.:-]+)`)

// decode returns data as UTF-8. What is not UTF-16 or UTF-8 is read in the encoding that
// its XML declaration names; failing that, the stray bytes are read as Windows-1252.
func decode(data []byte) []byte {
	data = fromUTF16(data)
	if utf8.Valid(data) {
		return data
	}
	if m := declaredEncoding.FindSubmatch(data); m != nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
		if encoding, err := htmlindex.Get(string(m[1])); err == nil {
			if text, err := encoding.NewDecoder().Bytes(data); err == nil {
				return text
			}
		}
	}
	text := make([]byte, 0, len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}

// plain returns s without terminal codes and the space at both ends.
func plain(s string) string { return strings.TrimSpace(terminal.Plain(s)) }

// oneLine makes untrusted text fit to quote in an error.
func oneLine(s string) string {
	const most = 200
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return strings.Join(strings.Fields(plain(s)), " ")
}

func slashes(path string) string {
	return strings.ReplaceAll(path, `\`, "/")
}
