package diff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of a tree's entries that are not files.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// git reads the objects of one repository. It uses only commands that run no hook or filter and write nothing.
type git struct {
	ctx context.Context
	dir string
	env []string // nil is that of the process
}

func (g git) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(g.ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir, command.Env = g.dir, g.env
	return command
}

func (g git) output(args ...string) (string, error) {
	out, err := g.command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(bytes.TrimSpace(exit.Stderr)) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("--base needs git, which is not on PATH")
	}
	return string(out), err
}

// tree returns the id of a revision's tree.
func (g git) tree(revision string) (string, error) {
	id, err := g.output("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", fmt.Errorf("unknown revision %q; in a shallow clone, fetch it first", revision)
	}
	return strings.TrimSpace(id), err
}

func (g git) ignores(path string) bool {
	return g.command("check-ignore", "--quiet", "--", path).Run() == nil
}

// nested returns a repository inside this one. In a commit hook, the environment names the outer one.
func (g git) nested(path string) git {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	return git{g.ctx, filepath.Join(g.dir, path), env}
}

// An entry is a file, a link or a submodule of a tree.
type entry struct{ mode, id, path string }

func (g git) entries(tree string) ([]entry, error) {
	listing, err := g.output("ls-tree", "-r", "-z", "--full-tree", tree)
	var entries []entry
	for record := range strings.SplitSeq(listing, "\x00") {
		head, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 && filepath.IsLocal(path) {
			entries = append(entries, entry{fields[0], fields[2], filepath.FromSlash(path)})
		}
	}
	return entries, err
}

// An indexEntry is a file as it is staged.
type indexEntry struct {
	id            string
	skipsWorkTree bool
}

// index returns the staged files by path.
func (g git) index() (map[string]indexEntry, error) {
	listing, err := g.output("ls-files", "-z", "-t", "--stage")
	index := map[string]indexEntry{}
	for record := range strings.SplitSeq(listing, "\x00") {
		head, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 4 {
			index[filepath.FromSlash(path)] = indexEntry{id: fields[2], skipsWorkTree: fields[0] == "S"}
		}
	}
	return index, err
}

// untrackedRepositories returns the clones and linked work trees inside the work tree that are no submodules.
func (g git) untrackedRepositories() ([]string, error) {
	listing, err := g.output("ls-files", "-z", "--others", "--exclude-standard")
	var dirs []string
	for path := range strings.SplitSeq(listing, "\x00") {
		if dir, isRepository := strings.CutSuffix(path, "/"); isRepository {
			dirs = append(dirs, filepath.FromSlash(dir))
		}
	}
	return dirs, err
}

// renames maps the files of a tree that the index has under another name to that name.
func (g git) renames(tree string) (map[string]string, error) {
	listing, err := g.output("diff-index", "--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R", tree)
	renames := map[string]string{}
	for record := range slices.Chunk(strings.Split(listing, "\x00"), 3) {
		if len(record) == 3 {
			renames[filepath.FromSlash(record[1])] = filepath.FromSlash(record[2])
		}
	}
	return renames, err
}
