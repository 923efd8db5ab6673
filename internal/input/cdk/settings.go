package cdk

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// SettingsFile is the file that marks the directory of an app.
const SettingsFile = "cdk.json"

// ContextFile is where the CDK keeps the context that it has looked up, beside the SettingsFile.
const ContextFile = "cdk.context.json"

// Settings are what an app's cdk.json says. A broken one says nothing.
type Settings struct {
	Dir     string          // "" if there is no cdk.json
	Command string          // what runs the app
	Flags   map[string]bool // the context values that are booleans
}

// FindSettings reads the nearest cdk.json from a directory upwards, within its repository.
func FindSettings(store *source.Store, dir string) Settings {
	for dir := range paths.Upwards(dir) {
		if store.IsFile(filepath.Join(dir, SettingsFile)) {
			return readSettings(store, dir)
		}
		if store.IsDir(filepath.Join(dir, ".git")) {
			break
		}
	}
	return Settings{}
}

func readSettings(store *source.Store, dir string) Settings {
	var document struct {
		App     string
		Context map[string]json.RawMessage
	}
	if file, err := store.Read(filepath.Join(dir, SettingsFile), maxReadFile); err == nil {
		_ = json.Unmarshal([]byte(file.Content), &document)
	}
	settings := Settings{Dir: dir, Command: document.App, Flags: map[string]bool{}}
	for key, raw := range document.Context {
		if value := string(raw); value == "true" || value == "false" {
			settings.Flags[key] = value == "true"
		}
	}
	return settings
}

// ReadContext returns the context in a SettingsFile or a ContextFile, each value as JSON in one
// spelling. A file that does not exist holds none.
func ReadContext(store *source.Store, path string) (map[string]string, error) {
	if !store.IsFile(path) {
		return nil, nil
	}
	file, err := store.Read(path, source.MaxTemplateSize)
	if err != nil {
		return nil, err
	}
	var values map[string]any
	if err := json.Unmarshal([]byte(strings.TrimPrefix(file.Content, "\ufeff")), &values); err != nil {
		return nil, err
	}
	if filepath.Base(path) == SettingsFile {
		values, _ = values["context"].(map[string]any)
	}
	context := map[string]string{}
	for key, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		context[key] = string(text)
	}
	return context, nil
}

// cdkImports are what the imports of the CDK hold, in any language and version.
var cdkImports = []string{"aws-cdk-lib", "aws_cdk", "@aws-cdk/", "monocdk", `"constructs"`, "'constructs'", "from constructs "}

// IsImportedBy reports whether the text of a file in TypeScript, JavaScript or Python may import the CDK.
func IsImportedBy(text []byte) bool {
	return slices.ContainsFunc(cdkImports, func(name string) bool { return bytes.Contains(text, []byte(name)) })
}
