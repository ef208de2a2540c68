// Package syntax parses source files into plain, immutable trees. It is the only user of tree-sitter.
package syntax

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"sort"
	"strings"
	"unicode/utf16"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Limits past which Parse refuses a file.
const (
	MaxBytes = 2 << 20
	MaxDepth = 400
)

// File is a parsed file. A file with syntax errors still has a tree: see Node.Broken.
type File struct {
	Path     string
	Source   string
	Root     *Node
	Comments []*Node // in order; they are not in the tree
	lines    []int
}

// Node is a node of a tree. Kind and Field are the grammar's names. Navigation accepts a nil Node.
type Node struct {
	Kind, Field string
	Start, End  int // in bytes
	Named       bool
	Broken      bool // it is, or holds, a syntax error
	Parent      *Node
	Children    []*Node
	File        *File
}

func grammar(name string) *sitter.Language {
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	case ".js", ".mjs", ".cjs", ".jsx", ".json":
		return javascript.GetLanguage()
	case ".py":
		return python.GetLanguage()
	case ".java":
		return java.GetLanguage()
	}
	return nil
}

// IsScript reports whether the named file is TypeScript, JavaScript or JSON.
func IsScript(name string) bool {
	return grammar(name) != nil && path.Ext(name) != ".py" && path.Ext(name) != ".java"
}

// Parse parses UTF-8 source in the language that the name's extension implies.
func Parse(name string, source []byte) (*File, error) {
	if grammar(name) == nil {
		return nil, fmt.Errorf("%s is in no language that darn reads", name)
	}
	if err := CheckText(name, source); err != nil {
		return nil, err
	}
	// A parser that is used twice fails at random.
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammar(name))
	tree, err := parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", name, err)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()

	f := &File{Path: name, Source: string(source), lines: []int{0}}
	for i, b := range source {
		if b == '\n' || b == '\r' && !bytes.HasPrefix(source[i:], []byte("\r\n")) {
			f.lines = append(f.lines, i+1)
		}
	}
	f.Root = f.copy(cursor, nil, 0)
	if f.Root == nil {
		return nil, fmt.Errorf("%s nests more than %d levels deep; simplify it", name, MaxDepth)
	}
	return f, nil
}

func (f *File) copy(c *sitter.TreeCursor, parent *Node, depth int) *Node {
	if depth > MaxDepth {
		return nil
	}
	from := c.CurrentNode()
	n := &Node{
		Kind: from.Type(), Field: c.CurrentFieldName(), Start: int(from.StartByte()), End: int(from.EndByte()),
		Named: from.IsNamed(), Broken: from.HasError(), Parent: parent, File: f,
	}
	if !c.GoToFirstChild() {
		return n
	}
	for more := true; more; more = c.GoToNextSibling() {
		switch child := f.copy(c, n, depth+1); {
		case child == nil:
			return nil
		case child.Is("comment", "html_comment", "line_comment", "block_comment"):
			f.Comments = append(f.Comments, child)
		default:
			n.Children = append(n.Children, child)
		}
	}
	c.GoToParent()
	// The parser counts a comment after a statement without a semicolon as a part of it.
	if i, j := len(n.Children)-1, len(f.Comments)-1; parent != nil && i >= 0 && j >= 0 && f.Comments[j].Start >= n.Children[i].End {
		n.End = n.Children[i].End
	}
	return n
}

// Line returns the line of an offset, from 1.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lines, offset+1) }

// Before returns the text between the start of an offset's line and the offset.
func (f *File) Before(offset int) string {
	return strings.TrimPrefix(f.Source[f.lines[f.Line(offset)-1]:offset], "\ufeff")
}

// Column returns the column of an offset, from 1, in UTF-16 units.
func (f *File) Column(offset int) int { return len(utf16.Encode([]rune(f.Before(offset)))) + 1 }

// Text returns the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.File.Source[n.Start:n.End]
}

// Line returns the line on which the node starts.
func (n *Node) Line() int { return n.File.Line(n.Start) }

// LastLine returns the line on which the node ends.
func (n *Node) LastLine() int { return n.File.Line(max(n.Start, n.End-1)) }

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool {
	for _, kind := range kinds {
		if n != nil && n.Kind == kind {
			return true
		}
	}
	return false
}

// Get returns the first child in one of the fields, or nil.
func (n *Node) Get(fields ...string) *Node {
	for _, field := range fields {
		for i := 0; n != nil && i < len(n.Children); i++ {
			if n.Children[i].Field == field {
				return n.Children[i]
			}
		}
	}
	return nil
}

// Child returns the first child of one of the kinds, or nil.
func (n *Node) Child(kinds ...string) *Node {
	for i := 0; n != nil && i < len(n.Children); i++ {
		if n.Children[i].Is(kinds...) {
			return n.Children[i]
		}
	}
	return nil
}

// Items returns the children that are not punctuation or keywords.
func (n *Node) Items() []*Node {
	var items []*Node
	for i := 0; n != nil && i < len(n.Children); i++ {
		if n.Children[i].Named {
			items = append(items, n.Children[i])
		}
	}
	return items
}

// Item returns the item at an index, or nil.
func (n *Node) Item(i int) *Node {
	if items := n.Items(); i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

// Up returns the parent, or nil.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// Within returns the nearest ancestor of one of the kinds, or nil.
func (n *Node) Within(kinds ...string) *Node {
	for n = n.Up(); n != nil && !n.Is(kinds...); {
		n = n.Parent
	}
	return n
}

// Holds reports whether other lies inside the node, or is the node.
func (n *Node) Holds(other *Node) bool {
	return n != nil && other != nil && n.File == other.File && n.Start <= other.Start && other.End <= n.End
}

// Walk visits the node and, where visit returns true, its children.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}
