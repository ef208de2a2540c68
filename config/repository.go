package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"

	"go.yaml.in/yaml/v4"
)

// RepositoryFile is where a repository keeps its settings.
const RepositoryFile = ".github/darn.yml"

const (
	repositoryVersion = 1
	maxRepositoryFile = 64 << 10
)

// Repository is the content of RepositoryFile. docs/service.md describes it.
type Repository struct {
	Version int     `yaml:"version"`
	Suites  []Suite `yaml:"suites"`
}

// Suite holds what `darn heal` is told about the suite in one folder.
type Suite struct {
	Folder  string   `yaml:"folder"`
	Command string   `yaml:"command"`
	Origins []string `yaml:"origins"`
}

// ParseRepository reads a RepositoryFile, which may be empty.
func ParseRepository(data []byte) (r Repository, err error) {
	if len(data) > maxRepositoryFile {
		return r, fmt.Errorf("it is larger than %d KiB", maxRepositoryFile>>10)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	switch err := decoder.Decode(&r); {
	case r.Version > repositoryVersion:
		return r, fmt.Errorf("it has version %d, and this darn reads up to %d", r.Version, repositoryVersion)
	case errors.Is(err, io.EOF):
		return r, nil
	default:
		return r, err
	}
}

// Suite returns the settings for a folder of the repository.
func (r Repository) Suite(folder string) Suite {
	for _, s := range r.Suites {
		if path.Clean("/"+s.Folder) == path.Clean("/"+folder) {
			return s
		}
	}
	return Suite{}
}
