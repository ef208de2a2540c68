package isolate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/darn-ci/darn/app/internal/scratch"
)

// A repository's cache is removed when it is larger, in bytes, or has been idle for longer.
const (
	maxCache  = 5 << 30
	cacheLife = 14 * 24 * time.Hour
)

// cacheVariables point the package managers at a sandbox's cache.
func cacheVariables(environ []string) []string {
	return []string{
		"npm_config_cache=" + insideCache + "/npm",
		"npm_config_store_dir=" + insideCache + "/pnpm", // up to pnpm 10
		"pnpm_config_store_dir=" + insideCache + "/pnpm",
		"YARN_CACHE_FOLDER=" + insideCache + "/yarn",
		"YARN_GLOBAL_FOLDER=" + insideCache + "/yarn-global",
		"COREPACK_HOME=" + insideCache + "/corepack",
		"PIP_CACHE_DIR=" + insideCache + "/pip",
		"MAVEN_OPTS=" + lookup(environ, "MAVEN_OPTS") + " -Dmaven.repo.local=" + insideCache + "/maven",
	}
}

func cacheOf(root string, repo int64) string {
	return filepath.Join(root, fmt.Sprint("repository-", repo))
}

// holdCache returns the folder of a repository's cache, which is not pruned until release. That can drop it.
func holdCache(ctx context.Context, root string, repo int64) (files string, release func(drop bool), err error) {
	dir := cacheOf(root, repo)
	// The lock lies beside the folder, where no job can take it.
	lock := flock.New(dir + ".lock")
	err = lock.RLock()
	if err == nil {
		err = errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(lock.Path(), time.Now(), time.Now()))
	}
	if err != nil {
		return "", nil, fmt.Errorf("open the cache in DARN_CACHE: %w", errors.Join(err, lock.Close()))
	}
	return dir, func(drop bool) {
		lock.Close()
		if drop || scratch.Size(context.WithoutCancel(ctx), dir, maxCache) > maxCache {
			_ = removeCache(dir) // another job that has it does the same when it ends
		}
		pruneCaches(root)
	}, nil
}

// pruneCaches removes the idle caches, and then those used longest ago while their volume is short of room. What fails
// is tried after the next job.
func pruneCaches(root string) {
	entries, _ := os.ReadDir(root)
	lastUsed := map[string]time.Time{}
	for _, entry := range entries {
		var repo int64
		if _, err := fmt.Sscanf(entry.Name(), "repository-%d", &repo); err != nil ||
			entry.Name() != "repository-"+strconv.FormatInt(repo, 10) {
			continue
		}
		dir := cacheOf(root, repo)
		lastUsed[dir] = time.Time{}
		if info, err := os.Stat(dir + ".lock"); err == nil {
			lastUsed[dir] = info.ModTime()
		}
	}
	oldestFirst := func(a, b string) int { return lastUsed[a].Compare(lastUsed[b]) }
	for _, dir := range slices.SortedFunc(maps.Keys(lastUsed), oldestFirst) {
		if time.Since(lastUsed[dir]) > cacheLife || scratch.RoomAt(root).Short() {
			_ = removeCache(dir)
		}
	}
}

// removeCache fails if a job is using it.
func removeCache(dir string) error {
	lock := flock.New(dir + ".lock")
	if free, err := lock.TryLock(); !free {
		return cmp.Or(err, errors.New("a job is using the repository's cache"))
	}
	defer lock.Close()
	return scratch.RemoveAll(dir)
}

// Forget deletes what the runner keeps for a repository. It fails while a job of that repository is running.
func (r Runner) Forget(repo int64) error {
	if b, ok := r.Sandbox.(*Bubblewrap); ok && b.settings.Cache != "" {
		return removeCache(cacheOf(b.settings.Cache, repo))
	}
	return nil
}
