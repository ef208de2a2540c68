package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
	"github.com/darn-ci/darn/repair/internal/source/syntax"
)

var (
	// pageSteps are the calls, other than actions on a locator, that an added step may make.
	pageSteps = set(`wheel goBack once`)
	// stepArguments holds the number of arguments of each action that may be added.
	stepArguments = map[locator.Method]int{
		locator.Click: 0, locator.DoubleClick: 0, locator.Hover: 0, locator.Check: 0, locator.Reveal: 0,
		locator.Fill: 1, locator.Select: 1, locator.Press: 1,
	}
	acceptsDialog = regexp.MustCompile(`^\((?:'dialog'|"dialog"), \(dialog\) => dialog\.accept\(\)\)$`)
	scrollsDown   = regexp.MustCompile(`^\(0, (-?(?:0|[1-9]\d{0,6}))\)$`)

	errNoPlainStep = errors.New("it is not one awaited action that darn may add, with plain text as its only argument")
	errNotAsync    = errors.New("the function is not async")
)

// readStep reads a new statement as an action on one of the pages. Its locator may hold the
// expression kept, which is read as the first unknown, and no other code.
func readStep(statement *node, pages []string, kept string) (locator.Action, error) {
	call := stepCall(statement)
	page, links := peel(receiver(call), looksLikeLink)
	action, list := locator.Action{Method: locator.Method(method(call))}, call.Get("arguments").Text()
	count, onLocator := stepArguments[action.Method]
	device := page.Get("property").Text()
	switch {
	case call == nil || (awaitedCall(statement) == nil) != (action.Method == "once"):
		return action, errNoPlainStep
	case len(links) > 0 && onLocator && len(arguments(call)) == count:
	case len(links) > 0:
		return action, errNoPlainStep
	case action.Method == locator.Press && device == "keyboard" && len(arguments(call)) == 1:
		page = page.Get("object")
	case action.Method == locator.Wheel && device == "mouse" && scrollsDown.MatchString(list):
		page, action.Value = page.Get("object"), scrollsDown.FindStringSubmatch(list)[1]
	case action.Method == locator.Back && len(arguments(call)) == 0:
	case action.Method == "once" && acceptsDialog.MatchString(list):
		action.Method = locator.AcceptDialog
	default:
		return action, errNoPlainStep
	}
	if action.Method != locator.AcceptDialog && !inAsync(statement) {
		return action, errNotAsync
	}
	if !slices.Contains(pages, page.Text()) {
		return action, fmt.Errorf("%s is not a page that is in scope there", excerpt(page))
	}
	reader := stepReader{page: page.Text(), kept: kept}
	if count == 1 {
		v := reader.value(argument(call, 0))
		action.Value = v.Text
		if v.Kind != locator.String {
			return action, errNoPlainStep
		}
	}
	action.Chain = reader.chain(links)
	return action, reader.err
}

func inAsync(n *node) bool { return n.Within(functionKinds...).Child("async") != nil }

// stepReader evaluates the literals of a new step.
type stepReader struct {
	page, kept string
	err        error
}

func (s *stepReader) refuse(n *node) {
	if s.err == nil {
		s.err = fmt.Errorf("it may hold only literals, not %s", excerpt(n))
	}
}

func (s *stepReader) chain(links []*node) locator.Chain {
	var chain locator.Chain
	for _, n := range links {
		link := locator.Link{Method: method(n)}
		arg, options := linkParts(n)
		for _, given := range arguments(n) {
			if given != arg && (given != options || !given.Is("object")) {
				s.refuse(given)
			}
		}
		if arg != nil {
			link.Arg = s.value(arg)
		}
		for _, item := range options.Items() {
			if name := keyOf(item); !linkOptions[name] || valueOf(item) == nil || link.Option(name).Kind != "" {
				s.refuse(item)
			} else {
				link = link.With(name, s.value(valueOf(item)))
			}
		}
		chain = append(chain, link)
	}
	return chain
}

func (s *stepReader) value(n *node) locator.Value {
	if s.kept != "" && n.Text() == s.kept {
		return locator.Text(string(rune(firstUnknown)))
	}
	if base, links := peel(n, looksLikeLink); len(links) > 0 && base.Text() == s.page {
		return locator.Value{Kind: locator.Nested, Chain: s.chain(links)}
	}
	f := shape(n)
	if f == nil || n.Is("new_expression") || strings.ContainsFunc(literalOf(f.Parts), IsUnknown) {
		s.refuse(n)
		return locator.Text("")
	}
	return join(f, func(hole *Text) locator.Value { return s.value(hole.expr) })
}

// ReadLocator reads a locator of Playwright's in JavaScript, with or without "page." before it. It runs nothing.
func ReadLocator(code string) (locator.Chain, error) {
	code = "page." + strings.TrimPrefix(strings.TrimSpace(code), "page.")
	f, err := syntax.Parse("locator.js", []byte(code))
	if err != nil {
		return nil, err
	}
	page, links := peel(f.Root.Item(0).Item(0), looksLikeLink)
	if f.Root.Broken || len(f.Root.Items()) != 1 || page.Text() != "page" || len(links) == 0 {
		return nil, errors.New("it is not a locator such as getByRole('button', { name: 'Save' }) or locator('#save')")
	}
	reader := stepReader{page: "page"}
	chain := reader.chain(links)
	return chain, reader.err
}
