package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Where `darn setup` saves the App, relative to the working directory.
const (
	SavedFolder = "darn-app"
	SavedFile   = "darn.env"
)

const maxSavedFile = 64 << 10

var savedLine = regexp.MustCompile(
	`^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^"'].*?|))(?:\s+#.*)?$`)

// SavedPath returns the path of the file of saved settings: DARN_ENV_FILE, or where `darn setup` puts it.
func SavedPath() string {
	return cmp.Or(setting(os.Getenv, "DARN_ENV_FILE"), filepath.Join(SavedFolder, SavedFile))
}

// LoadSaved sets each variable of the file at SavedPath that is not set yet. A missing file is an error
// only if DARN_ENV_FILE names it. Commands that work in a repository must not call this, since the
// repository could supply the file.
func LoadSaved() error {
	path := SavedPath()
	saved, err := readSaved(path)
	if errors.Is(err, fs.ErrNotExist) && setting(os.Getenv, "DARN_ENV_FILE") == "" {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the saved settings in %s (DARN_ENV_FILE names another file): %w", path, err)
	}
	// The key is found beside the file, so that the folder can be moved.
	if key := saved["DARN_PRIVATE_KEY_FILE"]; key != "" && !filepath.IsAbs(key) {
		saved["DARN_PRIVATE_KEY_FILE"] = filepath.Join(filepath.Dir(path), key)
	}
	for name, value := range saved {
		if setting(os.Getenv, name) == "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

// readSaved reads lines of NAME=VALUE. A value is taken as it is written, with no expansion. An error
// never quotes a line, which may hold a secret.
func readSaved(path string) (map[string]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSavedFile+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSavedFile {
		return nil, fmt.Errorf("it is larger than %d KiB", maxSavedFile>>10)
	}
	saved := map[string]string{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		m := savedLine.FindStringSubmatch(line)
		if m == nil || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d is not NAME=VALUE: correct it, or start it with #", i+1)
		}
		saved[m[1]] = m[2] + m[3] + m[4]
	}
	return saved, nil
}
