package script

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// yamlData is the language of variable files in YAML or JSON.
var yamlData = &language{read: readYAML}

func readYAML(f *File) error {
	var document yaml.Node
	f.root = &node{op: opBlock}
	f.Broken = yaml.Unmarshal([]byte(f.Source), &document) != nil
	if f.Broken || len(document.Content) == 0 {
		return nil
	}
	for _, entry := range f.lowerYAML(document.Content[0], map[*yaml.Node]*node{}).kids {
		name := &node{op: opName, name: entry.name, Span: entry.Span}
		f.root.kids = append(f.root.kids, &node{op: opDeclare, kids: []*node{name, entry.kid(0)}, Span: entry.Span})
	}
	for i, start := range f.lines {
		line := f.Source[start:f.lineEnd(start)]
		if at := strings.Index(line, "#"); at >= 0 && strings.Contains(strings.ToLower(line[at:]), ignoreMark) {
			f.comments = append(f.comments, Span{f, f.lines[i] + at, f.lines[i] + len(strings.TrimRight(line, "\r\n"))})
		}
	}
	return nil
}

// yamlOffset returns where a node starts. The parser counts characters, and no byte order mark.
func (f *File) yamlOffset(n *yaml.Node) int {
	start := f.lines[min(max(n.Line, 1), len(f.lines))-1]
	if start == 0 && strings.HasPrefix(f.Source, byteOrderMark) {
		start = len(byteOrderMark)
	}
	runes := []rune(f.Source[start:f.lineEnd(start)])
	return start + len(string(runes[:min(max(n.Column-1, 0), len(runes))]))
}

func (f *File) lowerYAML(n *yaml.Node, anchored map[*yaml.Node]*node) *node {
	start := f.yamlOffset(n)
	lowered := &node{op: opConstant, name: n.Value, Span: Span{f, start, f.lineEnd(start)}}
	switch n.Kind {
	case yaml.AliasNode:
		// A scalar is shared. Anything larger could be made to multiply without end.
		if target := anchored[n.Alias]; target != nil {
			return target
		}
	case yaml.SequenceNode:
		lowered.op = opList
		for _, item := range n.Content {
			lowered.kids = append(lowered.kids, f.lowerYAML(item, anchored))
		}
	case yaml.MappingNode:
		lowered.op = opDict
		for i := 0; i+1 < len(n.Content); i += 2 {
			value := f.lowerYAML(n.Content[i+1], anchored)
			lowered.End = max(lowered.End, value.End)
			lowered.kids = append(lowered.kids, &node{op: opNamed, name: n.Content[i].Value, kids: []*node{value}, Span: Span{f, f.yamlOffset(n.Content[i]), value.End}})
		}
	default:
		if n.Anchor != "" {
			start = len(f.Source) - len(strings.TrimLeft(strings.TrimPrefix(f.Source[start:], "&"+n.Anchor), " "))
		}
		lowered.literal = f.yamlScalar(start, n)
		if lowered.literal != nil {
			lowered.op, anchored[n] = opLiteral, lowered
		}
	}
	return lowered
}

// yamlScalar returns nil for a value that is folded, or is no text.
func (f *File) yamlScalar(start int, n *yaml.Node) *Literal {
	if n.ShortTag() != "!!str" || start >= len(f.Source) {
		return nil
	}
	quote, decode, encode := f.Source[start], verbatim, escaping()
	switch quote {
	case '"':
		start, decode, encode = start+1, backslashed(false), escaping(`\`, `\\`, `"`, `\"`)
	case '\'':
		start++
		encode = escaping("'", "''")
		decode = func(raw string) (string, int) {
			if strings.HasPrefix(raw, "''") {
				return "'", 2
			}
			return verbatim(raw)
		}
	default:
		quote = 0
	}
	end := start
	for rest := n.Value; rest != ""; {
		if end >= len(f.Source) {
			return nil
		}
		text, size := decode(f.Source[end:])
		if !strings.HasPrefix(rest, text) {
			return nil
		}
		rest, end = rest[len(text):], end+size
	}
	l := f.decoded(start, end, decode)
	l.quote, l.encode = quote, encode
	return l
}
