package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// command prepares a program to run in a folder. When ctx ends it is interrupted, so that it can close its browser.
func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// execute runs a program that must succeed.
func execute(ctx context.Context, dir, name string, args ...string) error {
	if output, err := command(ctx, dir, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("run %s: %w: %s", name, err, tail(output))
	}
	return nil
}

// tail returns the end of a program's output, where it says what went wrong.
func tail(output []byte) []byte {
	return output[max(0, len(output)-2000):]
}
