package app

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"
)

// transcript is the file that --transcript names, if any. It keeps the first failure to write until it is closed.
type transcript struct {
	path string
	file *os.File
	err  error
}

func (t *transcript) flag(f *pflag.FlagSet) {
	f.StringVar(&t.path, "transcript", "", "write each question to the model, and its reply, to `FILE` as JSON lines")
}

// create returns nil without the flag. Only its owner can read the file, since prompts quote source and pages.
func (t *transcript) create() (_ io.Writer, err error) {
	if t.path == "" {
		return nil, nil
	}
	if t.file, err = os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return nil, fmt.Errorf("--transcript must name a file that can be written: %w", err)
	}
	return t, nil
}

func (t *transcript) Write(line []byte) (int, error) {
	n, err := t.file.Write(line)
	t.err = cmp.Or(t.err, err)
	return n, err
}

func (t *transcript) close() error {
	if t.file == nil {
		return nil
	}
	if err := cmp.Or(t.err, t.file.Close()); err != nil {
		return fmt.Errorf("write --transcript: %w", err)
	}
	return nil
}
