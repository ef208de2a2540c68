package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// A repository's cache is removed when it is larger, in bytes, or has been idle for longer.
const (
	maxCache  = 5 << 30
	cacheLife = 14 * 24 * time.Hour
)

// cacheVariables point the package managers at a sandbox's cache.
func cacheVariables(environ []string) []string {
	return []string{
		"npm_config_cache=" + insideCache + "/npm", "YARN_CACHE_FOLDER=" + insideCache + "/yarn", "COREPACK_HOME=" + insideCache + "/corepack",
		"PIP_CACHE_DIR=" + insideCache + "/pip", "MAVEN_OPTS=" + lookup(environ, "MAVEN_OPTS") + " -Dmaven.repo.local=" + insideCache + "/maven",
	}
}

func cacheOf(root string, repo int64) string {
	return filepath.Join(root, fmt.Sprint("repository-", repo))
}

// holdCache returns the folder of a repository's cache, which is not pruned until release.
func holdCache(root string, repo int64) (files string, release func(), err error) {
	dir := cacheOf(root, repo)
	// The lock lies beside the folder, where no job can take it.
	lock, err := lockCache(dir, syscall.LOCK_SH)
	if err == nil {
		if err = errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(lock.Name(), time.Now(), time.Now())); err != nil {
			lock.Close()
		}
	}
	if err != nil {
		return "", nil, fmt.Errorf("open the cache in DARN_CACHE: %w", err)
	}
	return dir, func() {
		lock.Close()
		pruneCaches(root, dir)
	}, nil
}

func lockCache(dir string, how int) (*os.File, error) {
	lock, err := os.OpenFile(dir+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), how); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// pruneCaches removes the idle caches, and the one just used if it is too large. What fails is tried after the next job.
func pruneCaches(root, used string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		var repo int64
		if _, err := fmt.Sscanf(entry.Name(), "repository-%d", &repo); err != nil || entry.Name() != "repository-"+strconv.FormatInt(repo, 10) {
			continue
		}
		dir := cacheOf(root, repo)
		if info, err := os.Stat(dir + ".lock"); err != nil || time.Since(info.ModTime()) > cacheLife || (dir == used && openUp(dir) > maxCache) {
			_ = removeCache(dir)
		}
	}
}

// removeCache fails if a job is using it.
func removeCache(dir string) error {
	lock, err := lockCache(dir, syscall.LOCK_EX|syscall.LOCK_NB)
	if err != nil {
		return err
	}
	defer lock.Close()
	openUp(dir)
	return os.RemoveAll(dir)
}

// openUp gives back the rights that a job has taken from folders, so that they can be removed.
// It returns the size of the files.
func openUp(dir string) (size int64) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrPermission) && os.Chmod(dir, 0o700) == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return 0
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // removing it will tell
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
			if info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
				_ = root.Chmod(name, 0o700)
			}
		}
		return nil
	})
	return size
}

// Forget deletes what the runner keeps for a repository. It fails while a job of that repository is running.
func (r Runner) Forget(repo int64) error {
	if b, ok := r.Sandbox.(*Bubblewrap); ok && b.settings.Cache != "" {
		return removeCache(cacheOf(b.settings.Cache, repo))
	}
	return nil
}
