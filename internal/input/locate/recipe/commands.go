package recipe

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
)

// run follows one command.
func (sh *shell) run(argv []string) {
	if len(argv) == 0 {
		return
	}
	args := argv[1:]
	if body, ok := sh.functions[argv[0]]; ok {
		outer := sh.vars["@"].List
		sh.setArguments(args)
		sh.build.nested(func() { sh.statements(body) })
		sh.setArguments(outer)
		return
	}
	name := strings.TrimSuffix(path.Base(argv[0]), ".exe")
	if !slices.Contains(addsNoFiles, name) {
		*sh.build.mayHaveAdded = true
	}
	switch name {
	case "cd", "pushd", "popd":
		sh.changeDir(name, operands(args))
	case "env", "exec", "command", "sudo", "nice", "npx":
		sh.fork().wrapped(args)
	case "sh", "bash", "dash", "zsh", "cmd":
		sh.fork().interpreter(args)
	case "source", ".":
		if len(args) > 0 {
			self := sh.vars["0"]
			sh.scriptFile(args)
			sh.vars["0"] = self
		}
	case "go":
		sh.goCommand(args)
	case "make", "gmake":
		sh.fork().make(args)
	case "npm", "yarn", "pnpm":
		sh.fork().runScript(args)
	case "aws":
		sh.upload(args)
		sh.print(unknown)
	case "cp", "mv", "install", "ln", "rsync":
		sh.copy(operands(args, "-m", "-o", "-g", "--exclude", "--include"), name == "mv")
	case "zip", "bestzip", "deterministic-zip":
		sh.zip(operands(beforePatterns(args), "-b"), hasFlag(args, 'j') || slices.Contains(args, "--junk-paths"))
	case "7z", "7za":
		if rest := operands(args); len(rest) > 0 && rest[0] == "a" {
			sh.zip(rest[1:], true)
		}
	case "python", "python3":
		if len(args) > 3 && args[0] == "-m" && args[1] == "zipfile" && (args[2] == "-c" || args[2] == "--create") {
			sh.zip(args[3:], true)
		}
		sh.print(unknown)
	case "git":
		sh.gitArchive(args)
		sh.query(name, args)
	case "build-lambda-zip":
		sh.zip(append([]string{option(args, "-o", "-output", "--output")}, operands(args, "-o", "-output", "--output")...), true)
	default:
		if strings.HasSuffix(name, ".sh") {
			sh.fork().scriptFile(argv)
		} else {
			sh.query(name, args)
		}
	}
}

// operands drops the flags from args, with the values of those named in valued.
func operands(args []string, valued ...string) []string {
	var rest []string
	for i := 0; i < len(args); i++ {
		if slices.Contains(valued, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") || args[i] == "-" {
			rest = append(rest, args[i])
		}
	}
	return rest
}

// hasFlag reports whether a flag of one letter is given, alone or run together with others.
func hasFlag(args []string, letter rune) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsRune(arg, letter)
	})
}

// beforePatterns drops zip's lists of what to exclude and include, which end its arguments.
func beforePatterns(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains([]string{"-x", "--exclude", "-i", "--include"}, arg) })
	if i < 0 || len(operands(args[:i])) == 0 {
		return operands(args, "-x", "--exclude", "-i", "--include")
	}
	return args[:i]
}

// option returns the value of a flag, written as one argument with = or as two, or "".
func option(args []string, names ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}

func (sh *shell) changeDir(command string, args []string) {
	previous := sh.dir
	switch last := len(sh.pushed) - 1; {
	case command == "popd" && last >= 0:
		sh.dir, sh.pushed = sh.pushed[last], sh.pushed[:last]
	case len(args) == 0:
		sh.dir = sh.abs(unknown)
	case args[0] == "-":
		sh.dir = sh.abs(cmp.Or(sh.vars["OLDPWD"].Str, unknown))
	default:
		sh.dir = sh.abs(args[0])
	}
	if command == "pushd" {
		sh.pushed = append(sh.pushed, previous)
	}
	sh.set("OLDPWD", previous)
}

// wrapped follows the command that env or its like starts.
func (sh *shell) wrapped(args []string) {
	for i := 0; i < len(args); i++ {
		switch name, value, assigns := strings.Cut(args[i], "="); {
		case args[i] == "-C" && i+1 < len(args):
			i++
			sh.dir = sh.abs(args[i])
		case strings.HasPrefix(args[i], "-") || args[i] == unknown:
		case assigns:
			sh.set(name, value)
		default:
			sh.build.nested(func() { sh.run(args[i:]) })
			return
		}
	}
}

// interpreter follows `sh -c script` and `sh file`.
func (sh *shell) interpreter(args []string) {
	switch rest := operands(args, "-o", "-eo", "-euo"); {
	case len(rest) == 0:
	case strings.EqualFold(rest[0], "/c"):
		sh.script(strings.Join(args[1:], " "))
	case hasFlag(args, 'c'):
		sh.script(rest[0])
	default:
		sh.scriptFile(rest)
	}
}

// query prints what the commands print that scripts use to compute paths.
func (sh *shell) query(command string, args []string) {
	rest := operands(args, "-I")
	first := cmp.Or(append(slices.Clone(rest), ".")...)
	switch command {
	case "echo":
		sh.print(strings.Join(rest, " "))
	case "pwd", "realpath", "readlink":
		sh.print(filepath.ToSlash(sh.abs(first)))
	case "dirname":
		sh.print(path.Dir(path.Clean(first)))
	case "basename":
		name := path.Base(first)
		if len(rest) > 1 {
			name = strings.TrimSuffix(name, rest[1])
		}
		sh.print(name)
	case "ls":
		sh.list(first, rest, slices.Contains(args, "-d"))
	case "git":
		if slices.Contains(args, "--show-toplevel") {
			sh.print(filepath.ToSlash(cmp.Or(paths.Repository(sh.dir), unknown)))
			return
		}
		sh.print(unknown)
	default:
		sh.print(unknown)
	}
}

func (sh *shell) list(first string, all []string, asGiven bool) {
	entries, err := sh.readDir(first)
	if asGiven || len(all) > 1 || err != nil {
		sh.print(strings.Join(all, "\n"))
		return
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			sh.print(entry.Name())
		}
	}
}

// copy follows cp and its like: args are the sources, then the destination.
func (sh *shell) copy(args []string, move bool) {
	if len(args) < 2 {
		return
	}
	sources, destination := args[:len(args)-1], args[len(args)-1]
	for _, from := range sources {
		pattern := sh.abs(from)
		sh.transfer(pattern, sh.abs(destination))
		for _, binary := range sh.build.below(pattern) {
			copied := matchingAncestor(pattern, binary.Path)
			to := sh.abs(destination)
			if path.Base(from) != "." && (len(sources) > 1 || copied != pattern || sh.isDirectory(destination)) {
				to = filepath.Join(to, filepath.Base(copied))
			}
			if move {
				delete(sh.build.current, binary.Path)
			}
			sh.build.write(to+strings.TrimPrefix(binary.Path, copied), binary.Main)
		}
	}
}

// isDirectory reports whether a destination is known to be a directory. For one that a recipe
// makes itself this does not matter much: the binary is then found at the directory's own path.
func (sh *shell) isDirectory(destination string) bool {
	return strings.HasSuffix(destination, "/") || path.Base(destination) == "." || sh.build.store.IsDir(sh.abs(destination))
}

// zip follows zip: args are the archive, then what goes into it.
func (sh *shell) zip(args []string, flat bool) {
	if len(args) == 0 {
		return
	}
	archive := sh.abs(args[0])
	if args[0] == "-" && sh.redirected != "" {
		archive = sh.redirected
	}
	if filepath.Ext(archive) == "" {
		archive += ".zip"
	}
	var members []string
	for _, member := range args[1:] {
		members = append(members, sh.abs(member))
		for _, binary := range sh.build.below(sh.abs(member)) {
			if !strings.Contains(binary.Path, ".zip"+string(filepath.Separator)) {
				sh.build.write(filepath.Join(archive, filepath.Base(binary.Path)), binary.Main)
			}
		}
	}
	if flat {
		sh.packFlat(archive, members)
	} else {
		sh.pack(archive, sh.dir, members...)
	}
}

// gitArchive follows git archive, which packs the working directory or the one named after a revision, as in HEAD:src.
func (sh *shell) gitArchive(args []string) {
	rest, archive := operands(args, "-o", "--output", "--format", "--prefix"), sh.redirected
	if output := option(args, "-o", "--output"); output != "" {
		archive = sh.abs(output)
	}
	if len(rest) != 2 || rest[0] != "archive" || filepath.Ext(archive) != ".zip" || option(args, "--prefix") != "" {
		return
	}
	dir := sh.dir
	if _, tree, isNamed := strings.Cut(rest[1], ":"); isNamed {
		dir = sh.abs(tree)
	}
	sh.pack(archive, dir)
}
