package diff

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
)

// maxBlobSize is more than any template, handler or Lambda package can be.
const maxBlobSize = 256 << 20

// extract writes files and links below a directory.
func (g git) extract(entries []entry, dir string) error {
	blobs := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.mode == submoduleMode })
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
		if err := b.write(root, g.dir, objects); err != nil {
			_, _ = command.Process.Kill(), command.Wait() // the first failure is the one to report
			return fmt.Errorf("cannot read %s from git: %w %s", b.path, err, strings.TrimSpace(complaints.String()))
		}
	}
	return command.Wait()
}

// write takes the blob from the output of git cat-file --batch.
func (b entry) write(root *os.Root, workTree string, objects *bufio.Reader) error {
	header, err := objects.ReadString('\n')
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(header), b.id+" blob "), 10, 64)
	if err != nil {
		return errors.New("the object is missing")
	}
	if size > maxBlobSize {
		_, err := io.CopyN(io.Discard, objects, size+1)
		return err
	}
	content := make([]byte, size+int64(len("\n")))
	if _, err := io.ReadFull(objects, content); err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
		return err
	}
	if content = content[:size]; b.mode != symlinkMode {
		return root.WriteFile(b.path, content, 0o600)
	}
	target := filepath.FromSlash(string(content))
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(b.path), target)) {
		// What lies outside the repository has no old version. It is read only if the work tree leads there too.
		link := filepath.Join(workTree, b.path)
		if current, _ := os.Readlink(link); current != target {
			return nil
		}
		target = paths.Real(link)
	}
	_ = root.Symlink(target, b.path) // a link that the system cannot make leaves what it names out of view
	return nil
}
