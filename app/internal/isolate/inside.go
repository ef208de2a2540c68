package isolate

import (
	"context"
	"encoding/json"
	"errors"
	"os"
)

// InsideCommand is the hidden command of darn that calls Inside.
const InsideCommand = "job"

const enterMode = "enter"

// entry is what a new sandbox is to set up. It is the argument after enterMode, as JSON.
type entry struct {
	Ports    []uint16
	Ceilings ceilings
}

// Inside does darn's part within a sandbox, given the arguments after InsideCommand.
func Inside(ctx context.Context, args []string) error {
	switch {
	case len(args) > 2 && args[0] == enterMode:
		var e entry
		if err := json.Unmarshal([]byte(args[1]), &e); err != nil {
			return err
		}
		return enter(e, args[2:])
	case len(args) == 0 && os.Getenv(urlVariable) != "":
		self, err := os.Executable()
		if err = errors.Join(err, limitPod()); err != nil {
			return err
		}
		return work(ctx, self, os.Environ())
	}
	return errors.New("only darn serve runs this command")
}
