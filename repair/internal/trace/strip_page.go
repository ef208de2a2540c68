package trace

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/secret"
)

// pageWriter writes the pages of one trace as snapshots, without what is private in them.
type pageWriter struct {
	secrets  *secret.Set
	redacted map[string]string
	// marks holds each text that has been typed so far, and the word that stands for it.
	marks [][2]string
	hide  *strings.Replacer
	// written tells of each subtree in which snapshot it was first written, and as which node.
	written   map[digest][2]int
	snapshots int
	visited   int
}

// longArgument matches a value in a query or a fragment that is long enough to be a key.
var longArgument = regexp.MustCompile(`([?&#;][^=&#]*=)[^&#\s]{8,}`)

type digest [sha256.Size]byte

func newPageWriter(secrets *secret.Set) pageWriter {
	return pageWriter{
		secrets: secrets, redacted: map[string]string{}, hide: strings.NewReplacer(), written: map[digest][2]int{},
	}
}

func (w *pageWriter) redact(text string) string {
	redacted, known := w.redacted[text]
	if !known {
		redacted = w.secrets.Redact(text)
		w.redacted[text] = redacted
	}
	return redacted
}

func (w *pageWriter) clean(text string) string { return w.redact(w.hide.Replace(text)) }

// mark returns the word that stands for a typed text from now on. It is one that any selector can hold. A text that is
// very short, or that the page had before it was typed, is the page's own and gets none.
func (w *pageWriter) mark(typed string, before *Page) string {
	if at := slices.IndexFunc(w.marks, func(m [2]string) bool { return m[0] == typed }); at >= 0 {
		return w.marks[at][1]
	}
	if len(typed) < 3 || before != nil && before.Root.holds(typed) {
		return "…"
	}
	word := fmt.Sprintf("darntyped%dx", len(w.marks)+1)
	w.marks = append(w.marks, [2]string{typed, word})
	slices.SortStableFunc(w.marks, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	var pairs []string
	for _, m := range w.marks {
		pairs = append(pairs, m[0], m[1], strings.ToUpper(m[0]), m[1])
	}
	w.hide = strings.NewReplacer(pairs...)
	return word
}

func (n *Node) holds(text string) bool {
	for _, value := range n.Attributes {
		if strings.Contains(value, text) {
			return true
		}
	}
	return strings.Contains(n.Text, text) || slices.ContainsFunc(n.Children, func(c *Node) bool { return c.holds(text) })
}

// encode cleans a page in place, and returns it as the next snapshot has it.
func (w *pageWriter) encode(root *Node) any {
	digests, count := map[*Node]digest{}, 0
	w.cleanNode(root, digests)
	var emit func(n *Node) any
	emit = func(n *Node) any {
		if at, known := w.written[digests[n]]; known && at[0] < w.snapshots && n.Tag != "" {
			return []any{[]int{w.snapshots - at[0], at[1]}}
		}
		var encoded any = n.Text
		if n.Tag != "" {
			element := []any{n.Tag, n.Attributes}
			for _, child := range n.Children {
				element = append(element, emit(child))
			}
			encoded = element
		}
		w.written[digests[n]] = [2]int{w.snapshots, count}
		count++
		return encoded
	}
	encoded := emit(root)
	w.snapshots++
	return encoded
}

// cleanNode takes out what is private, and what no page is built again from. It notes a digest of each subtree.
func (w *pageWriter) cleanNode(n *Node, digests map[*Node]digest) {
	tag := strings.ToLower(n.Tag)
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
		name := strings.ToLower(c.Tag)
		return tag == "textarea" || slices.Contains([]string{"script", "meta", "object", "embed"}, name) ||
			name == "link" && c.Attributes["rel"] != "stylesheet"
	})
	named := slices.Contains([]string{"button", "submit", "reset", "checkbox", "radio"}, n.Attributes["type"])
	for name, value := range n.Attributes {
		switch {
		case name == typedValue, name == "value" && tag == "input" && !named, name == "nonce", name == "srcdoc",
			strings.HasPrefix(name, "on"), name == "__playwright_target__", name == "__playwright_current_src__",
			len(value) >= 20 && secret.Sensitive(name):
			delete(n.Attributes, name)
		case tag == "link", tag == "base":
			n.Attributes[name] = w.redact(value) // as the style sheet's own address is
		case slices.Contains([]string{"href", "src", "srcset", "action", "formaction"}, name):
			n.Attributes[name] = longArgument.ReplaceAllString(w.clean(value), "${1}"+secret.Mask)
		case name != "type" && name != "role" && !strings.HasPrefix(name, "__playwright"):
			n.Attributes[name] = w.clean(value)
		}
	}
	n.Text = w.clean(n.Text)
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode([]any{n.Tag, n.Text, n.Attributes}) // they are texts
	for _, child := range n.Children {
		if tag == "style" && child.Tag == "" {
			digests[child] = sha256.Sum256([]byte(child.Text))
		} else {
			w.cleanNode(child, digests)
		}
		inner := digests[child]
		hash.Write(inner[:])
	}
	digests[n] = digest(hash.Sum(nil))
}
