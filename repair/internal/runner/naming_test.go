package runner

import "testing"

func TestTagsAndTitlesAreComparedLoosely(t *testing.T) {
	tags := map[string]bool{"@darn-ignore": true, "darn_ignore": true, "Darn Ignore": true, "@darn": false}
	for tag, want := range tags {
		if (Test{Tags: []string{"@smoke", tag}}).Tagged(IgnoreTag) != want {
			t.Errorf("%q should count as %s: %v", tag, IgnoreTag, want)
		}
	}
	for text, want := range map[string]bool{"Adds a": true, "a_mug": true, "cup": false, "--": false} {
		if TitleHolds("test_adds_a_mug", text) != want {
			t.Errorf("the title should hold %q: %v", text, want)
		}
	}
}
