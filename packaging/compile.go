package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	mainPackage     = "./cmd/crlint"
	versionVariable = "github.com/crlint/crlint/internal/ui/cli.version"
)

func (r release) compile(t target) (b binary, err error) {
	dir, err := os.MkdirTemp("", "crlint-build")
	if err != nil {
		return b, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	linkFlags := fmt.Sprintf("-s -w -X %s=v%s", versionVariable, r.version.semantic)
	switch {
	case t.goos == "darwin" && t.zig != "":
		if err := writeAppleStubs(dir); err != nil {
			return b, err
		}
		linkFlags += fmt.Sprintf(` -extldflags '"-L%s" "-F%[1]s" -Wl,-dead_strip_dylibs'`, dir)
	case t.goos == "windows" && t.zig == "":
		linkFlags += " -extldflags -static" // or it needs the compiler's DLLs
	}
	output := filepath.Join(dir, t.command())
	if _, err := r.runGo(t, "build", "-trimpath", "-ldflags", linkFlags, "-o", output, mainPackage); err != nil {
		return b, err
	}
	b.target = t
	if b.content, err = os.ReadFile(output); err != nil {
		return b, err
	}
	b.licences, err = r.licences(t)
	return b, err
}

// runGo runs a go command for a target, and returns its output.
func (r release) runGo(t target, verb string, args ...string) ([]byte, error) {
	env := []string{"GOOS=" + t.goos, "GOARCH=" + t.goarch, "CGO_ENABLED=1", "GOWORK=off", "MACOSX_DEPLOYMENT_TARGET=" + oldestMacOS}
	flags := []string{verb, "-buildvcs=false"}
	if t.zig != "" {
		env, flags = append(env, "CC=zig cc -target "+t.zig), append(flags, "-tags=netgo,osusergo")
	}
	command := exec.Command("go", append(flags, args...)...)
	command.Dir, command.Env, command.Stderr = r.source, append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", verb, err)
	}
	return output, nil
}

// writeAppleStubs stands in for two libraries of Apple's SDK that Go names to the linker although
// crlint calls nothing in them. The stubs export nothing, so the link fails if that ever changes.
func writeAppleStubs(dir string) error {
	const stub = "--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]\ninstall-name: '%s'\n...\n"
	for name, installed := range map[string]string{
		"libresolv.tbd": "/usr/lib/libresolv.9.dylib",
		"CoreFoundation.framework/CoreFoundation.tbd": "/System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, fmt.Appendf(nil, stub, installed), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
