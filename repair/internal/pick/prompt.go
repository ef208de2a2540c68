package pick

import (
	"fmt"
	"strings"

	"github.com/darn-ci/darn/internal/chat"
	"github.com/darn-ci/darn/repair/internal/prompt"
)

const rules = `A step of a UI test fails because the page changed. Find what the step should use now.
A wrong answer is worse than none: never choose an element merely to make the test pass.
` + prompt.Material + `
Actions:
pick: this element does what the old target did, under a new name or in a new place; the step will use it
gone: no listed element replaces the old target
bug: the app is broken
Answer with JSON only. If the old target was link "Settings" and the screen lists 7. link "Preferences", that is:
{"reason": "Preferences is the new name of Settings", "action": "pick", "name": "Preferences", "element": 7}
With no element, name is "" and element is 0.`

// The room of each part of a prompt, in estimated tokens. All of them, the instructions and a
// reply fit a context of 4,096 together. The old screen and the history never meet.
const (
	testRoom    = 220
	stepRoom    = 70
	errorRoom   = 100
	diffRoom    = 170
	hintRoom    = 120
	oldRoom     = 220
	historyRoom = 420
	screenRoom  = 480

	// The likeliest items get a long line, and the rest a short one.
	likeliest           = 5
	longLine, shortLine = 48, 18
)

// compose writes the prompt for a scrubbed question, in half the room if short is set, and returns how many items of
// the screen found room. What stays the same between turns comes first, where a server can reuse its work.
func compose(q Question, history string, short bool) (text string, shown int) {
	room := func(tokens int) int {
		if short {
			return tokens / 2
		}
		return tokens
	}
	var target string
	if q.Target != nil {
		target = q.Target.line(longLine)
	}
	var old []string
	for _, item := range q.Old {
		if history == "" {
			old = append(old, item.line(shortLine))
		}
	}
	screen := prompt.Fit(numbered(q.Screen), room(screenRoom))
	return prompt.Section("The test", prompt.Source(q.Test, q.Step, room(testRoom))) +
		prompt.Section("The error", prompt.Log(q.Error, room(errorRoom))) +
		prompt.Section("The app's change", prompt.Diff(q.Diff, q.Step+" "+target, room(diffRoom))) +
		prompt.Section("Advice from the team", prompt.Cut(q.Hint, room(hintRoom))) +
		prompt.Section("The old screen", strings.Join(prompt.Fit(old, room(oldRoom)), "\n")) +
		prompt.Section("Your answers so far", prompt.Tail(history, room(historyRoom))) +
		prompt.Section("The failing step", prompt.Cut(q.Step, stepRoom)) +
		prompt.Section("Its old target", target) +
		prompt.Section("The screen now", strings.Join(screen, "\n")) +
		"Which listed element, if any, takes the place of the old target?", len(screen)
}

func numbered(screen []Item) []string {
	lines := make([]string, len(screen))
	for i, item := range screen {
		room := shortLine
		if i < likeliest {
			room = longLine
		}
		lines[i] = fmt.Sprintf("%d. %s", i+1, item.line(room))
	}
	return lines
}

// line shows the role, the name, and the facts that fit the room.
func (it Item) line(room int) string {
	line := prompt.Cut(it.Role, 8)
	if it.Name != "" {
		line += fmt.Sprintf(" %q", it.shownName())
	}
	for _, fact := range it.Facts {
		if longer := line + " " + fact; chat.Tokens(longer) <= room {
			line = longer
		}
	}
	return line
}

func (it Item) shownName() string { return prompt.Cut(it.Name, 24) }
