package main

import (
	"fmt"
	"regexp"
)

// A version is spelled in one way by npm and in another by pip.
type version struct{ semantic, python string }

const number = `(?:0|[1-9]\d*)`

var (
	versionPattern = regexp.MustCompile(`^v?((` + number + `\.` + number + `\.` + number + `)(?:-(dev|alpha|beta|rc)\.?(` + number + `))?)$`)
	pythonStages   = map[string]string{"dev": ".dev", "alpha": "a", "beta": "b", "rc": "rc"}
)

func parseVersion(tag string) (version, error) {
	match := versionPattern.FindStringSubmatch(tag)
	if match == nil {
		return version{}, fmt.Errorf("%q is not a version that both npm and pip take: write v1.2.3, or add -dev.N, -alpha.N, -beta.N or -rc.N", tag)
	}
	whole, numbers, stage, serial := match[1], match[2], match[3], match[4]
	return version{whole, numbers + pythonStages[stage] + serial}, nil
}
