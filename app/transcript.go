package app

import (
	"cmp"
	"fmt"
	"os"
)

// transcriptFile is the file that --transcript names. It keeps the first failure to write until it is closed.
type transcriptFile struct {
	file *os.File
	err  error
}

// createTranscript makes a file that only its owner can read, since prompts quote source and pages.
func createTranscript(path string) (*transcriptFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--transcript must name a file that can be written: %w", err)
	}
	return &transcriptFile{file: file}, nil
}

func (t *transcriptFile) Write(line []byte) (int, error) {
	n, err := t.file.Write(line)
	t.err = cmp.Or(t.err, err)
	return n, err
}

func (t *transcriptFile) Close() error {
	if err := cmp.Or(t.err, t.file.Close()); err != nil {
		return fmt.Errorf("write --transcript: %w", err)
	}
	return nil
}
