package main

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// generator holds the sources on which labels depend.
//
//go:embed *.js *.cjs drifts.go harness.go label.go mutation.go names.go profile.go proxy.go regressions.go rewrite.go
//go:embed selector.go sorter.go
var generator embed.FS

// cacheName names the folder for an app's profile and labels. It changes with the app and with the generator.
func cacheName(source, app string) (string, error) {
	sum := sha256.New()
	add := func(files fs.FS, root string) error {
		return fs.WalkDir(files, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := fs.ReadFile(files, path)
			fmt.Fprintf(sum, "%s %d %s", path, len(data), data)
			return err
		})
	}
	files := os.DirFS(source)
	err := errors.Join(
		add(generator, "."), add(files, "apps/"+app), add(files, "serve.mjs"), add(files, "package.json"))
	return fmt.Sprintf("%s-%x", app, sum.Sum(nil)[:6]), err
}

// cached returns the value in a JSON file. If the file is missing or damaged, it computes the value and saves it.
func cached[T any](path string, compute func() (T, error)) (T, error) {
	var saved T
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &saved) == nil {
		return saved, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	return value, writeJSON(path, value)
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
