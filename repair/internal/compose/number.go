package compose

import (
	"regexp"
	"strconv"
	"strings"
)

// Comparison is how the number on the page must stand to the expected one.
type Comparison string

// The comparisons.
const (
	Above   Comparison = ">"
	AtLeast Comparison = ">="
	Below   Comparison = "<"
	AtMost  Comparison = "<="
	Equal   Comparison = "=="
)

// Holds makes the comparison.
func (c Comparison) Holds(shown, expected float64) bool {
	switch c {
	case Above:
		return shown > expected
	case AtLeast:
		return shown >= expected
	case Below:
		return shown < expected
	case AtMost:
		return shown <= expected
	default:
		return shown == expected
	}
}

var (
	numbers      = regexp.MustCompile(`-?[$€£]?\d(?:[\d.,]*\d)?`)
	commaIsPoint = regexp.MustCompile(`,(\d{1,2}|\d{4,})$|\..*[.,]`)
)

// NumberIn reads a text as a Number step does, and tells how the step must take a comma. It reports false unless
// the text holds exactly one number.
func NumberIn(text string) (n float64, decimalComma, ok bool) {
	found := numbers.FindAllString(text, 2)
	if len(found) != 1 {
		return 0, false, false
	}
	digits := strings.NewReplacer("$", "", "€", "", "£", "").Replace(found[0])
	decimalComma = commaIsPoint.MatchString(digits)
	if decimalComma {
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	return n, decimalComma, err == nil
}
