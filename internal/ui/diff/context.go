package diff

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// changedContext lists the files whose CDK context differs between the versions. Source does not
// show which properties a context value reaches, so such an edit may update any resource of the app.
func changedContext(before, after *version) []model.UnreadInput {
	var unread []model.UnreadInput
	for _, dir := range after.sourceApps() {
		oldDir := filepath.Join(before.dir(), paths.Rel(after.dir(), dir))
		if !before.project.Store.IsFile(filepath.Join(oldDir, cdk.SettingsFile)) {
			continue // the app is new
		}
		for _, name := range []string{cdk.SettingsFile, cdk.ContextFile} {
			path := filepath.Join(dir, name)
			old, oldErr := cdk.ReadContext(before.project.Store, filepath.Join(oldDir, name))
			current, err := cdk.ReadContext(after.project.Store, path)
			var reason string
			switch keys := changedKeys(old, current); {
			case err != nil:
				reason = "the context cannot be compared: " + err.Error()
			case oldErr != nil:
				reason = "the old version's context cannot be compared: " + oldErr.Error()
			case keys != nil:
				reason = "the context changes (" + strings.Join(keys, ", ") + "), and source does not show which resources that updates"
			default:
				continue
			}
			if !after.project.Store.IsFile(path) {
				path = filepath.Join(dir, cdk.SettingsFile)
			}
			unread = append(unread, model.UnreadInput{Path: path, Reason: reason, Remedy: synthesizeBoth})
		}
	}
	return unread
}

func changedKeys(old, current map[string]string) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	all = slices.DeleteFunc(all, func(key string) bool { return old[key] == current[key] })
	if len(all) == 0 {
		return nil
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// sourceApps returns the directories of the apps that may hold a custom resource that was read from source.
func (v *version) sourceApps() []string {
	dirs := map[string]bool{}
	for _, resource := range v.project.Resources {
		if !resource.Stack.Notation.IsSource() {
			continue
		}
		if dir := cdk.FindSettings(v.project.Store, filepath.Dir(resource.Span.Path())).Dir; dir != "" {
			dirs[dir] = true
			continue
		}
		for _, app := range v.project.Inputs().Apps { // any of them may use a library
			dirs[app.Dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}
