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
func Size(ctx context.Context, path string, limit int64) (size int64) {
	linked := map[FileID]bool{}
	walk(path, func(dir *os.Root, entry fs.FileInfo, depth int) bool {
		if mode := entry.Mode().Perm(); entry.IsDir() && mode&0o500 != 0o500 {
			_ = dir.Chmod(entry.Name(), mode|0o500) // or a job could hide files there
		}
		if !linked[IDOf(entry)] {
			size += Taken(entry)
		}
		if !entry.IsDir() && entry.Sys().(*syscall.Stat_t).Nlink > 1 {
			linked[IDOf(entry)] = true
		}
		if depth > maxDepth {
			size = max(size, limit+1)
		}
		return size <= limit && ctx.Err() == nil
	})
	return size
}
