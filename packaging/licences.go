package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
)

const licencesName = "LICENSES.txt"

// zigLicence covers the compiler runtime that zig links in. An installed zig need not have the text.
//
//go:embed zig-licence.txt
var zigLicence []byte

// libcLicences are below zig's library directory. On macOS the C library is the system's.
var libcLicences = map[string]string{"linux": "libc/musl/COPYRIGHT", "windows": "libc/mingw/COPYING"}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|unlicense|copying|notice|patents)s?(-[\w.]+)?(\.txt|\.md)?$`)

// A goPackage is what go list says about one.
type goPackage struct {
	Dir    string
	Module *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// licences joins the licences and notices of all that is linked into a target's binary.
func (r release) licences(t target) ([]byte, error) {
	files, err := r.goLicences(t)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{}
	if t.zig != "" {
		texts["zig"] = zigLicence
		if name := libcLicences[t.goos]; name != "" {
			dir, err := zigLibraryDir()
			if err != nil {
				return nil, err
			}
			files["zig: "+name] = filepath.Join(dir, name)
		}
	}
	for title, path := range files {
		if texts[title], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	joined := []byte("The licences of the software that is linked into crlint.\n")
	for _, title := range slices.Sorted(maps.Keys(texts)) {
		joined = fmt.Appendf(joined, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, bytes.TrimRight(texts[title], "\r\n"))
	}
	return joined, nil
}

// goLicences returns the paths of the licences of Go and of the linked packages, by title.
func (r release) goLicences(t target) (map[string]string, error) {
	listing, err := r.runGo(t, "list", "-deps", "-json=Dir,Module", mainPackage)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module == nil {
			if files["Go"] == "" {
				files["Go"] = goLicence(p.Dir)
			}
			continue
		}
		found, err := p.licenceFiles()
		if err != nil {
			return nil, err
		}
		if len(found) == 0 && !p.Module.Main {
			return nil, fmt.Errorf("the module %s has no licence file", p.Module.Path)
		}
		for _, path := range found {
			files[strings.TrimSpace(p.Module.Path+" "+p.Module.Version)+": "+paths.Rel(p.Module.Dir, path)] = path
		}
	}
	return files, nil
}

// goLicence finds Go's licence from a standard package. Some distributions move it out of
// GOROOT, and leave only the same text in the vendored packages.
func goLicence(dir string) string {
	root := paths.Enclosing(dir, "VERSION")
	if _, err := os.Stat(filepath.Join(root, "LICENSE")); err == nil {
		return filepath.Join(root, "LICENSE")
	}
	return filepath.Join(root, "src", "vendor", "golang.org", "x", "net", "LICENSE")
}

// licenceFiles looks from the package up to its module, and below it for C sources and embedded data.
func (p goPackage) licenceFiles() (found []string, err error) {
	for dir := range paths.Upwards(p.Dir) {
		if err != nil || !paths.Within(p.Module.Dir, dir) {
			break
		}
		err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != dir && (dir != p.Dir || entry.Name() == "testdata"):
				return fs.SkipDir
			case !entry.IsDir() && licenceFile.MatchString(entry.Name()):
				found = append(found, path)
			}
			return nil
		})
	}
	return found, err
}

// libraryDirSetting matches the output of zig env, which is JSON or, from 0.15, ZON.
var libraryDirSetting = regexp.MustCompile(`lib_dir"?\s*[:=]\s*"([^"]+)"`)

func zigLibraryDir() (string, error) {
	output, err := exec.Command("zig", "env").Output()
	if err != nil {
		return "", fmt.Errorf("zig env: %w", err)
	}
	match := libraryDirSetting.FindSubmatch(output)
	if match == nil {
		return "", fmt.Errorf("zig env names no lib_dir:\n%s", output)
	}
	return string(match[1]), nil
}
