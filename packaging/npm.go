package main

import (
	_ "embed"
	"encoding/json"
	"strings"
)

//go:embed launcher.cjs
var launcher []byte

// A manifest is a package.json.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	Homepage             string            `json:"homepage"`
	Bin                  map[string]string `json:"bin"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	// PreferUnplugged has Yarn unpack the package, since a binary cannot be run from its archive.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmName is the name that the launcher and the VS Code extension look for.
func (t target) npmName() string { return "@crlint/" + t.npmOS + "-" + t.npmCPU }

func (r release) writePlatformPackage(b binary) error {
	m := manifest{Name: b.npmName(), OS: []string{b.npmOS}, CPU: []string{b.npmCPU}, PreferUnplugged: true}
	return r.writePackage(m, member{b.command(), b.content, executable}, member{licencesName, b.licences, plain})
}

// writeMainPackage writes the package that users name. Of its dependencies, npm installs the one that fits.
func (r release) writeMainPackage(built []target) error {
	m := manifest{Name: "crlint", OptionalDependencies: map[string]string{}}
	for _, t := range built {
		m.OptionalDependencies[t.npmName()] = r.version.semantic
	}
	return r.writePackage(m, member{"launcher.cjs", launcher, executable}, member{"README.md", r.readme, plain})
}

// writePackage writes a tarball under the name that npm pack would give it.
func (r release) writePackage(m manifest, command, text member) error {
	m.Version, m.Description, m.Homepage = r.version.semantic, summary, homepage
	m.Bin = map[string]string{"crlint": command.name}
	encoded, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	members := []member{{"package.json", append(encoded, '\n'), plain}, command, text}
	for i := range members {
		members[i].name = "package/" + members[i].name
	}
	return r.write(strings.NewReplacer("@", "", "/", "-").Replace(m.Name)+"-"+m.Version+".tgz", tarball, members)
}
