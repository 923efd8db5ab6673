package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

const wheelMetadata = `Metadata-Version: 2.4
Name: crlint
Version: %s
Summary: %s
Project-URL: Homepage, %s
License-File: %s
Description-Content-Type: text/markdown

%s`

// writeWheel packs the binary as a script, which pip puts on PATH. No Python runs when it starts.
func (r release) writeWheel(b binary) error {
	name := "crlint-" + r.version.python
	info := name + ".dist-info/"
	description := "Wheel-Version: 1.0\nGenerator: crlint\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(b.wheelTags, ".") {
		description += "Tag: py3-none-" + tag + "\n"
	}
	members := []member{
		{name + ".data/scripts/" + b.command(), b.content, executable},
		{info + "METADATA", fmt.Appendf(nil, wheelMetadata, r.version.python, summary, homepage, licencesName, r.readme), plain},
		{info + "WHEEL", []byte(description), plain},
		{info + "licenses/" + licencesName, b.licences, plain},
	}
	var record []byte
	for _, m := range members {
		digest := sha256.Sum256(m.content)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(digest[:]), len(m.content))
	}
	members = append(members, member{info + "RECORD", fmt.Appendf(record, "%sRECORD,,\n", info), plain})
	return r.write(name+"-py3-none-"+b.wheelTags+".whl", zipFile, members)
}
