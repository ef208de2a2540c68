package bounded

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// ReadRegular reads a file that repository code may have made. It refuses links, pipes and large files.
func ReadRegular(name string, limit int64) ([]byte, error) {
	refusal := fmt.Errorf("%s is not a regular file of at most %d MiB", filepath.Base(name), limit>>20)
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil, refusal
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, refusal
	}
	return io.ReadAll(io.LimitReader(file, limit))
}
