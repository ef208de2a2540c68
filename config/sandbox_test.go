package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSandboxSettings(t *testing.T) {
	read := func(env map[string]string) (Sandbox, error) {
		return SandboxFromEnv(func(name string) string { return env[name] })
	}
	if s, err := read(nil); err != nil || s.Kind != Bubblewrap || s.Memory != 4<<30 || s.Disk != 20<<30 ||
		s.Processes != 2048 || s.AllowPrivate != nil || !slices.Contains(s.Private, "darn.db") {
		t.Errorf("the defaults are %+v, %v", s, err)
	}
	s, err := read(map[string]string{
		"DARN_SANDBOX": "None ", "DARN_ALLOW_PRIVATE": "10.1.0.0/16, ci.corp,[::1]:3000,", "DARN_JOB_MEMORY": "512 MiB", "DARN_JOB_PORTS": "8443,5432",
		"DARN_CACHE": "off", "DARN_DATABASE": "postgres://darn:hunter2@db/darn",
	})
	if got := fmt.Sprint(s.Kind, s.AllowPrivate, s.Memory>>20, s.Ports, s.Cache, s.Private, err); got != "none[10.1.0.0/16 ci.corp [::1]:3000] 512 [8443 5432][darn-app/darn.env] <nil>" {
		t.Errorf("got %s", got)
	}
	for _, wrong := range []string{
		"DARN_SANDBOX=off", "DARN_SANDBOX=kubernetes", "DARN_ALLOW_PRIVATE=https://ci.corp", "DARN_ALLOW_PRIVATE=*.corp", "DARN_ALLOW_PRIVATE=10.1", "DARN_JOB_MEMORY=4",
		"DARN_JOB_MEMORY=0G", "DARN_JOB_DISK=all", "DARN_JOB_PORTS=70000", "DARN_JOB_MOUNTS=tools",
		"DARN_JOB_PROCESSES=-1",
	} {
		name, value, _ := strings.Cut(wrong, "=")
		if _, err := read(map[string]string{name: value}); !strings.HasPrefix(fmt.Sprint(err), name) {
			t.Errorf("%s: %v", wrong, err)
		}
	}
}
