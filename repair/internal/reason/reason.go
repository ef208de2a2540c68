// Package reason holds why darn declines a repair, or wants a person to look at one. A reason is a kind with its
// particulars. It becomes a sentence here and nowhere else, and no code goes by that sentence.
package reason

import (
	"fmt"
	"slices"
	"strings"
)

// Cause is what a kind of reason says of a test. Package proof's policy gives each its verdict.
type Cause int

// The causes. With the first four a test stays red, and with the others it passes.
const (
	Undecided   Cause = iota // darn cannot tell, or cannot write the repair
	Broken                   // the app looks broken
	Gone                     // the control is gone
	Environment              // the deployment or the set-up is at fault
	Doubt                    // something speaks against the repair, and a person must accept it
	Wording                  // a person must accept new words in an expectation
	Unproved                 // nothing speaks against the repair, and too little for it
)

// Kind is one kind of reason. Kinds are compared by identity.
type Kind struct {
	cause    Cause
	sentence string
	next     Advice
}

// Advice says what a person should do.
type Advice string

// Reason is a plain value.
type Reason struct {
	Kind *Kind
	// Particulars go into the kind's sentence.
	Particulars []any
	// Cause and Next are the kind's, unless As has changed them.
	Cause Cause
	Next  Advice
	// Evidence lists what was seen.
	Evidence []string
}

// New returns a reason of a kind.
func New(kind *Kind, particulars ...any) *Reason {
	return &Reason{Kind: kind, Particulars: particulars, Cause: kind.cause, Next: kind.next}
}

// With adds evidence, and returns the reason.
func (r *Reason) With(evidence ...string) *Reason {
	r.Evidence = append(slices.Clip(r.Evidence), evidence...)
	return r
}

// As gives a reason the cause and the advice of another kind, and returns it. Its sentence stays.
func (r *Reason) As(kind *Kind) *Reason {
	r.Cause, r.Next = kind.cause, kind.next
	return r
}

// String returns the sentence, with no capital or full stop.
func (r *Reason) String() string {
	return strings.TrimSpace(fmt.Sprintf(r.Kind.sentence, r.Particulars...))
}

// Clip shortens a text from a page or an error, for a reason or its evidence.
func Clip(text string) string { return Shorten(text, 120) }

// Shorten marks its cut, by which the part of a secret before it can be masked.
func Shorten(text string, length int) string {
	if r := []rune(text); len(r) > length {
		return string(r[:length]) + "…"
	}
	return text
}

// FirstLine returns that of an error, as it is.
func FirstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return line
}

// Headline returns the first line of an error, short and without its label.
func Headline(message string) string {
	return Clip(strings.TrimPrefix(FirstLine(strings.TrimSpace(message)), "Error: "))
}
