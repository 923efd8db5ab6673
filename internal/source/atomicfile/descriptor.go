package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/crlint/crlint/internal/source/paths"
)

// maxLinks is more than any real chain of links has.
const maxLinks = 40

// descriptorOf returns the number of the open file that a path such as /dev/stdout stands for, or "".
func descriptorOf(path string) string {
	for range maxLinks {
		if dir, number := filepath.Split(path); dir == "/dev/fd/" || dir == "/proc/self/fd/" {
			return number
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = paths.Abs(filepath.Dir(path), target)
	}
	return ""
}

// writeToDescriptor adds to what the open file holds: the shell has truncated it already if that was wanted.
func writeToDescriptor(path, number string, content []byte) error {
	if stream := map[string]*os.File{"1": os.Stdout, "2": os.Stderr}[number]; stream != nil {
		_, err := stream.Write(content)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
