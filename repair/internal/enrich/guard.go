package enrich

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

// remark is the form of an added comment. It leaves out what could end the comment or direct a tool.
var remark = regexp.MustCompile(`^(Given|When|Then) [A-Za-z0-9 ,.'"()_-]{1,120}$`)

// Guard returns an error unless source differs from the file only as the changes may make it: the tree is the same,
// every literal of a test follows the test's swaps, values that differed still do, names are new, and added comments
// are remarks. It reads the new source afresh, and does not rely on Apply.
func (f *File) Guard(source []byte, changes Changes) error {
	now, err := Parse(f.Path, source)
	if err != nil {
		return err
	}
	owners, names := map[*syntax.Node]*Test{}, map[string]int{}
	for _, t := range now.Tests {
		names[t.Name]++
	}
	for t, c := range changes {
		owners[t.node] = t
		if c.Name != "" && (!t.nameless() || names[c.Name] != 1) {
			return fmt.Errorf("%s cannot be named %s", t.Name, c.Name)
		}
		if err := t.checkChange(c); err != nil {
			return fmt.Errorf("in %s, %w", t.Name, err)
		}
	}
	var compare func(a, b *syntax.Node, t *Test) error
	compare = func(a, b *syntax.Node, t *Test) error {
		if owners[a] != nil {
			t = owners[a]
		}
		same := a.Kind == b.Kind && a.Field == b.Field
		switch c := changes[t]; {
		case !same:
		case t != nil && a == t.name && c.Name != "":
			same = b.Text() == c.Name || isString(b) && read(b).plain && read(b).text == c.Name
		case t != nil && t.body.Holds(a) && (isString(a) || isNumber(a)) && read(a).plain:
			same = (isString(b) || isNumber(b)) && read(b).plain && read(b).text == read(a).swapped(c.swaps)
		case t != nil && t.body.Holds(a) && isVariable(a) && c.Variables[a.Text()] != "":
			same = b.Text() == c.Variables[a.Text()]
		case len(a.Children) == 0 || isString(a):
			same = a.Text() == b.Text()
		case len(a.Children) == len(b.Children):
			for i, child := range a.Children {
				if err := compare(child, b.Children[i], t); err != nil {
					return err
				}
			}
		default:
			same = false
		}
		if !same {
			return fmt.Errorf("line %d changes in more than its data and names", a.Line())
		}
		return nil
	}
	if err := compare(f.Root, now.Root, nil); err != nil {
		return err
	}
	return checkComments(f.Comments, now.Comments)
}

func checkComments(old, now []*syntax.Node) error {
	for _, c := range now {
		if len(old) > 0 && old[0].Text() == c.Text() {
			old = old[1:]
		} else if !remark.MatchString(strings.TrimSpace(strings.TrimLeft(c.Text(), "#/"))) {
			return fmt.Errorf("the comment at line %d is no plain remark", c.Line())
		}
	}
	if len(old) > 0 {
		return fmt.Errorf("the comment at line %d is lost", old[0].Line())
	}
	return nil
}

// checkChange refuses a change that would make two values or two variables one, or that is to an expectation alone.
func (t *Test) checkChange(c Change) error {
	was := map[swap]string{}
	for _, l := range t.literals {
		key := swap{to: l.swapped(c.swaps), number: l.number}
		if earlier, taken := was[key]; taken && earlier != l.text {
			return fmt.Errorf("%q and %q would become the same", earlier, l.text)
		}
		was[key] = l.text
	}
	for _, s := range c.swaps {
		if !slices.ContainsFunc(t.literals,
			func(l literal) bool { return l.text == s.from && len(t.inputs(l.node, new(Project), 0)) > 0 }) {
			return fmt.Errorf("%q is no input", s.from)
		}
	}
	taken, locals := map[string]bool{}, t.locals()
	for _, v := range variablesIn(t.node) {
		taken[v.Text()] = true
		if v.Is("shorthand_property_identifier") && c.Variables[v.Text()] != "" {
			return fmt.Errorf("%s also names a key", v.Text())
		}
	}
	for from, to := range c.Variables {
		if taken[to] || identifier.FindString(to) != to || !numberedVariable.MatchString(from) ||
			!slices.Contains(locals, from) {
			return fmt.Errorf("%s cannot be named %s", from, to)
		}
		taken[to] = true
	}
	return nil
}
