package paths

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCommon(t *testing.T) {
	for _, tt := range [][3]string{{"/a/b", "/a/c", "/a"}, {"/a/b", "/a/bc", "/a"}, {"/a", "/a/b", "/a"}, {"/a", "/b", "/"}} {
		if got := filepath.ToSlash(Common(filepath.FromSlash(tt[0]), filepath.FromSlash(tt[1]))); got != tt[2] {
			t.Errorf("%v: got %s", tt, got)
		}
	}
}

func TestRealFollowsALinkAboveWhatIsMissing(t *testing.T) {
	target, link := Real(t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if got := Real(filepath.Join(link, "missing")); got != filepath.Join(target, "missing") {
		t.Errorf("got %s", got)
	}
}

func TestIsTest(t *testing.T) {
	for name, want := range map[string]bool{
		"a_test.go": true, "test_a.py": true, "a.test.ts": true, "a.spec.js": true, "latest.py": false, "test_data/a.py": false,
	} {
		if IsTest(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
