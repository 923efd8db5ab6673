package main

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
)

// A target is a platform, as each tool names it.
type target struct {
	goos, goarch  string
	npmOS, npmCPU string
	wheelTags     string // separated by dots
	zig           string // "" for the machine's own C compiler
}

// oldestMacOS is the oldest that Go supports.
const oldestMacOS = "12.0"

// The binaries for Linux are static, so that one serves both glibc and musl systems.
var targets = []target{
	{"linux", "amd64", "linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64", "x86_64-linux-musl"},
	{"linux", "arm64", "linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64", "aarch64-linux-musl"},
	{"darwin", "amd64", "darwin", "x64", "macosx_12_0_x86_64", "x86_64-macos." + oldestMacOS},
	{"darwin", "arm64", "darwin", "arm64", "macosx_12_0_arm64", "aarch64-macos." + oldestMacOS},
	{"windows", "amd64", "win32", "x64", "win_amd64", "x86_64-windows-gnu"},
}

// localLinuxTags promise nothing about other machines, as the binary needs this one's C library.
var localLinuxTags = map[string]string{"amd64": "linux_x86_64", "arm64": "linux_aarch64"}

func chooseTargets(all bool) ([]target, error) {
	if all {
		if _, err := exec.LookPath("zig"); err != nil {
			return nil, errors.New("--all needs zig on PATH: get it from ziglang.org or conda-forge")
		}
		return targets, nil
	}
	for _, t := range targets {
		if t.goos == runtime.GOOS && t.goarch == runtime.GOARCH {
			if t.zig = ""; t.goos == "linux" {
				t.wheelTags = localLinuxTags[t.goarch]
			}
			return []target{t}, nil
		}
	}
	return nil, fmt.Errorf("there are no packages for %s/%s: use go install ./cmd/crlint", runtime.GOOS, runtime.GOARCH)
}

// command returns the file name of the binary.
func (t target) command() string {
	if t.goos == "windows" {
		return "crlint.exe"
	}
	return "crlint"
}
