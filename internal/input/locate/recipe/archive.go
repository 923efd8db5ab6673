package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
)

// An Archive is what one command puts into a zip archive, under one of the archive's names.
type Archive struct {
	Path string // where it is written, copied or uploaded to
	// Dir is the directory that becomes the top of the archive.
	Dir string

	mayHaveMore *bool      // the flag of its recipe, which later commands may still set; nil if it was not followed
	members     []string   // paths or globs; none if the command that wrote the archive was not followed
	copies      []transfer // those made before the archive was
}

// IsVerbatim reports whether the archive's recipe runs nothing that could add files, such as pip.
func (a Archive) IsVerbatim() bool { return a.mayHaveMore != nil && !*a.mayHaveMore }

// A transfer is a copy or a move.
type transfer struct{ from, to string }

// addsNoFiles lists the commands after which a directory still holds only what the repository has.
var addsNoFiles = []string{
	":", "[", "aws", "basename", "cd", "chmod", "date", "dirname", "echo", "exit", "git", "ls", "mkdir", "popd", "printf",
	"pushd", "pwd", "readlink", "realpath", "rm", "set", "test", "true", "zip",
}

// Origin returns the repository's file that an archive holds under a name, or "".
func (b *Build) Origin(archive Archive, name string) string {
	path := filepath.Join(archive.Dir, filepath.FromSlash(name))
	if !slices.ContainsFunc(archive.members, func(member string) bool { return matchingAncestor(member, path) != "" }) {
		return ""
	}
	b.steps = 0
	return b.origin(path, archive.copies)
}

// origin follows a file back through copies. The latest wins, as scripts reuse one staging directory.
func (b *Build) origin(path string, copies []transfer) string {
	for i, c := range slices.Backward(copies) {
		if !paths.Within(c.to, path) || !b.spend() {
			continue
		}
		rest := strings.TrimPrefix(path, c.to)
		places := []string{c.from + rest}
		// The destination may have been a directory, which the source was put into.
		if inside := filepath.Join(c.to, filepath.Base(c.from)); paths.Within(inside, path) {
			places = append(places, c.from+strings.TrimPrefix(path, inside))
		}
		for _, place := range places {
			if file := b.origin(place, copies[:i]); file != "" {
				return file
			}
		}
	}
	if b.store.IsFile(path) {
		return path
	}
	return ""
}

// pack records an archive of members that are named from dir. No members means all of dir.
func (sh *shell) pack(archive, dir string, members ...string) {
	b := sh.build
	packed := Archive{Path: archive, Dir: sh.onHost(dir)[0], mayHaveMore: b.mayHaveAdded, copies: slices.Clip(b.copies)}
	for _, member := range members {
		packed.members = append(packed.members, sh.onHost(member)[0])
	}
	if len(members) == 0 {
		packed.members = []string{packed.Dir}
	}
	b.addArchive(packed)
}

func (b *Build) addArchive(archive Archive) {
	if b.spend() {
		b.Archives = append(b.Archives, archive)
		b.written[archive.Path] = append(b.written[archive.Path], archive)
	}
}

// packFlat follows zip -j, which drops the directories from the members' names.
func (sh *shell) packFlat(archive string, members []string) {
	for _, member := range members {
		if sh.build.store.IsDir(member) {
			sh.pack(archive, member)
		} else {
			sh.pack(archive, filepath.Dir(member), member)
		}
	}
}

// transfer records a copy. An archive gains a name by it.
func (sh *shell) transfer(from, to string) {
	b := sh.build
	if filepath.Ext(from) != ".zip" {
		if b.spend() {
			b.copies = append(b.copies, transfer{sh.onHost(from)[0], to})
		}
		return
	}
	if filepath.Ext(to) != ".zip" {
		to = filepath.Join(to, filepath.Base(from))
	}
	written := b.written[from]
	if len(written) == 0 {
		written = []Archive{{Dir: filepath.Dir(from)}} // a tool wrote it, most likely beside its sources
	}
	for _, archive := range written {
		archive.Path = to
		b.addArchive(archive)
	}
}

// upload follows the commands of the AWS CLI that give an archive its key.
func (sh *shell) upload(args []string) {
	rest := operands(args, "--acl", "--profile", "--region")
	switch {
	case len(rest) >= 4 && rest[0] == "s3" && (rest[1] == "cp" || rest[1] == "mv") && strings.HasPrefix(rest[3], "s3://"):
		sh.transfer(sh.abs(rest[2]), filepath.Join(string(filepath.Separator), filepath.FromSlash(rest[3])))
	case slices.Contains(rest, "put-object"):
		sh.transfer(sh.abs(option(args, "--body")), filepath.Join(string(filepath.Separator), "s3:", filepath.FromSlash(option(args, "--key"))))
	case len(rest) >= 2 && rest[0] == "s3":
		*sh.build.mayHaveAdded = true
	}
}
