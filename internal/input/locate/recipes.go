package locate

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/locate/recipe"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

func isScript(name string) bool {
	return strings.HasSuffix(name, ".sh") || strings.HasSuffix(name, ".bash")
}

// isPipeline reports whether a file holds the steps of CodeBuild, GitLab CI or a GitHub workflow.
func isPipeline(path string) bool {
	name := filepath.Base(path)
	return (filepath.Ext(name) == ".yml" || filepath.Ext(name) == ".yaml") &&
		(strings.Contains(name, "buildspec") || name == ".gitlab-ci.yml" || filepath.Base(filepath.Dir(path)) == "workflows")
}

func isRecipe(path string) bool {
	name := filepath.Base(path)
	return isScript(name) || isPipeline(path) || name == "package.json" || slices.Contains(recipe.MakefileNames, name)
}

// followRecipes follows those of the files that are recipes.
func (g *goFinder) followRecipes(files []string) *recipe.Build {
	build := g.newBuild()
	for _, path := range files {
		switch name := filepath.Base(path); {
		case strings.HasSuffix(name, ".go"):
			build.Generate(path)
		case name == "cdk.json" || name == "package.json":
			for _, command := range g.manifestCommands(path) {
				build.Commands(filepath.Dir(path), []string{"sh", "-c", command})
			}
		case isPipeline(path):
			g.followPipeline(build, path)
		}
	}
	// A recipe that another one runs has been followed with its real arguments.
	for _, path := range files {
		if slices.Contains(recipe.MakefileNames, filepath.Base(path)) && !build.Invoked(path) {
			build.Makefile(path)
		}
	}
	for _, path := range files {
		if isScript(path) && !build.Invoked(path) {
			// A script is run where it lies, or from above as scripts/build.sh is.
			before := len(build.Outputs)
			if build.Script(path, filepath.Dir(path)); len(build.Outputs) == before {
				build.Script(path, filepath.Dir(filepath.Dir(path)))
			}
		}
	}
	return build
}

// manifestCommands returns the commands in a cdk.json or a package.json.
func (g *goFinder) manifestCommands(path string) []string {
	var manifest struct {
		App, Build string
		Scripts    map[string]string
	}
	if file, err := g.store.Read(path, source.MaxHandlerSize); err == nil {
		// A field of another type leaves the others decoded.
		_ = json.Unmarshal([]byte(file.Content), &manifest)
	}
	return append(slices.Sorted(maps.Values(manifest.Scripts)), manifest.Build, manifest.App)
}

// followPipeline follows the commands of a pipeline as one script, from the top of the repository.
func (g *goFinder) followPipeline(build *recipe.Build, path string) {
	file, err := g.store.Read(path, source.MaxHandlerSize)
	if err != nil {
		return
	}
	top := paths.Repository(filepath.Dir(path))
	if top == "" {
		top = filepath.Dir(path)
	}
	documents, _ := tree.Parse(file) // what does not parse builds nothing
	for _, root := range documents {
		build.Commands(top, []string{strings.Join(pipelineCommands(root), "\n") + "\n"})
	}
}

func pipelineCommands(node *tree.Node) []string {
	var commands []string
	if run := node.Get("run"); run.IsScalar() { // a step of a workflow has a shell of its own
		return []string{"(cd './" + node.Get("working-directory").Scalar() + "'\n" + run.Text + "\n)"}
	}
	for _, item := range node.Items {
		commands = append(commands, pipelineCommands(item)...)
	}
	for _, field := range node.Fields {
		if name := field.Key.Text; name != "commands" && name != "script" {
			commands = append(commands, pipelineCommands(field.Value)...)
			continue
		}
		for _, command := range field.Value.Elements() {
			commands = append(commands, command.Scalar())
		}
	}
	return commands
}
