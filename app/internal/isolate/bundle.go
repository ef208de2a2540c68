package isolate

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/darn-ci/darn/config"
)

const orderEntry = "order.json"

// order is the first entry of a bundle, which is a tar of all that a pod needs. The job's paths are names in the
// bundle.
type order struct {
	Job Job
	// Model has no address and no key.
	Model config.Model
}

func writeBundle(w io.Writer, o order) error {
	sources := [][2]string{{"checkout", o.Job.Checkout}}
	suite, err := filepath.Rel(o.Job.Checkout, o.Job.Suite)
	if err != nil {
		return err
	}
	o.Job.Checkout = "/checkout"
	o.Job.Suite = path.Join("/checkout", suite)
	o.Job.Scratch = "/scratch"
	o.Job.Reports = slices.Clone(o.Job.Reports)
	for i, input := range o.Job.inputs() {
		name := fmt.Sprintf("inputs/%d/%s", i, filepath.Base(*input))
		sources = append(sources, [2]string{name, *input})
		*input = "/" + name
	}
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(w)
	if err := archive.WriteHeader(&tar.Header{Name: orderEntry, Size: int64(len(data))}); err != nil {
		return err
	}
	_, err = archive.Write(data)
	for _, source := range sources {
		if err == nil {
			err = addTree(archive, source[0], source[1])
		}
	}
	if err != nil {
		return err // with no end marker
	}
	return archive.Close()
}

// addTree adds a file or a folder under a name. Links stay links.
func addTree(archive *tar.Writer, name, top string) error {
	return filepath.Walk(top, func(file string, info fs.FileInfo, err error) error {
		if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return err
		}
		target, _ := os.Readlink(file) // most are no links
		header, err := tar.FileInfoHeader(info, target)
		if err != nil {
			return err
		}
		header.Name = name + file[len(filepath.Clean(top)):]
		if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
			return err
		}
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(archive, content)
		return err
	})
}

// readBundle unpacks a bundle in dir, which nothing in it can leave, and returns its order with paths in dir.
func readBundle(r io.Reader, dir string) (o order, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return o, err
	}
	defer root.Close()
	archive := tar.NewReader(r)
	if _, err := archive.Next(); err != nil {
		return o, err
	}
	if err := json.NewDecoder(archive).Decode(&o); err != nil {
		return o, err
	}
	for _, name := range append(o.Job.inputs(), &o.Job.Checkout, &o.Job.Suite, &o.Job.Scratch) {
		*name = filepath.Join(dir, *name)
	}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return o, os.Mkdir(o.Job.Scratch, 0o700)
		}
		if err == nil {
			err = unpack(root, header, archive)
		}
		if err != nil {
			return o, err
		}
	}
}

func unpack(root *os.Root, header *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(header.Name), 0o700); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return root.Mkdir(header.Name, 0o700)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, header.Name)
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
