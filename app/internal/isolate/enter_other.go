//go:build !linux

package isolate

import "errors"

func enter(string, []string) error { return errors.New("the sandbox needs Linux") }
