package survey

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

// A module knows which of its packages reports what.
type module struct {
	root     string
	packages []goPackage // those that ./... matches, in its order
	members  []string    // the other modules of the workspace that lie below root
}

// A goPackage is a part of what `go list -json` prints.
type goPackage struct {
	Dir, Name                      string
	GoFiles, CgoFiles, TestGoFiles []string
	Imports                        []string
}

func loadModule(ctx context.Context, root string) (*module, error) {
	packages, err := goList[goPackage](ctx, root, "-e", "-json=Dir,Name,GoFiles,CgoFiles,TestGoFiles,Imports", "./...")
	if err != nil {
		return nil, err
	}
	workspace, err := goList[struct{ Dir string }](ctx, root, "-m", "-json=Dir")
	if err != nil {
		return nil, err
	}
	m := &module{root: root}
	for _, member := range workspace {
		if member.Dir != root && paths.Within(root, member.Dir) {
			m.members = append(m.members, member.Dir)
		}
	}
	m.packages = slices.DeleteFunc(packages, func(p goPackage) bool {
		return len(p.GoFiles)+len(p.CgoFiles)+len(p.TestGoFiles) == 0 || m.isMembers(p.Dir)
	})
	return m, nil
}

func goList[T any](ctx context.Context, dir string, args ...string) ([]T, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, report.Line(strings.TrimSpace(stderr.String())))
	}
	var values []T
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		values = append(values, value)
	}
	return values, nil
}

func (m *module) isMembers(path string) bool {
	return slices.ContainsFunc(m.members, func(member string) bool { return paths.Within(member, path) })
}

// ownerOf returns the directory of the package that reports something about the given files: the
// package of the first that is Go source, else the app's main package, else the first. The last
// file declares the resource; if it lies in another module of the workspace, that one reports it.
// The directory is "" if the module has no package to name, and then any package may report.
func (m *module) ownerOf(files []string) (dir string, ok bool) {
	declaration := files[len(files)-1]
	if m.isMembers(declaration) {
		return "", false
	}
	for _, file := range files {
		for _, p := range m.packages {
			if p.Dir == filepath.Dir(file) && strings.HasSuffix(file, ".go") {
				return p.Dir, true
			}
		}
	}
	if len(m.packages) == 0 {
		return "", true
	}
	// Of several apps, the one beside the nearest cdk.json synthesized the file.
	app := paths.Enclosing(filepath.Dir(declaration), "cdk.json")
	return slices.MaxFunc(m.packages, func(a, b goPackage) int { return cmp.Compare(a.rank(app), b.rank(app)) }).Dir, true
}

// rank says how well a package stands for the app in a directory.
func (p goPackage) rank(app string) int {
	usesCDK := slices.ContainsFunc(p.Imports, func(path string) bool { return strings.HasPrefix(path, "github.com/aws/aws-cdk-go/") })
	switch {
	case p.Name != "main":
		return 0
	case p.Dir == app:
		return 4
	case usesCDK && app != "" && paths.Within(app, p.Dir):
		return 3
	case usesCDK:
		return 2
	}
	return 1
}
