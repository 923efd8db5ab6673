package main

import "testing"

func TestParseVersion(t *testing.T) {
	for tag, want := range map[string]version{
		"v1.2.3":         {"1.2.3", "1.2.3"},
		"1.20.3":         {"1.20.3", "1.20.3"},
		"v0.0.0-dev.0":   {"0.0.0-dev.0", "0.0.0.dev0"},
		"v1.2.3-rc1":     {"1.2.3-rc1", "1.2.3rc1"},
		"v1.2.3-beta.10": {"1.2.3-beta.10", "1.2.3b10"},
		"v1.2":           {},
		"v01.2.3":        {},
		"v1.2.3-nightly": {},
		"v1.2.3 -X a=b":  {},
	} {
		if got, err := parseVersion(tag); got != want || (err != nil) != (want == version{}) {
			t.Errorf("%q gives %+v and %v, want %+v", tag, got, err, want)
		}
	}
}
