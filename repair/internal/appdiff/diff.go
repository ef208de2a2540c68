// Package appdiff reads the app's change for evidence about a broken test.
package appdiff

type Diff struct{}
type Line struct {
	File string
	Line int
	Text string
}
type Rename struct {
	Old, New string
	At       Line
}

func Parse(unified string) (*Diff, error)                       { return nil, nil }
func (d *Diff) Renames(token string) []Rename                   { return nil }
func (d *Diff) Shows(old, new string) (Line, bool)              { return Line{}, false }
func (d *Diff) Deleted(token string) (Line, bool)               { return Line{}, false }
func (d *Diff) Cite(oldTokens, newTokens []string) (Line, bool) { return Line{}, false }
