package lint

import (
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/discover"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// readsSource reports whether apps in a language are linted without an assembly.
func readsSource(language discover.Language) bool {
	return language == discover.Go || language == discover.Node || language == discover.Python
}

// noteUnreadApps lists the CDK apps that only an assembly could show, and that have none.
func (p *Project) noteUnreadApps() {
	for _, app := range p.inputs.Apps {
		isApp := app.Command != "" || app.Language != discover.UnknownLanguage // else its cdk.json only holds context
		hasAssembly := slices.ContainsFunc(p.inputs.Assemblies, func(found discover.Assembly) bool { return found.Dir == app.Output }) ||
			slices.ContainsFunc(p.assemblies, func(loaded *assembly.Assembly) bool { return loaded.AppDir == app.Dir })
		if !isApp || hasAssembly || readsSource(app.Language) {
			continue
		}
		reason := "this CDK app has no cloud assembly, and crlint cannot tell its language from `" + app.Command + "`"
		if app.Language != discover.UnknownLanguage {
			reason = "this CDK app has no cloud assembly, and crlint does not read apps in " + string(app.Language)
		}
		p.Unread = append(p.Unread, model.UnreadInput{Path: app.Settings(), Reason: reason, Remedy: "run `cdk synth` in its directory, then crlint again"})
	}
}

// noteOutdated lists an app whose assembly is older than its source, unless that source is read too.
// It reports whether it did.
func (p *Project) noteOutdated(loaded *assembly.Assembly, isSkipped bool) bool {
	app := discover.AppIn(p.Store, loaded.AppDir)
	if readsSource(app.Language) {
		return false
	}
	remedy := "run `cdk synth` in its directory, then crlint again"
	if isSkipped {
		remedy += "; or name " + filepath.Base(loaded.Dir) + " to lint it as it is"
	}
	p.Unread = append(p.Unread, model.UnreadInput{
		Path: app.Settings(), Remedy: remedy,
		Reason: "the cloud assembly of this CDK app is outdated: " + paths.Rel(app.Dir, loaded.Changed) + " changed after it was synthesized",
	})
	return true
}
