package recipe

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// valuedBuildFlags are the flags of `go build` whose value can be the next argument.
var valuedBuildFlags = []string{
	"-C", "-o", "-p", "-asmflags", "-buildmode", "-compiler", "-covermode", "-coverpkg", "-gccgoflags", "-gcflags",
	"-installsuffix", "-ldflags", "-mod", "-modfile", "-overlay", "-pgo", "-pkgdir", "-tags", "-toolexec",
}

// goCommand follows `go build`.
func (sh *shell) goCommand(args []string) {
	rest := operands(args, valuedBuildFlags...)
	if len(rest) == 0 || rest[0] != "build" {
		sh.print(unknown)
		return
	}
	if dir := option(args, "-C"); dir != "" {
		sh = sh.fork()
		sh.dir = sh.abs(dir)
	}
	// A word that is wholly unknown holds flags, unless it comes last.
	packages := slices.DeleteFunc(slices.Clone(rest[1:]), func(arg string) bool { return arg == unknown })
	if len(packages) == 0 {
		packages = []string{"."}
		if args[len(args)-1] == unknown && rest[len(rest)-1] == unknown {
			packages = []string{unknown}
		}
	}
	if strings.HasSuffix(packages[0], ".go") {
		packages = packages[:1]
	}
	output := option(args, "-o")
	for _, pkg := range packages {
		for _, main := range sh.mainPackages(pkg) {
			target := sh.abs(output)
			if output == "" || sh.isDirectory(output) {
				target = filepath.Join(target, binaryName(pkg, main))
			}
			sh.build.write(target, main)
		}
	}
}

func binaryName(pkg, main string) string {
	if file, ok := strings.CutSuffix(path.Base(pkg), ".go"); ok {
		return file
	}
	if main == "" {
		return unknown
	}
	return filepath.Base(main)
}

// mainPackages returns the directories that an argument of `go build` links; "" is an unknown one.
func (sh *shell) mainPackages(pkg string) []string {
	if strings.HasSuffix(pkg, ".go") {
		pkg = path.Dir(pkg)
	}
	pkg, recursive := strings.CutSuffix(pkg, "/...")
	if isUnknown(sh.abs(pkg)) {
		return []string{""}
	}
	places := sh.onHost(sh.abs(pkg))
	for _, dir := range sh.onHost(sh.dir) {
		if imported := PackageDir(sh.build.store, dir, pkg); imported != "" {
			places = append(places, imported)
		}
	}
	for _, dir := range places {
		if mains := sh.mainsIn(dir, recursive); len(mains) > 0 {
			return mains
		}
	}
	return nil
}

func (sh *shell) mainsIn(dir string, recursive bool) []string {
	var mains []string
	if sh.build.isMain(dir) {
		mains = append(mains, dir)
	}
	if recursive && sh.build.spend() {
		entries, _ := sh.build.store.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "vendor" && name != "testdata" {
				mains = append(mains, sh.mainsIn(filepath.Join(dir, name), true)...)
			}
		}
	}
	return mains
}

// PackageDir returns where an import path lies in the module around dir, or "" if it is not there.
func PackageDir(store *source.Store, dir, importPath string) string {
	root := paths.Enclosing(dir, "go.mod")
	if root == "" {
		return ""
	}
	file, err := store.Read(filepath.Join(root, "go.mod"), maxRecipeSize)
	if err != nil {
		return ""
	}
	rest, ok := strings.CutPrefix(importPath+"/", modfile.ModulePath([]byte(file.Content))+"/")
	if !ok {
		return ""
	}
	return filepath.Join(root, filepath.FromSlash(rest))
}
