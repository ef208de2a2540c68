package app

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/pflag"
)

// output holds the flags that say what becomes of a command's result.
type output struct {
	json  string
	write bool
}

func (o *output) jsonFlag(f *pflag.FlagSet) {
	f.StringVar(&o.json, "json", "", "write the result as JSON to `FILE`; - prints only that")
}

// check refuses, before any work is done, a --json that could not be written after it.
func (o output) check() error {
	if o.json == "" || o.json == "-" {
		return nil
	}
	if isFolder(o.json) {
		return fmt.Errorf("--json names the folder %s; name a file, such as %s", o.json, filepath.Join(o.json, "result.json"))
	}
	if folder := filepath.Dir(o.json); !isFolder(folder) {
		return fmt.Errorf("--json names a file in %s, which is not a folder; create it first", folder)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// show prints a result as text, as JSON or both.
func (o output) show(stdout io.Writer, result any, text string) (err error) {
	if o.json != "-" {
		_, err = io.WriteString(stdout, text)
	}
	if o.json != "" {
		err = errors.Join(err, writeJSON(stdout, o.json, result))
	}
	return err
}

// deliver calls write if --write is set. It shows the result even if that fails, so that no work is lost.
func (o output) deliver(
	stdout io.Writer, result any, write func() error, format func(written bool) string,
) (err error) {
	if o.write {
		if err = write(); err != nil {
			err = fmt.Errorf("--write failed: %w; make the change above by hand, or run again", err)
		}
	}
	return errors.Join(err, o.show(stdout, result, format(o.write && err == nil)))
}

// writeJSON writes a value to a file, where "-" is stdout.
func writeJSON(stdout io.Writer, path string, value any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	if err == nil && path == "-" {
		_, err = stdout.Write(data.Bytes())
	} else if err == nil {
		err = os.WriteFile(path, data.Bytes(), 0o644)
	}
	if err != nil {
		return fmt.Errorf("write the JSON: %w", err)
	}
	return nil
}

// pipe drops what its reader no longer wants, as in darn heal | head. The exit code stays that of the work.
type pipe struct{ io.Writer }

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		return len(data), nil
	}
	return n, err
}

// progress prints each line with the time since the start.
func progress(w io.Writer) func(string) {
	var mu sync.Mutex
	start := time.Now()
	return func(line string) {
		mu.Lock()
		defer mu.Unlock()
		elapsed := int(time.Since(start).Seconds())
		_, _ = fmt.Fprintf(w, "%d:%02d %s\n", elapsed/60, elapsed%60, oneLine(line))
	}
}

// printable keeps text from pages, logs and models from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(printable(text))
}
