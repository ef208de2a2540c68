package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// robot is Robot Framework's plain text format. Its root holds an opImport for each import, an opDeclare for each
// variable, an opNamed for each other setting, and an opFunction for each keyword and test.
var robot = &language{read: readRobot}

// isTest is the type of an opFunction that is a test.
const isTest = "test"

// row is a statement: the cells of a line and of those that continue it.
type row struct {
	cells    []Span
	indented bool
}

func (r row) span() Span { return Span{r.cells[0].File, r.cells[0].Start, r.cells[len(r.cells)-1].End} }

func (r row) word(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i].Code()
}

var (
	spaceSeparator = regexp.MustCompile(`[\s\p{Zs}]{2,}|\t`)
	pipeSeparator  = regexp.MustCompile(`(?:^|\s+)\|(?:\s+|$)`)
)

func (f *File) rows() (rows []row) {
	for _, start := range f.lines {
		line := strings.TrimRight(f.Source[start:f.lineEnd(start)], " \t\r\n")
		if rest, marked := strings.CutPrefix(line, byteOrderMark); marked {
			start, line = start+len(line)-len(rest), rest
		}
		separator, r := spaceSeparator, row{}
		if strings.HasPrefix(line, "| ") {
			separator, start, line = pipeSeparator, start+2, line[2:]
		}
		at := 0
		for _, gap := range append(separator.FindAllStringIndex(line, -1), []int{len(line), len(line)}) {
			text := strings.TrimLeft(line[at:gap[0]], " ")
			if strings.HasPrefix(text, "#") {
				f.comments = append(f.comments, Span{f, start + gap[0] - len(text), start + len(line)})
				break
			}
			r.indented = r.indented || text == "" && at == 0
			if text != "" {
				r.cells = append(r.cells, Span{f, start + gap[0] - len(text), start + gap[0]})
			}
			at = gap[1]
		}
		switch {
		case r.word(0) == "..." && len(rows) > 0:
			rows[len(rows)-1].cells = append(rows[len(rows)-1].cells, r.cells[1:]...)
		case len(r.cells) > 0:
			rows = append(rows, r)
		}
	}
	return rows
}

// normal is a name as Robot compares it.
func normal(name string) string { return strings.Join(strings.Fields(fold(name)), "") }

// A file may have blocks nested so deep, and so many variables in a cell.
const (
	maxBlocks    = 100
	maxVariables = 500
)

func (r row) opensBlock() bool {
	return slices.Contains([]string{"FOR", "WHILE", "TRY", "GROUP"}, r.word(0)) || r.word(0) == "IF" && len(r.cells) == 2
}

func (f *File) checkLimits(rows []row) error {
	depth := 0
	for _, r := range rows {
		switch {
		case r.opensBlock():
			depth++
		case r.word(0) == "END" || !r.indented:
			depth = max(depth-1, 0)
		}
		if depth > maxBlocks || slices.ContainsFunc(r.cells, func(c Span) bool {
			return len(variableStart.FindAllStringIndex(c.Code(), maxVariables+1)) > maxVariables
		}) {
			return fmt.Errorf("%s has blocks nested more than %d deep, or a cell with more than %d variables; simplify it", f.Path, maxBlocks, maxVariables)
		}
	}
	return nil
}

func readRobot(f *File) error {
	rows := f.rows()
	if err := f.checkLimits(rows); err != nil {
		return err
	}
	f.root = &node{op: opBlock}
	var section string
	for len(rows) > 0 {
		r := rows[0]
		rows = rows[1:]
		switch {
		case strings.HasPrefix(r.word(0), "*") && !r.indented:
			section = strings.TrimSuffix(normal(strings.Trim(r.word(0), "*")), "s")
		case section == "setting":
			f.root.kids = append(f.root.kids, &node{op: opNamed, name: normal(r.word(0)), kids: f.cells(r.cells[1:]), Span: r.span()})
		case section == "variable":
			f.root.kids = append(f.root.kids, f.variable(r, r.cells))
		case section == "testcase", section == "task", section == "keyword":
			end := slices.IndexFunc(rows, func(r row) bool { return !r.indented })
			if end < 0 {
				end = len(rows)
			}
			definition := f.definition(r, rows[:end])
			rows = rows[end:]
			if section != "keyword" {
				definition.typ = isTest
			}
			f.root.kids = append(f.root.kids, definition)
		}
	}
	return nil
}

// definition reads a test or a keyword. Its settings are the decorators.
func (f *File) definition(head row, body []row) *node {
	if len(head.cells) > 1 {
		body = append([]row{{cells: head.cells[1:]}}, body...)
	}
	params, settings := &node{op: opList}, &node{op: opList}
	n := &node{op: opFunction, name: head.word(0), kids: []*node{params, nil, settings}, Span: head.span()}
	var steps []row
	for _, r := range body {
		name := normal(strings.Trim(r.word(0), "[]"))
		n.End = r.span().End
		switch {
		case !strings.HasPrefix(r.word(0), "[") || !strings.HasSuffix(r.word(0), "]"):
			steps = append(steps, r)
		case name == "arguments":
			for _, c := range r.cells[1:] {
				params.kids = append(params.kids, f.parameter(c))
			}
		case name != "documentation":
			settings.kids = append(settings.kids, &node{op: opNamed, name: name, kids: f.cells(r.cells[1:]), Span: r.span()})
		}
	}
	n.kids[1], _ = f.steps(steps)
	return n
}

// variableName returns the name in ${name}, ${name}= or ${name: type}.
func variableName(text string) string {
	name, _, _ := strings.Cut(strings.TrimRight(text[min(2, len(text)):], "}= "), ": ")
	return normal(name)
}

func (f *File) parameter(c Span) *node {
	text := c.Code()
	end := variableEnd(text, 0)
	p := &node{op: opNamed, name: variableName(text[:max(end, 0)]), Span: c}
	switch {
	case text[0] == '@':
		p.op = opSpread
	case text[0] == '&':
		p.op, p.typ = opSpread, "named"
	case end > 0 && end < len(text):
		p.kids = []*node{f.cell(Span{f, c.Start + end + 1, c.End})}
	}
	return p
}

// variable reads a row that gives the variable in its first cell a value.
func (f *File) variable(r row, cells []Span) *node {
	name := &node{op: opName, name: variableName(cells[0].Code()), Span: cells[0]}
	values := f.cells(slices.DeleteFunc(slices.Clone(cells[1:]), func(c Span) bool { return strings.HasPrefix(c.Code(), "scope=") }))
	// It is evaluated as the keyword that does the same.
	maker := map[byte]string{'@': "Create List", '&': "Create Dictionary"}[cells[0].Code()[0]]
	if maker == "" {
		maker = "Catenate"
	}
	value := &node{op: opCall, kids: append([]*node{{op: opConstant, name: maker}}, values...), Span: r.span()}
	return &node{op: opDeclare, kids: []*node{name, value}, Span: r.span()}
}

var assignment = regexp.MustCompile(`^[$@&]\{[^{}]+\} ?=?$`)

// steps reads rows up to the END, ELSE or the like of the block that they are in, and returns that and the rest.
func (f *File) steps(rows []row) (*node, []row) {
	block := &node{op: opBlock}
	for len(rows) > 0 && !slices.Contains([]string{"END", "ELSE", "ELSE IF", "EXCEPT", "FINALLY"}, rows[0].word(0)) {
		r := rows[0]
		var step *node
		if r.opensBlock() {
			step, rows = f.compound(rows)
		} else {
			step, rows = f.step(r), rows[1:]
		}
		block.kids = append(block.kids, step)
	}
	return block, rows
}

// compound reads a block from its head to its END.
func (f *File) compound(rows []row) (*node, []row) {
	head := rows[0]
	n := &node{op: opIf, kids: []*node{{op: opOther, Span: head.span()}}, Span: head.span()}
	for len(rows) > 0 && rows[0].word(0) != "END" {
		r := rows[0]
		var body *node
		body, rows = f.steps(rows[1:])
		if r.word(0) != "FOR" {
			n.kids[0].kids = append(n.kids[0].kids, f.cells(r.cells[1:])...)
		}
		if last := body.kid(max(len(body.kids)-1, 0)); r.word(0) == "EXCEPT" && (last == nil || !strings.HasPrefix(last.Code(), "Fail")) {
			n.name = "swallows"
		}
		n.kids = append(n.kids, body)
	}
	if len(rows) > 0 {
		n.End, rows = rows[0].span().End, rows[1:]
	}
	switch in := slices.IndexFunc(head.cells, func(c Span) bool { return strings.HasPrefix(c.Code(), "IN") }); {
	case head.word(0) == "TRY":
		n.op, n.kids = opTry, n.kids[1:]
	case head.word(0) == "FOR" && in > 1:
		items := &node{op: opList, kids: f.cells(head.cells[in+1:]), Span: head.span()}
		if in != 2 || head.word(in) != "IN" {
			items.op = opOther
		}
		n.op = opEach
		n.kids = []*node{{op: opName, name: variableName(head.word(1)), Span: head.cells[1]}, items, n.kids[1]}
	}
	return n, rows
}

func (f *File) step(r row) *node {
	targets, cells := &node{op: opList, Span: r.span()}, r.cells
	for len(cells) > 1 && assignment.MatchString(cells[0].Code()) {
		targets.kids = append(targets.kids, &node{op: opName, name: variableName(cells[0].Code()), Span: cells[0]})
		cells = cells[1:]
	}
	if cells[0].Code() == "VAR" && len(cells) > 1 {
		n := f.variable(r, cells[1:])
		if slices.ContainsFunc(cells, func(c Span) bool { return strings.HasPrefix(c.Code(), "scope=") }) {
			n.op = opCall
			n.kids = []*node{{op: opConstant, name: "Set Suite Variable"}, n.kids[0], n.kids[1]}
		}
		return n
	}
	call := &node{op: opCall, kids: f.cells(cells), Span: r.span()}
	switch len(targets.kids) {
	case 0:
		return call
	case 1:
		targets = targets.kids[0]
	}
	return &node{op: opAssign, kids: []*node{targets, call}, Span: r.span()}
}

func (f *File) cells(cells []Span) (nodes []*node) {
	for _, c := range cells {
		nodes = append(nodes, f.cell(c))
	}
	return nodes
}

// variableEnd returns the offset after the variable that starts at an offset of a text, or -1.
func variableEnd(text string, at int) int {
	if at+1 >= len(text) || !strings.ContainsRune("$@&%", rune(text[at])) || text[at+1] != '{' {
		return -1
	}
	depth := 0
	for i := at + 1; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

var robotItem = regexp.MustCompile(`^\[[^\[\]]+\]`)

// cell reads text with variables in it. A variable's node has the parts of its name as kids.
func (f *File) cell(c Span) *node {
	joined, text, done := &node{op: opJoin, Span: c}, c.Code(), 0
	literal := func(end int) {
		if done < end {
			l := f.decoded(c.Start+done, c.Start+end, backslashed(false))
			l.encode = robotEncoder(done == 0, end == len(text))
			joined.kids = append(joined.kids, &node{op: opLiteral, literal: l, Span: l.Span})
		}
	}
	for at := 0; at < len(text); at++ {
		end := variableEnd(text, at)
		if text[at] == '\\' {
			at++
		}
		if end < 0 {
			continue
		}
		literal(at)
		variable := &node{op: opName, kids: []*node{f.cell(Span{f, c.Start + at + 2, c.Start + end - 1})}, Span: Span{f, c.Start + at, c.Start + end}}
		for item := robotItem.FindString(text[end:]); item != ""; item = robotItem.FindString(text[end:]) {
			key := f.cell(Span{f, c.Start + end + 1, c.Start + end + len(item) - 1})
			end += len(item)
			variable = &node{op: opIndex, kids: []*node{variable, key}, Span: Span{f, c.Start + at, c.Start + end}}
		}
		if at == 0 && end == len(text) && (text[0] == '@' || text[0] == '&') {
			variable = &node{op: opSpread, kids: []*node{variable}, Span: c}
		}
		joined.kids = append(joined.kids, variable)
		done = end
		at = end - 1
	}
	literal(len(text))
	if len(joined.kids) == 1 {
		joined.kids[0].Span = c
		return joined.kids[0]
	}
	return joined
}

var variableStart = regexp.MustCompile(`[$@&%]\{`)

// robotEncoder returns the encoder for a literal that may be the first and the last thing in its cell.
func robotEncoder(first, last bool) func(before, part, after string) (string, bool) {
	return func(before, part, after string) (string, bool) {
		text := variableStart.ReplaceAllString(strings.ReplaceAll(part, `\`, `\\`), `\$0`)
		for strings.Contains(text, "  ") {
			text = strings.Replace(text, "  ", ` \ `, 1)
		}
		text = strings.ReplaceAll(text, " | ", ` \| `)
		opens, closes := first && before == "", last && after == ""
		if opens && strings.HasPrefix(text, "#") || strings.HasPrefix(text, " ") && (opens || strings.HasSuffix(before, " ")) {
			text = `\` + text
		}
		return text, !strings.HasSuffix(part, " ") || !closes && !strings.HasPrefix(after, " ")
	}
}
