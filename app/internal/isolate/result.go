package isolate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/darn-ci/darn/internal/bounded"
	"github.com/darn-ci/darn/repair"
)

const (
	maxResult = 16 << 20
	// maxCommas keeps a result of tiny values from taking many times its size in memory.
	maxCommas = 500_000
)

func readResult(name string, hidden []string) (*repair.Result, error) {
	data, err := bounded.ReadRegular(name, maxResult)
	if err != nil {
		return nil, err
	}
	return parseResult(data, hidden)
}

// parseResult checks only the form of a result. Its edits and their paths are for repair.Recheck.
func parseResult(data []byte, hidden []string) (*repair.Result, error) {
	if len(data) > maxResult || bytes.Count(data, []byte(",")) > maxCommas {
		return nil, fmt.Errorf("the result has more than %d MiB or %d values", maxResult>>20, maxCommas)
	}
	var result repair.Result
	if err := json.Unmarshal([]byte(hide(hidden, string(data))), &result); err != nil {
		return nil, err
	}
	if result.Schema != 1 {
		return nil, fmt.Errorf("the result has schema %d, not 1", result.Schema)
	}
	for _, test := range result.Tests {
		if slices.ContainsFunc(test.Changes, func(i int) bool { return i < 0 || i >= len(result.Changes) }) {
			return nil, errors.New("a test names a change that the result does not have")
		}
	}
	return &result, nil
}

func unreadable(err error, hidden []string) *Failure {
	return &Failure{Stage: Heal, Command: "darn heal", Cause: "left no readable result", Log: hide(hidden, err.Error())}
}
