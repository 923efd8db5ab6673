package diff

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// maxBlobSize is more than any template, handler or Lambda package can be.
const maxBlobSize = 256 << 20

const symlinkMode = "120000"

// git reads the objects of one repository. It uses only commands that run no hook or filter and write nothing.
type git struct {
	ctx context.Context
	dir string
}

func (g git) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(g.ctx, "git", args...)
	command.Dir = g.dir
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

// A blob is a file or a link of a tree.
type blob struct {
	mode, id, path string
	size           int64
}

func (g git) blobs(tree string) ([]blob, error) {
	listing, err := g.output("ls-tree", "-r", "-z", "--long", "--full-tree", tree)
	var blobs []blob
	for entry := range strings.SplitSeq(listing, "\x00") {
		head, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(head); len(fields) == 4 && fields[1] == "blob" && filepath.IsLocal(path) {
			if size, err := strconv.ParseInt(fields[3], 10, 64); err == nil && size <= maxBlobSize {
				blobs = append(blobs, blob{fields[0], fields[2], filepath.FromSlash(path), size})
			}
		}
	}
	return blobs, err
}

// extract writes the files of a tree below a directory.
func (g git) extract(tree, dir string) error {
	blobs, err := g.blobs(tree)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // each file is closed, and checked, by itself

	var ids, complaints strings.Builder
	for _, b := range blobs {
		ids.WriteString(b.id + "\n")
	}
	command := g.command("cat-file", "--batch")
	command.Stdin, command.Stderr = strings.NewReader(ids.String()), &complaints
	stream, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	objects := bufio.NewReader(stream)
	for _, b := range blobs {
		if err := b.write(root, objects); err != nil {
			_, _ = command.Process.Kill(), command.Wait() // the first failure is the one to report
			return fmt.Errorf("cannot read %s from git: %w %s", b.path, err, strings.TrimSpace(complaints.String()))
		}
	}
	return command.Wait()
}

// write takes the blob from the output of git cat-file --batch.
func (b blob) write(root *os.Root, objects *bufio.Reader) error {
	if header, err := objects.ReadString('\n'); err != nil {
		return err
	} else if !strings.HasPrefix(header, b.id+" blob ") {
		return errors.New("the object is missing")
	}
	content := make([]byte, b.size+int64(len("\n")))
	if _, err := io.ReadFull(objects, content); err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
		return err
	}
	if content = content[:b.size]; b.mode != symlinkMode {
		return root.WriteFile(b.path, content, 0o600)
	}
	// A link out of the repository, or one that the system cannot make, leaves what it names out of view.
	if target := filepath.FromSlash(string(content)); !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(b.path), target)) {
		_ = root.Symlink(target, b.path)
	}
	return nil
}
