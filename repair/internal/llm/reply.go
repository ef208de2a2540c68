package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxObjects bounds the search for the answer among the braces of a reply.
const maxObjects = 50

// schema describes a reply within the subset that every provider takes. The reason comes first, so
// that the model has stated it when it chooses.
func schema(kinds []Kind) json.RawMessage {
	actions, _ := json.Marshal(kinds) // strings always encode
	return fmt.Appendf(nil,
		`{"type":"object","properties":{"reason":{"type":"string"},"action":{"type":"string","enum":%s},`+
			`"name":{"type":"string"},"element":{"type":"integer"},"value":{"type":"string"}},`+
			`"required":["reason","action","name","element","value"],"additionalProperties":false}`, actions)
}

type answer struct {
	Reason, Action, Name string
	Element              json.Number
	Value                any
}

// find returns the first JSON object with an action, past any thinking, prose or code fence.
func find(reply string) (answer, bool) {
	reply = withoutThinking(reply)
	for range maxObjects {
		start := strings.Index(reply, "{")
		if start < 0 {
			break
		}
		var a answer
		decoder := json.NewDecoder(strings.NewReader(reply[start:]))
		decoder.UseNumber()
		if decoder.Decode(&a) == nil && a.Action != "" {
			return a, true
		}
		reply = reply[start+1:]
	}
	return answer{}, false
}

// withoutThinking drops a think block. Its start may have been in the template, and its end cut off.
func withoutThinking(reply string) string {
	if _, after, ok := strings.Cut(reply, "</think>"); ok {
		reply = after
	}
	reply, _, _ = strings.Cut(reply, "<think>")
	return strings.TrimSpace(reply)
}

// parse validates a reply to a prompt that showed some items. It returns the move and the name
// that the model gave its element, or else the fault, in words for the model.
func parse(reply string, kinds []Kind, shown int, redact func(string) string) (move Move, name, fault string) {
	a, ok := find(reply)
	if !ok {
		return Move{}, "", "it held no JSON object of the form asked for."
	}
	action := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(flat(a.Action)))
	move = Move{Kind: Kind(action), Element: -1, Reason: cut(flat(scrub(redact, a.Reason)), 70)}
	if !slices.Contains(kinds, move.Kind) {
		return Move{}, "", fmt.Sprintf("the action must be one of %v.", kinds)
	}
	if move.Kind.needsElement() || move.Kind.mayLackElement() && a.Element != "" && a.Element != "0" {
		n, err := a.Element.Int64()
		if err != nil || n < 1 || n > int64(shown) {
			return Move{}, "", fmt.Sprintf("the element must be a number from 1 to %d.", shown)
		}
		move.Element = int(n) - 1
	}
	var value string
	switch v := a.Value.(type) {
	case string:
		value = v
	case json.Number:
		value = v.String()
	}
	if move.Value, fault = checkValue(move.Kind, strings.TrimSpace(redact(value))); fault != "" {
		return Move{}, "", fault
	}
	return move, a.Name, ""
}

func checkValue(kind Kind, given string) (value, fault string) {
	switch kind {
	case Fill, Select, Open, ScrollTo, Remember, ExpectHidden, ExpectText, ExpectNumber, ExpectCount,
		ExpectState, ExpectURL:
		if !plain(given) {
			return "", fmt.Sprintf("the value must be one line of plain text, of 1 to %d characters.", maxValue)
		}
		return given, ""
	case Key:
		if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, given) }); i >= 0 {
			return keys[i], ""
		}
		return "", fmt.Sprintf("the value must be one of %v.", keys)
	case Scroll:
		if strings.EqualFold(given, "up") {
			return "up", ""
		}
		return "down", ""
	}
	return "", ""
}

// plain reports whether a value is short, printable, and neither markup, a template nor redacted.
func plain(value string) bool {
	return value != "" && utf8.RuneCountInString(value) <= maxValue && !strings.Contains(value, "***") &&
		!strings.Contains(value, "${") &&
		!strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("<>`\\", r) })
}
