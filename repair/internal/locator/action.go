package locator

import (
	"fmt"
	"slices"
	"strings"
)

// Action is a step that darn adds to a test.
type Action struct {
	// Chain starts from the page. It is empty for the methods that act on the page itself.
	Chain  Chain  `json:"chain,omitempty"`
	Method Method `json:"method"`
	// Value is what is typed, selected or pressed, or how far to scroll down: in pixels, or on a phone in screenfuls.
	Value string `json:"value,omitempty"`
}

// Method is what a step does. Repairs, new tests and a model's moves all use these.
type Method string

// The methods of an Action. Press works with a chain or without, and those after it only without.
const (
	Click        Method = "click"
	DoubleClick  Method = "dblclick"
	Hover        Method = "hover"
	Check        Method = "check"
	Reveal       Method = "scrollIntoViewIfNeeded"
	Fill         Method = "fill"
	Select       Method = "selectOption" // by the option's label
	ScrollDown   Method = "scrollDown"   // inside the element, by its height; it fails at the end
	Press        Method = "press"        // a key, by Playwright's name for it
	Goto         Method = "goto"
	Wheel        Method = "wheel"
	Back         Method = "goBack"
	AcceptDialog Method = "acceptDialog" // the next confirm() or alert() of the browser
)

// The methods that only new tests have. Package compose writes them, and adds those of checks.
const (
	Uncheck  Method = "uncheck"
	ScrollTo Method = "scrollTo" // scrolls a list, or else the page, down until the element is shown
	Upload   Method = "setInputFiles"
	Remember Method = "innerText" // keeps the element's text in a variable
)

// String returns the action as a call on the page.
func (a Action) String() string {
	var arg string
	if a.Method == Fill || a.Method == Select || a.Method == Press {
		arg = Text(a.Value).String()
	}
	switch {
	case len(a.Chain) > 0 && a.Chain[0].Scrolls() && a.Method == Reveal:
		return a.Chain.String()
	case len(a.Chain) > 0 && slices.Contains([]Dialect{Robot, Browser, AppiumLibrary}, a.Chain[0].Dialect):
		return strings.TrimSpace(fmt.Sprintf("%s %s %s", a.Method, a.Chain, arg))
	case len(a.Chain) > 0:
		return fmt.Sprintf("%s.%s(%s)", a.Chain, a.Method, arg)
	case a.Method == Press:
		return fmt.Sprintf("keyboard.press(%s)", arg)
	case a.Method == Wheel && strings.TrimPrefix(a.Value, "-") == "1":
		return "scroll(" + a.Value + ")"
	case a.Method == Wheel:
		return fmt.Sprintf("mouse.wheel(0, %s)", a.Value)
	case a.Method == AcceptDialog:
		return "once('dialog', (dialog) => dialog.accept())"
	}
	return string(a.Method) + "()"
}
