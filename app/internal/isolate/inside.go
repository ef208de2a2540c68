package isolate

import (
	"context"
	"errors"
	"os"
)

// InsideCommand is the hidden command of darn that calls Inside.
const InsideCommand = "job"

const enterMode = "enter"

// Inside does darn's part within a sandbox, given the arguments after InsideCommand.
func Inside(ctx context.Context, args []string) error {
	switch {
	case len(args) > 2 && args[0] == enterMode:
		return enter(args[1], args[2:])
	case len(args) == 0 && os.Getenv(urlVariable) != "":
		self, err := os.Executable()
		if err != nil {
			return err
		}
		return work(ctx, self, os.Environ())
	}
	return errors.New("only darn serve runs this command")
}
