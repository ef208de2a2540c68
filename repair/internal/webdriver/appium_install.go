package webdriver

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"sync"
)

// capabilities is what a session asks for, or is granted.
type capabilities map[string]any

// requested returns the capabilities in the body of a request for a session, as one flat set.
func requested(body map[string]any) capabilities {
	all, _ := body["capabilities"].(map[string]any)
	firsts, _ := all["firstMatch"].([]any)
	wanted := capabilities{}
	for _, given := range append(firsts[:min(len(firsts), 1)], all["alwaysMatch"]) {
		given, _ := given.(map[string]any)
		maps.Copy(wanted, given)
		// Appium reads this group last, so it would overrule what darn sets.
		grouped, _ := given["appium:options"].(map[string]any)
		for name, value := range grouped {
			wanted["appium:"+strings.TrimPrefix(name, "appium:")] = value
		}
	}
	delete(wanted, "appium:options")
	return wanted
}

// set gives one of Appium's own capabilities a value, however the test has spelled its name.
func (c capabilities) set(name string, value any) {
	delete(c, name)
	c["appium:"+name] = value
}

func (c capabilities) text(name string) string {
	for _, key := range []string{"appium:" + name, name} {
		if c[key] != nil {
			return fmt.Sprint(c[key])
		}
	}
	return ""
}

// forceInstall has the driver install the app over whatever build is there. Two builds often have one version
// number, and with noReset UiAutomator2 and XCUITest ignore enforceAppInstall.
func (c capabilities) forceInstall() {
	c.set("enforceAppInstall", true)
	c.set("noReset", false)
}

// target names the device and the app that a session asks for.
func (c capabilities) target() string {
	var parts []string
	names := []string{"platformName", "platformVersion", "deviceName", "udid", "avd", "appPackage", "bundleId"}
	for _, name := range names {
		parts = append(parts, c.text(name))
	}
	return strings.Join(parts, "\n")
}

// device returns the id of the device that a session was granted, or "" if the driver does not tell.
func (c capabilities) device() string { return cmp.Or(c.text("deviceUDID"), c.text("udid")) }

// installs remembers where the build under test has been installed.
type installs struct {
	// devices holds the device that each target has led to, and pools the targets that have led to several.
	devices, pools sync.Map
}

// needed reports whether a session for a target may find another build.
func (i *installs) needed(target string) bool {
	_, known := i.devices.Load(target)
	_, isPool := i.pools.Load(target)
	return !known || isPool
}

// note takes the device of a new session, and reports whether it is the one that its target has led to before.
func (i *installs) note(target, device string) (same bool) {
	if first, _ := i.devices.LoadOrStore(target, device); first == device {
		return true
	}
	i.pools.Store(target, true)
	return false
}
