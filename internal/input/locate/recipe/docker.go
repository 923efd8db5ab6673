package recipe

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// containerRoot keeps the paths in an image apart from those of the host.
const containerRoot = string(filepath.Separator) + "<container>"

// An Image is what the last stage of a Dockerfile runs.
type Image struct {
	Command  []string // ENTRYPOINT, then CMD
	TaskDirs []string // the host's directories that were copied to where it starts, latest first
}

// Dockerfile follows the build of an image from a context directory, with all stages in one file system.
func (b *Build) Dockerfile(file, context string) Image {
	sh := b.start(containerRoot)
	sh.root = containerRoot
	var entrypoint, command []string
	lines := slices.DeleteFunc(strings.Split(b.read(file, maxRecipeSize), "\n"), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "#")
	})
	for line := range strings.Lines(strings.ReplaceAll(strings.Join(lines, "\n"), "\\\n", " ")) {
		instruction, rest := cutWord(line)
		var flags []string
		for strings.HasPrefix(rest, "--") {
			var flag string
			flag, rest = cutWord(rest)
			flags = append(flags, flag)
		}
		switch strings.ToUpper(instruction) {
		case "FROM":
			sh.startStage(rest)
			entrypoint, command = nil, nil
		case "WORKDIR":
			sh.changeDir("cd", sh.arguments(rest))
		case "ARG", "ENV":
			sh.declare(sh.arguments(rest))
		case "COPY", "ADD":
			if args := sh.arguments(rest); option(flags, "--from") == "" {
				sh.copyFromContext(context, args)
			} else if len(args) > 1 {
				sh.copy(append([]string{path.Join("/", args[0])}, args[1:]...), false)
			}
		case "RUN":
			sh.runInstruction(context, flags, rest)
		case "ENTRYPOINT":
			entrypoint = sh.arguments(rest)
		case "CMD":
			command = sh.arguments(rest)
		}
	}
	return Image{slices.Concat(entrypoint, command), sh.onHost(sh.dir)}
}

// startStage moves to the working directory of a base image. A stage built on another keeps its.
func (sh *shell) startStage(image string) {
	switch image, _ = cutWord(image); {
	case strings.Contains(image, "golang"):
		sh.dir = sh.abs("/go")
	case strings.Contains(image, "lambda"):
		sh.dir = sh.abs("/var/task")
		sh.set("LAMBDA_TASK_ROOT", "/var/task")
		sh.set("LAMBDA_RUNTIME_DIR", "/var/runtime")
	case strings.ContainsAny(image, ":/") || image == "scratch":
		sh.dir = containerRoot
	}
}

// arguments splits what follows an instruction, in its JSON form or its shell form.
func (sh *shell) arguments(text string) []string {
	var args []string
	if json.Unmarshal([]byte(text), &args) == nil {
		return args
	}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text[:min(len(text), maxValueSize)])) {
		if err == nil {
			args = append(args, sh.literal(word))
		}
	}
	return args
}

func (sh *shell) declare(args []string) {
	if len(args) > 1 && !strings.Contains(args[0], "=") {
		args = []string{args[0] + "=" + strings.Join(args[1:], " ")}
	}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok {
			sh.set(name, value)
		}
	}
}

// copyFromContext shows the host's files where COPY puts them. Copying one Go file brings its package.
func (sh *shell) copyFromContext(context string, args []string) {
	if len(args) < 2 {
		return
	}
	destination := sh.abs(args[len(args)-1])
	for _, from := range args[:len(args)-1] {
		host, guest := filepath.Join(context, filepath.FromSlash(from)), destination
		if !sh.build.store.IsDir(host) {
			host = filepath.Dir(host)
			if filepath.Base(guest) == path.Base(from) {
				guest = filepath.Dir(guest)
			}
		}
		if sh.build.spend() {
			sh.mounts = append(sh.mounts, mount{guest, host})
		}
	}
}

func (sh *shell) runInstruction(context string, flags []string, command string) {
	sh = sh.fork()
	for _, flag := range flags {
		settings := strings.Split(strings.TrimPrefix(flag, "--mount="), ",")
		if kind, target := option(settings, "type"), option(settings, "target", "dst"); target != "" && (kind == "" || kind == "bind") {
			sh.copyFromContext(context, []string{option(settings, "source", "src"), target})
		}
	}
	var argv []string
	if json.Unmarshal([]byte(command), &argv) == nil {
		sh.run(argv)
	} else {
		sh.script(command)
	}
}
