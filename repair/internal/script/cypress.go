package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/locator"
)

// What Cypress's commands do. Each query is a find of its own, inside the one before, and each use is an event too.

// yielded is a chain of commands whose subject is no element.
type yielded struct{ subject value }

// cypress follows commands, and holds what a suite has told Cypress so far.
type cypress struct {
	*machine
	commands map[string]customCommand
	aliases  map[string]value
	inside   *Event // what within has narrowed the page to
	last     value  // the chain of the latest command
}

type customCommand struct {
	function
	child bool // it takes the subject as its first argument
}

var (
	cypressActions = table(map[string]string{
		"click rightclick realClick realTouch submit": "click", "dblclick": "dblclick", "check uncheck": "check",
		"clear": "clear", "focus": "focus", "blur": "blur", "realHover": "hover", "trigger": "dispatchEvent",
		"scrollIntoView": string(locator.Reveal), "scrollTo": "scrollTo", "selectFile": "setInputFiles",
		"type": "fill", "select": "selectOption",
	})
	// cypressKeys maps Playwright's names for keys to what types them.
	cypressKeys = map[string]string{
		"Enter": "{enter}", "Escape": "{esc}", "ArrowDown": "{downArrow}", "ArrowUp": "{upArrow}",
		"ArrowLeft": "{leftArrow}", "ArrowRight": "{rightArrow}", "Home": "{home}", "End": "{end}",
	}

	// cypressSupport matches a file that gives every spec a command or a hook.
	cypressSupport = regexp.MustCompile(`\bCommands\.(add|overwrite)|(?m)^(before|after)(Each)?\(`)
	usesCypress    = regexp.MustCompile(`\bcy\s*\.\s*\w+\(|\bCypress\.`)
	cypressPath    = regexp.MustCompile(`(^|/)cypress/|\.cy\.\w+$`)
	mountsItself   = regexp.MustCompile(`\b(cy\.)?mount\(`)
)

// isCypressSpec reports whether a file that declares tests has end-to-end tests for Cypress. A unit test or a component
// test may stand beside it.
func isCypressSpec(name string, text []byte) bool {
	return (cypressPath.MatchString(name) || usesCypress.Match(text)) && !mountsItself.Match(text)
}

func subjectOf(chain value) value {
	if y, ok := chain.(yielded); ok {
		return y.subject
	}
	return chain
}

func (c *cypress) yield(subject value) value {
	return c.each(subject, func(v value) value {
		switch v.(type) {
		case element, yielded:
			return v
		}
		return yielded{v}
	})
}

// call evaluates a call, if it is one of Cypress's.
func (c *cypress) call(receiver value, n *node, args arguments) (value, bool) {
	name := n.kids[0].name
	_, located := receiver.(element)
	_, chained := receiver.(yielded)
	switch owner, _ := receiver.(unknown); {
	case name == "RegExp" && len(args.given) > 0:
		flags, _ := args.get(1).(Text)
		return c.each(args.given[0], func(v value) value { return pattern{texts(v)[0], flags.String()} }), true
	case owner == "Cypress.Commands":
		c.register(name, args)
		return nil, true
	case n.kids[0].op != opMember || owner != "cy" && !located && !chained:
		return nil, false
	}
	c.last = c.command(receiver, n, args)
	return c.last, true
}

func (c *cypress) register(how string, args arguments) {
	options, _ := args.get(len(args.given) - 2).(*object)
	child := options != nil && options.fields.values["prevSubject"] != nil &&
		options.fields.values["prevSubject"] != constant("false")
	switch last := args.get(len(args.given) - 1).(type) {
	case function:
		if strings.HasPrefix(how, "add") {
			c.commands[texts(args.get(0))[0].String()] = customCommand{last, child}
		}
	case *object:
		for _, name := range last.keys {
			if f, ok := last.fields.values[name].(function); ok {
				c.commands[name] = customCommand{f, child}
			}
		}
	}
}

func (c *cypress) command(chain value, n *node, args arguments) value {
	name, first := n.kids[0].name, texts(args.get(0))[0]
	e, located := chain.(element)
	custom, isCustom := c.commands[name]
	switch alias, isAlias := strings.CutPrefix(first.String(), "@"); {
	case isCustom:
		if custom.child {
			args.given = slices.Insert(args.given, 0, subjectOf(chain))
		}
		return c.run(custom.function, args, yielded{})
	case name == "get" && isAlias:
		return c.yield(c.aliases[alias])
	case name == "as":
		c.aliases[first.String()] = chain
	case name == "root" && c.inside != nil:
		return element{c.inside}
	case name == "now" && len(args.given) > 1 && len(n.kids) > 2:
		return c.query(chain, first.String(), nil, arguments{given: args.given[1:]})
	case locator.CypressMethod(name, 1) != "" && !isFunction(args.get(0)):
		return c.query(chain, name, n, args)
	case name == "should", name == "and":
		return c.should(chain, args)
	case located && cypressActions[name] != "":
		c.act(e, name, args)
	case slices.Contains([]string{"within", "then", "each", "spread"}, name):
		return c.callBack(chain, name, args)
	case located && (name == "invoke" || name == "its"):
		c.escape(list(args.given[min(len(args.given), 1):]))
		return yielded{c.read(e, first.String())}
	case name == "wrap":
		return c.yield(args.get(0))
	case name == "fixture":
		file := strings.TrimSuffix(first.String(), ".json") + ".json"
		return yielded{c.module(c.project.Resolve(path.Join("fixtures", file), n.File.Path))}
	case name == "go" && first.String() == "back":
		c.emit(&Event{Kind: Handles, Gesture: &locator.Action{Method: locator.Back}})
	case name == "intercept":
		c.intercept(args)
	case located:
		return c.elementMethod(e, fold(name), args) // one of jQuery's, or a plugin's command
	case name == "log":
	default:
		c.emit(&Event{Kind: Other})
		c.escape(args.all())
		return yielded{}
	}
	if located {
		return chain
	}
	return yielded{subjectOf(chain)}
}

// run calls a function that enqueues commands. It yields what that returns, or else its last command, or else nothing
// new.
func (c *cypress) run(f function, args arguments, otherwise value) value {
	c.last = nil
	result := c.invoke(f, &args)
	// A custom query returns a function, which finds what the query inside it does.
	if result == nil || isFunction(result) {
		result = c.last
	}
	if result == nil {
		return otherwise
	}
	return c.yield(result)
}

func (c *cypress) callBack(chain value, name string, args arguments) value {
	f, ok := args.get(len(args.given) - 1).(function)
	e, located := chain.(element)
	if !ok {
		c.escape(append(args.all(), subjectOf(chain)))
		return yielded{}
	}
	if outer := c.inside; name == "within" {
		defer func() { c.inside = outer }()
		c.inside = e.find
	}
	if name != "then" && !located {
		for _, item := range c.items(subjectOf(chain)) {
			c.invoke(f, &arguments{given: []value{item}})
		}
		return chain
	}
	if result := c.run(f, arguments{given: []value{subjectOf(chain)}}, chain); name == "then" {
		return result
	}
	return chain
}

// intercept notes the address of a request that is only watched. That of one which is answered too may not change.
func (c *cypress) intercept(args arguments) {
	watched := len(args.given) == 1 || len(args.given) == 2 && httpMethod.MatchString(texts(args.get(0))[0].String())
	if address, ok := args.get(len(args.given) - 1).(Text); ok && watched {
		c.emit(&Event{Kind: Awaits, Text: address})
		args.given = args.given[:len(args.given)-1]
	}
	c.emit(&Event{Kind: Other})
	c.escape(args.all())
}

var httpMethod = regexp.MustCompile(`^(?i:get|post|put|patch|delete|head|options)$`)

func (c *cypress) act(e element, name string, args arguments) {
	use, first := Use{Purpose: Act, Action: cypressActions[name]}, texts(args.get(0))[0].String()
	switch {
	case name == "trigger" && first == "mouseover":
		use.Action = "hover"
		fallthrough
	default:
		c.escape(args.all())
	case name == "type", name == "select":
		for _, text := range texts(args.get(0)) {
			use.Text = c.emit(&Event{Kind: Types, Text: text, Of: e.find})
		}
		for key, typed := range cypressKeys {
			if name == "type" && first == typed {
				use.Action, use.Key = "press", key
			}
		}
	}
	c.use(e, use)
}
