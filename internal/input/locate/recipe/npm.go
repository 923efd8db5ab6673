package recipe

import (
	"encoding/json"
	"slices"
)

// runScript follows npm, yarn or pnpm running a script of package.json, with its pre and post hooks.
func (sh *shell) runScript(args []string) {
	valued := []string{"--prefix", "--cwd", "-C", "--dir"}
	if dir := option(args, valued...); dir != "" {
		sh.dir = sh.abs(dir)
	}
	names := slices.DeleteFunc(operands(args, valued...), func(arg string) bool { return arg == "run" || arg == "run-script" })
	path := sh.find("package.json")
	if len(names) == 0 || path == "" {
		return
	}
	var manifest struct {
		Name, Version string
		Scripts       map[string]string
	}
	// A field of another type leaves the others decoded.
	_ = json.Unmarshal([]byte(sh.build.read(path, maxRecipeSize)), &manifest)
	sh.set("npm_package_name", manifest.Name)
	sh.set("npm_package_version", manifest.Version)
	for _, hook := range []string{"pre", "", "post"} {
		if script, ok := manifest.Scripts[hook+names[0]]; ok {
			sh.fork().script(script)
		}
	}
}
