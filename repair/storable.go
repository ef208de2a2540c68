package repair

import (
	"archive/zip"
	"bytes"
	"io"
	"path"

	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair/internal/recording"
	"github.com/darn-ci/darn/repair/internal/trace"
)

// MaxStoredBaseline is the size of the largest baseline that StorableBaseline takes or returns.
const MaxStoredBaseline = 64 << 20

// StorableBaseline returns what is worth keeping of a file that may hold a baseline, or nil. That is the file of
// Record, zipped or not, or else the passing traces in a zip without their cookies, passwords and bodies. It runs
// nothing.
func StorableBaseline(data []byte) ([]byte, error) {
	archive, err := bounded.Zip(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		if !recording.Starts(data) {
			data = nil
		}
		return data, nil
	}
	for _, f := range archive.File {
		if path.Base(f.Name) == BaselineFile && f.UncompressedSize64 <= MaxStoredBaseline {
			if text := unzipped(f); text != nil {
				return text, nil
			}
		}
	}
	return trace.Strip(data, MaxStoredBaseline)
}

// HoldsWholeTraces reports whether a baseline that starts with these 64 bytes has yet to go through StorableBaseline.
func HoldsWholeTraces(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PK")) && !trace.IsStripped(start)
}

// unzipped returns nil for an entry that is damaged, or larger than it says.
func unzipped(f *zip.File) []byte {
	r, err := f.Open()
	if err != nil {
		return nil
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return nil
	}
	return data
}
