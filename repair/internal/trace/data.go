package trace

import (
	"archive/zip"
	"cmp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/match"
)

const maxBody = 1 << 20

// Body is what a request sent, or what its response held.
type Body struct {
	URL, MimeType string
	Sent          bool
	Status        int

	text  string
	entry *zip.File
}

// Text returns "" for a body of over 1 MiB, or one that the trace lacks.
func (b Body) Text() string {
	if b.entry != nil && b.entry.UncompressedSize64 <= maxBody {
		data, _ := unpack(b.entry) // a damaged one costs only its values
		return string(data)
	} else if len(b.text) > maxBody {
		return ""
	}
	return b.text
}

// content is a body as the network log has it.
type content struct {
	MimeType, Text string
	File           string `json:"_file"`
	Hash           string `json:"_sha1"`
}

func (r reader) resource(c content) *zip.File { return r.entries[cmp.Or(c.File, "resources/"+c.Hash)] }

func (r reader) takeBody(b Body, c content) {
	if strings.Contains(c.MimeType, "json") || strings.Contains(c.MimeType, "form") {
		b.MimeType, b.text, b.entry = c.MimeType, c.Text, r.resource(c)
		r.Bodies = append(r.Bodies, b)
	}
}

// EachRun is Each, and also takes the traces that Playwright writes outside Playwright Test, as for Python and Java.
func EachRun(paths []string, visit func(*Trace) error) error {
	return (&finder{visit: visit, read: read, bare: true}).search(paths)
}

// Field returns the element that a step acted on. It reports false if the trace has no page to tell that from.
func (t *Trace) Field(step *Step) (e match.Element, found bool) {
	frames := step.snapshots["action"]
	top := frames[mainFrame]
	if top == nil {
		return e, false
	}
	top.parse()
	b := builder{Trace: t, together: frames}
	var field, around *Node
	var labels []*Node
	var visit func(n, label *Node)
	visit = func(n, label *Node) {
		if n.Tag == "LABEL" {
			label = n
			labels = append(labels, n)
		}
		if mark, marked := n.Attributes["__playwright_target__"]; marked && (mark == "" || mark == step.call) {
			field, around = n, label
		}
		for _, child := range n.Children {
			visit(child, label)
		}
	}
	if root := b.build(top, top.root, 0); root != nil && b.count <= maxNodes {
		visit(root, nil)
	}
	if field == nil {
		return e, false
	}
	a := field.Attributes
	at := slices.IndexFunc(labels, func(l *Node) bool { return a["id"] != "" && l.Attributes["for"] == a["id"] })
	if at >= 0 {
		around = labels[at]
	}
	return match.Element{
		Tag: strings.ToLower(field.Tag), ID: a["id"], Name: a["name"], Type: a["type"], Placeholder: a["placeholder"],
		Label: cmp.Or(a["aria-label"], strings.Join(strings.Fields(around.wording()), " ")),
		Attrs: map[string]string{"autocomplete": a["autocomplete"]},
	}, true
}

func (n *Node) wording() string {
	if n == nil || n.Tag == "SELECT" || n.Tag == "TEXTAREA" {
		return ""
	}
	var b strings.Builder
	b.WriteString(n.Text)
	for _, child := range n.Children {
		b.WriteString(child.wording())
	}
	return b.String()
}
