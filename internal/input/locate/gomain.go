package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/locate/recipe"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// bundlingOutput is where a bundling command leaves the asset.
var bundlingOutput = filepath.FromSlash("/asset-output")

// GoMain returns the directory of the main package that builds an asset: a directory, a zip
// archive, a Docker context or a Dockerfile, none of which needs to be built. A relative assetPath
// starts at appRoot. commands are those that bundle the asset, if any: an argument vector or lines
// of shell. If two packages could be the one, it reports false.
func GoMain(store *source.Store, appRoot, assetPath string, commands []string) (dir string, ok bool) {
	return newGoFinder(store).find(localAsset{appRoot: appRoot, path: paths.Abs(appRoot, assetPath), commands: commands})
}

// A localAsset is the path that a function is deployed from, which a build may have yet to write.
type localAsset struct {
	appRoot, path string
	commands      []string
	functionID    string // names SAM's build-<id> target; may be ""
	handler       string // picks one of several binaries; may be ""
}

// A goFinder remembers what it has read, as the functions of one app share their recipes.
type goFinder struct {
	store    *source.Store
	packages map[string]packageKind
	builds   map[string]*recipe.Build // by the directory that was searched
}

func newGoFinder(store *source.Store) *goFinder {
	return &goFinder{store, map[string]packageKind{}, map[string]*recipe.Build{}}
}

// find asks each source of evidence in turn. The first that knows the asset has the last word.
func (g *goFinder) find(asset localAsset) (string, bool) {
	for _, evidence := range []func(localAsset) []string{g.fromCommands, g.fromSAMTarget, g.fromDockerfile, g.fromSource, g.fromRecipes, g.fromNeighbours} {
		if mains := evidence(asset); len(mains) > 0 {
			slices.Sort(mains)
			if mains = slices.Compact(mains); len(mains) > 1 || mains[0] == "" {
				return "", false
			}
			return mains[0], true
		}
	}
	return "", false
}

func (g *goFinder) newBuild() *recipe.Build { return recipe.NewBuild(g.store, g.isProgram) }

// fromCommands follows bundling commands, which start in the asset, or else a custom command,
// which starts in the app and writes the asset.
func (g *goFinder) fromCommands(asset localAsset) []string {
	if len(asset.commands) == 0 {
		return nil
	}
	bundling, custom := g.newBuild(), g.newBuild()
	bundling.Commands(asset.path, asset.commands)
	if mains := mainsAt(bundling.Outputs, bundlingOutput, asset.handler); len(mains) > 0 {
		return mains
	}
	custom.Commands(asset.appRoot, asset.commands)
	if mains := mainsAt(custom.Outputs, asset.path, asset.handler); len(mains) > 0 {
		return mains
	}
	// Local bundling writes to a directory that is chosen at synthesis.
	return mainsNamed(slices.Concat(bundling.Outputs, custom.Outputs), "bootstrap", asset.handler)
}

func (g *goFinder) fromSAMTarget(asset localAsset) []string {
	for _, name := range recipe.MakefileNames {
		if path := filepath.Join(asset.path, name); asset.functionID != "" && g.store.IsFile(path) {
			build := g.newBuild()
			build.Makefile(path, "build-"+asset.functionID, "ARTIFACTS_DIR=/asset-output")
			return mainsAt(build.Outputs, bundlingOutput, asset.handler)
		}
	}
	return nil
}

func (g *goFinder) fromDockerfile(asset localAsset) []string {
	file, contexts := dockerfileOf(g.store, asset.path, asset.appRoot)
	for _, context := range contexts {
		build := g.newBuild()
		if image := build.Dockerfile(file, context); len(build.Outputs) > 0 {
			slices.Reverse(image.Command) // a wrapper comes before the program that it starts
			return mainsNamed(build.Outputs, append(image.Command, "bootstrap", asset.handler)...)
		}
	}
	return nil
}

// fromSource takes an asset that is itself a Lambda program. SAM also looks for the Handler below it.
func (g *goFinder) fromSource(asset localAsset) []string {
	for _, dir := range []string{asset.path, filepath.Join(asset.path, asset.handler), filepath.Join(asset.path, "cmd", asset.handler)} {
		if g.kind(dir) == lambdaProgram {
			return []string{dir}
		}
	}
	return nil
}

// fromNeighbours goes by convention, where no recipe writes the asset.
func (g *goFinder) fromNeighbours(asset localAsset) []string {
	if g.isProgram(asset.path) {
		return []string{asset.path}
	}
	stem, isZip := strings.CutSuffix(asset.path, ".zip")
	parent := filepath.Dir(asset.path)
	var dirs []string
	if isZip {
		dirs = append(dirs, stem, parent)
	}
	if isBuildDir(filepath.Base(asset.path)) {
		dirs = append(dirs, parent)
	} else if isZip && isBuildDir(filepath.Base(parent)) {
		dirs = append(dirs, filepath.Dir(parent))
	}
	for _, dir := range dirs {
		if g.kind(dir) == lambdaProgram {
			return []string{dir}
		}
	}
	return nil
}

func isBuildDir(name string) bool {
	return slices.Contains([]string{"bin", "build", "dist", "out", "target"}, strings.TrimLeft(name, "._"))
}

// fromRecipes follows every recipe in the directory that holds both the app and the asset.
func (g *goFinder) fromRecipes(asset localAsset) []string {
	root := paths.Common(asset.appRoot, filepath.Dir(asset.path))
	if root == filepath.Dir(root) {
		root = asset.appRoot
	}
	if g.builds[root] == nil {
		g.builds[root] = g.followRecipes(g.recipesAround(root))
	}
	return mainsAt(g.builds[root].Outputs, asset.path, asset.handler)
}

// recipesAround lists the files below a directory, and those that lie above it in the repository.
func (g *goFinder) recipesAround(root string) []string {
	files := walk(g.store, root)
	top := paths.Repository(root)
	for dir := root; top != "" && dir != top; {
		dir = filepath.Dir(dir)
		files = append(files, slices.Concat(filesIn(g.store, dir), filesIn(g.store, filepath.Join(dir, "scripts")))...)
	}
	return files
}

// mainsAt returns the main packages of what Lambda would run from an asset.
func mainsAt(outputs []recipe.Output, asset, handler string) []string {
	return mainsNamed(slices.DeleteFunc(slices.Clone(outputs), func(output recipe.Output) bool {
		inside := filepath.Dir(output.Path)
		if asset == bundlingOutput && strings.HasSuffix(inside, ".zip") {
			inside = filepath.Dir(inside)
		}
		return inside != asset && output.Path != asset && output.Path != filepath.Join(asset, handler)
	}), "bootstrap", handler)
}

// mainsNamed returns the main packages of the outputs with the first name that any has, else of all.
func mainsNamed(outputs []recipe.Output, names ...string) []string {
	for _, name := range append(names, "*") {
		var mains []string
		for _, output := range outputs {
			if name == "*" || filepath.Base(output.Path) == filepath.Base(name) {
				mains = append(mains, output.Main)
			}
		}
		if len(mains) > 0 {
			return mains
		}
	}
	return nil
}
