package scratch

import (
	"context"
	"io/fs"
	"os"
	"syscall"
)

const (
	// LeastTaken is what an empty file counts as, in bytes, since a volume has room for only so many.
	LeastTaken = 4 << 10
	// maxDepth bounds the folders that are open at once. Anything deeper counts as too large.
	maxDepth = 200
)

// FileID tells one file from all others, whatever its names.
type FileID struct{ Device, Inode uint64 }

// IDOf returns a file's.
func IDOf(info fs.FileInfo) FileID {
	stat := info.Sys().(*syscall.Stat_t)
	return FileID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // its type differs between systems
}

// Taken returns the bytes that a file takes on its volume, which may be more or fewer than it holds.
func Taken(info fs.FileInfo) int64 { return max(info.Sys().(*syscall.Stat_t).Blocks*512, LeastTaken) }

// Size returns the bytes that a job's folder takes, while the job may be writing to it. It follows no link, and stops
// counting once it is past limit or ctx has ended.
func Size(ctx context.Context, dir string, limit int64) int64 {
	root, err := openUp(dir)
	if err != nil {
		return 0
	}
	defer root.Close()
	c := count{limit: limit, linked: map[FileID]bool{}}
	c.add(ctx, root, 0)
	return c.size
}

type count struct {
	size, limit int64
	// linked holds the files with several names that have been counted.
	linked map[FileID]bool
}

// add passes over what has gone since its folder was read.
func (c *count) add(ctx context.Context, dir *os.Root, depth int) {
	if depth > maxDepth {
		c.size = max(c.size, c.limit+1)
	}
	list, err := dir.Open(".")
	if err != nil {
		return
	}
	defer list.Close()
	for err == nil && c.size <= c.limit && ctx.Err() == nil {
		var names []string
		names, err = list.Readdirnames(256)
		for _, name := range names {
			if info, err := dir.Lstat(name); err == nil && c.size <= c.limit {
				c.addEntry(ctx, dir, info, depth)
			}
		}
	}
}

func (c *count) addEntry(ctx context.Context, dir *os.Root, info fs.FileInfo, depth int) {
	if !info.IsDir() && info.Sys().(*syscall.Stat_t).Nlink > 1 {
		if c.linked[IDOf(info)] {
			return
		}
		c.linked[IDOf(info)] = true
	}
	c.size += Taken(info)
	if !info.IsDir() {
		return
	}
	if mode := info.Mode().Perm(); mode&0o500 != 0o500 {
		_ = dir.Chmod(info.Name(), mode|0o500) // or a job could hide files there
	}
	if inner, err := dir.OpenRoot(info.Name()); err == nil {
		defer inner.Close()
		c.add(ctx, inner, depth+1)
	}
}
