package script

import (
	"slices"
	"strings"

	"github.com/darn-ci/darn/repair/internal/framework"
	"github.com/darn-ci/darn/repair/internal/locator"
)

// Keyword is what a library's keyword does with its first argument.
type Keyword struct {
	Use
	// Params names its first parameters. The first is the locator, or with locator.ForText a text on the page.
	Params []string
	// For says what a locator with no prefix is compared with.
	For string
	// Typed and Expected are the places of the parameters that hold such a text, or 0.
	Typed, Expected int
	// Partial and Negated say how the expected text is compared.
	Partial, Negated bool
	List, Waits      bool
}

// keywords maps SeleniumLibrary's names to their purpose, action and parameters. A parameter that starts with < is typed, and one with = expected.
var keywords = table(map[string]string{
	"clickelement clickbutton clicklink clickimage clickelementatcoordinates opencontextmenu submitform mousedown mouseup mousedownonlink mousedownonimage": "act click",
	"doubleclickelement": "act dblclick", "mouseover mouseout": "act hover", "selectcheckbox": "act check", "unselectcheckbox": "act uncheck",
	"inputtext": "act fill <text", "inputpassword": "act fill <password", "choosefile": "act setInputFiles <filepath", "clearelementtext": "act clear",
	"presskey presskeys": "act press <key", "setfocustoelement simulateevent": "act focus", "scrollelementintoview": "act scrollIntoViewIfNeeded",
	"draganddrop draganddropbyoffset": "act dragTo", "selectframe": "act focus",
	"selectfromlistbylabel selectfromlistbyvalue selectfromlistbyindex unselectfromlistbylabel unselectfromlistbyvalue unselectfromlistbyindex " +
		"selectallfromlist unselectallfromlist": "act selectOption <option",

	"elementtextshouldbe elementshouldcontain elementshouldnotcontain": "assert to.have.text =expected", "elementtextshouldnotbe": "assert to.have.text =notexpected",
	"waituntilelementcontains waituntilelementdoesnotcontain": "assert to.have.text =text timeout",
	"elementshouldbevisible":                                  "assert to.be.visible", "waituntilelementisvisible": "assert to.be.visible timeout",
	"elementshouldbeenabled": "assert to.be.enabled", "waituntilelementisenabled": "assert to.be.enabled timeout", "elementshouldbedisabled": "assert to.be.disabled",
	"elementshouldbefocused": "assert to.be.focused", "checkboxshouldbeselected": "assert to.be.checked", "checkboxshouldnotbeselected": "assert to.be.unchecked",
	"pageshouldcontain pageshouldcontainelement pageshouldcontainbutton pageshouldcontainlink pageshouldcontainimage pageshouldcontaincheckbox " +
		"pageshouldcontainlist pageshouldcontainradiobutton pageshouldcontaintextfield getwebelement": "assert to.be.attached",
	"waituntilpagecontains waituntilpagecontainselement": "assert to.be.attached timeout",
	"gettext": "assert innerText",
	"getvalue getelementattribute getdomattribute getproperty getcsspropertyvalue getelementsize gethorizontalposition getverticalposition getlistitems " +
		"getselectedlistlabel getselectedlistlabels getselectedlistvalue getselectedlistvalues gettablecell captureelementscreenshot": "assert evaluate",
	"textfieldvalueshouldbe textfieldshouldcontain textareavalueshouldbe textareashouldcontain listselectionshouldbe listshouldhavenoselections " +
		"elementattributevalueshouldbe tablecellshouldcontain tablecolumnshouldcontain tablefootershouldcontain tableheadershouldcontain " +
		"tablerowshouldcontain tableshouldcontain frameshouldcontain": "assert to.hold",

	"getelementcount getwebelements": "glance count",
	"elementshouldnotbevisible pageshouldnotcontain pageshouldnotcontainelement pageshouldnotcontainbutton pageshouldnotcontainlink pageshouldnotcontainimage " +
		"pageshouldnotcontaincheckbox pageshouldnotcontainlist pageshouldnotcontainradiobutton pageshouldnotcontaintextfield": "absence waitFor",
	"waituntilelementisnotvisible waituntilpagedoesnotcontain waituntilpagedoesnotcontainelement": "absence waitFor timeout",
})

// LibraryKeyword returns what a keyword of a framework's library does, if it takes a locator.
// arg returns the text of the argument at a place or with a name, or "".
func LibraryKeyword(f framework.Framework, name string, arg func(at int, name string) string) (Keyword, bool) {
	if f.Dialect == locator.Browser {
		return browserKeyword(normal(name), arg)
	}
	if f.Dialect == locator.AppiumLibrary {
		return appiumKeyword(normal(name), arg)
	}
	return seleniumKeyword(normal(name))
}

// keywordIn reads a row of a table of keywords.
func keywordIn(description, first string) (Keyword, bool) {
	row := strings.Fields(description)
	if len(row) == 0 {
		return Keyword{}, false
	}
	k := Keyword{Params: []string{first}, List: row[0] == "glance"}
	k.Purpose = Purpose(slices.Index([]string{"act", "assert", "glance", "absence"}, row[0]))
	k.Action = row[1]
	k.Visible = slices.Contains([]string{"to.be.visible", "click", "dblclick", "hover", "fill", "clear", "check", "uncheck"}, k.Action)
	for i, param := range row[2:] {
		switch param[0] {
		case '<':
			k.Typed = i + 1
		case '=':
			k.Expected = i + 1
		}
		k.Params = append(k.Params, normal(strings.TrimLeft(param, "<=")))
	}
	return k, true
}

func seleniumKeyword(name string) (Keyword, bool) {
	k, ok := keywordIn(keywords[name], "locator")
	if !ok {
		return k, false
	}
	k.For = locator.ForElement
	k.Waits = strings.HasPrefix(name, "waituntil")
	k.Visible = k.Visible && name != "submitform"
	if k.Expected > 0 {
		k.Partial, k.Negated = strings.Contains(name, "contain"), strings.Contains(name, "not")
	}
	for _, kind := range []string{locator.ForLink, locator.ForButton, locator.ForImage} {
		if strings.HasSuffix(name, kind) && !strings.HasSuffix(name, "radiobutton") {
			k.For = kind
		}
	}
	if strings.Contains(name, "page") && (strings.HasSuffix(name, "contain") || strings.HasSuffix(name, "contains")) {
		k.For, k.Params[0] = locator.ForText, "text"
	}
	return k, true
}

// libraryKeyword runs a keyword of the suite's library, if the name is one that takes a locator.
func (m *machine) libraryKeyword(name string, cells []*node, s *scope) (value, bool) {
	lookUp := func(args arguments) (Keyword, bool) {
		return LibraryKeyword(m.project.Framework, name, func(at int, name string) string { return texts(args.get(at, name))[0].String() })
	}
	k, ok := lookUp(arguments{})
	if !ok {
		return nil, false
	}
	args := m.robotArguments(cells, s, k.Params)
	k, _ = lookUp(args)
	return m.locatingKeyword(k, args), true
}

func (m *machine) locatingKeyword(k Keyword, args arguments) (result value) {
	found := args.get(0, k.Params[0])
	m.within(func() {
		m.waits = k.Waits
		if !isElement(found) {
			found = m.find(list{plain(k.For), found}, nil, k.List)
		}
	})
	for i, arg := range args.given {
		if i > 0 && i != k.Typed && i != k.Expected {
			m.escape(arg)
		}
	}
	for _, name := range args.names {
		if at := slices.Index(k.Params, name); at > 0 && at != k.Typed && at != k.Expected {
			m.escape(args.named[name])
		}
	}
	return m.each(found, func(found value) value {
		e, ok := found.(element)
		switch {
		case !ok:
		case k.Typed > 0:
			use := k.Use
			for _, text := range texts(args.get(k.Typed, k.Params[k.Typed])) {
				use.Text = m.emit(&Event{Kind: Types, Text: text, Of: e.find})
			}
			m.use(e, use)
		case k.Expected > 0:
			m.assertText(e, args.get(k.Expected, k.Params[k.Expected]), k.Partial, k.Negated)
		case k.Action == "innerText":
			return m.read(e, "text")
		default:
			use := k.Use
			for _, arg := range args.given[min(len(args.given), 1):] {
				if k.Action == "to.hold" || k.Action == "to.have.count" {
					use.Compared = append(use.Compared, texts(arg)[0].Static())
				}
			}
			m.use(e, use)
			if k.Action == "to.be.attached" || k.List {
				return e
			}
		}
		return unknown(k.Action)
	})
}
