package report

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"

	"github.com/darn-ci/darn/internal/terminal"
)

// narrow returns a file's bytes with UTF-16 converted to UTF-8. head is how the file starts.
func narrow(head []byte, file io.Reader) io.Reader {
	switch {
	case len(head) < 4:
	case head[0] == 0xFF && head[1] == 0xFE, head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return utf.UTF16(utf.LittleEndian, utf.IgnoreBOM).NewDecoder().Reader(file)
	case head[0] == 0xFE && head[1] == 0xFF, head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return utf.UTF16(utf.BigEndian, utf.IgnoreBOM).NewDecoder().Reader(file)
	}
	return file
}

// textOf returns the head of a file as text that is good enough to tell what the file is.
func textOf(head []byte) []byte {
	whole := bytes.NewReader(head)
	if text := narrow(head, whole); text != whole {
		head, _ = io.ReadAll(text) // what cannot be decoded is replaced
	}
	return bytes.TrimLeft(head, byteOrderMark)
}

const byteOrderMark = "\uFEFF"

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding=["']([\w.:-]+)`)

// decode returns data as UTF-8. What is not UTF-8 is read in the encoding that
// its XML declaration names; failing that, the stray bytes are read as Windows-1252.
func decode(data []byte) []byte {
	data = bytes.TrimLeft(data, byteOrderMark)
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
