package app

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAResultIsWrittenOnlyWhenToldAndShownEvenIfThatFails(t *testing.T) {
	full := errors.New("the disk is full")
	for _, c := range []struct {
		told  bool
		fails error
		want  string
	}{
		{false, nil, "written: false"},
		{true, nil, "writing, written: true"},
		{true, full, "writing, written: false"},
	} {
		var log strings.Builder
		write := func() error {
			log.WriteString("writing, ")
			return c.fails
		}
		err := output{write: c.told}.deliver(&log, nil, write, func(written bool) string { return fmt.Sprint("written: ", written) })
		if log.String() != c.want || !errors.Is(err, c.fails) {
			t.Errorf("got %q, %v; want %q, %v", &log, err, c.want, c.fails)
		}
	}
}
