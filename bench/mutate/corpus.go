package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A corpus is a temporary copy of a corpus folder, with a link to its npm packages.
type corpus struct {
	root    string
	modules string
}

// openCorpus copies a corpus into an empty folder. If modules is empty, it installs the packages where
// score_corpus.py keeps them.
func openCorpus(ctx context.Context, source, modules, root string) (corpus, error) {
	var err error
	if modules == "" {
		if modules, err = install(ctx, source); err != nil {
			return corpus{}, fmt.Errorf("install the packages of %s: %w", source, err)
		}
	}
	if modules, err = filepath.Abs(modules); err != nil {
		return corpus{}, err
	}
	if _, err := os.Stat(filepath.Join(modules, "@playwright/test")); err != nil {
		return corpus{}, fmt.Errorf("find Playwright among the corpus's packages: %w", err)
	}
	return corpus{root, modules}, errors.Join(
		copyFile(source, root, "serve.mjs"),
		os.CopyFS(filepath.Join(root, "apps"), os.DirFS(filepath.Join(source, "apps"))),
		os.Symlink(modules, filepath.Join(root, "node_modules")),
	)
}

func install(ctx context.Context, source string) (string, error) {
	manifest, err := os.ReadFile(filepath.Join(source, "package.json"))
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(manifest)
	dir := filepath.Join(".tools", fmt.Sprintf("corpus-%x", sum[:6]))
	modules := filepath.Join(dir, "node_modules")
	if _, err := os.Stat(filepath.Join(modules, ".package-lock.json")); err == nil {
		return modules, nil
	}
	if err := errors.Join(os.MkdirAll(dir, 0o755), copyFile(source, dir, "package.json")); err != nil {
		return "", err
	}
	if err := copyFile(source, dir, ".npmrc"); err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	return modules, execute(ctx, dir, "npm", "install", "--loglevel=error")
}

func copyFile(from, to, name string) error {
	data, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, name), data, 0o644)
}

func (c corpus) project(app string) string {
	return filepath.Join(c.root, "apps", app, "project")
}

// serve starts an app's old variant, and returns its address and a function that stops it.
func (c corpus) serve(ctx context.Context, app string) (*url.URL, func(), error) {
	server := exec.CommandContext(ctx, "node", "serve.mjs", app, "old", "0")
	server.Dir, server.Stderr = c.root, os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("serve %s: %w", app, err)
	}
	stop := func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil || address.Host == "" {
		stop()
		return nil, nil, fmt.Errorf("serve %s: the server printed %q and no address", app, line)
	}
	return address, stop, nil
}

// checkout makes a user's repository in a new folder: an app's tests, committed, with Playwright installed.
func (c corpus) checkout(ctx context.Context, app, dir string) error {
	manifest := `{"private": true, "devDependencies": {"@playwright/test": "*"}}` + "\n"
	git := func(args ...string) error {
		identity := []string{"-c", "user.name=corpus", "-c", "user.email=corpus@example.com"}
		return execute(ctx, dir, "git", append(identity, args...)...)
	}
	modules := filepath.Join(dir, "node_modules")
	err := errors.Join(
		os.CopyFS(dir, os.DirFS(c.project(app))),
		os.WriteFile(filepath.Join(dir, "package.json"), []byte(manifest), 0o644),
		git("init", "-q"), git("add", "."), git("commit", "-qm", "Add tests"),
		os.WriteFile(filepath.Join(dir, ".git/info/exclude"), []byte("node_modules\n"), 0o644),
		os.MkdirAll(filepath.Join(modules, ".bin"), 0o755),
		os.Symlink("../@playwright/test/cli.js", filepath.Join(modules, ".bin/playwright")),
	)
	for _, name := range []string{"@playwright", "playwright", "playwright-core"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(modules, name), os.DirFS(filepath.Join(c.modules, name))))
	}
	return err
}
