package assembly

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	manifestName = "manifest.json"
	markerName   = "cdk.out"

	// knownSchema is the newest schema that crlint was tested with. The CDK raises the number for
	// every added field, many times a year, so one within schemaHorizon of it is only worth a notice.
	knownSchema   = 55
	schemaHorizon = 20

	// maxIndexSize limits the manifest, the metadata and the tree, which outgrow any one template.
	maxIndexSize = 128 << 20
)

type manifest struct {
	Version   string              `json:"version"`
	Artifacts map[string]artifact `json:"artifacts"`
}

type artifact struct {
	Type        string `json:"type"`
	DisplayName string `json:"displayName"`
	Properties  struct {
		TemplateFile  string `json:"templateFile"`
		StackName     string `json:"stackName"`
		DirectoryName string `json:"directoryName"`
		File          string `json:"file"`
	} `json:"properties"`
	Metadata     metadata `json:"metadata"`
	MetadataFile string   `json:"additionalMetadataFile"`
}

// A stack is a stack that is deployed by itself, not nested in another.
type stack struct {
	path, name string // of the construct, and in CloudFormation
	file       *source.File
}

// Is reports whether a directory is a cloud assembly, even a damaged one.
func Is(store *source.Store, dir string) bool {
	const markerSize = 1 << 10
	if marker, err := store.Read(filepath.Join(dir, markerName), markerSize); err == nil && strings.Contains(marker.Content, `"version"`) {
		return true
	}
	path := filepath.Join(dir, manifestName)
	if filepath.Base(dir) == markerName {
		return store.IsFile(path)
	}
	file, err := store.Read(path, maxIndexSize)
	return err == nil && strings.Contains(file.Content, `"artifacts"`) && strings.Contains(file.Content, `"version"`) &&
		(strings.Contains(file.Content, `"aws:cloudformation:stack"`) || strings.Contains(file.Content, `"cdk:cloud-assembly"`))
}

func isStageDir(dir string) bool { return strings.HasPrefix(filepath.Base(dir), "assembly-") }

// readManifest adds the stacks and assets of an assembly and of the Stages in it.
func (a *Assembly) readManifest(dir string, visited map[string]bool) {
	path := filepath.Join(dir, manifestName)
	if visited[paths.Real(dir)] {
		a.fail(path, 1, "the assembly lists itself as one of its Stages")
		return
	}
	visited[paths.Real(dir)] = true
	var m manifest
	file := a.decode(path, &m)
	if file == nil {
		return
	}
	if dir == a.Dir {
		a.checkSchema(file, m.Version)
	}
	for _, id := range slices.Sorted(maps.Keys(m.Artifacts)) {
		switch item := m.Artifacts[id]; item.Type {
		case "aws:cloudformation:stack":
			a.addStack(file, id, item)
		case "cdk:asset-manifest":
			if path, ok := a.listed(file, item.Properties.File, "asset manifest"); ok {
				a.assets.read(path)
			}
		case "cdk:cloud-assembly":
			if path, ok := a.listed(file, item.Properties.DirectoryName, "Stage"); ok {
				a.readManifest(path, visited)
			}
		case "cdk:tree":
			a.constructs.treeFile = item.Properties.File
		}
	}
}

func (a *Assembly) checkSchema(file *source.File, version string) {
	text, _, _ := strings.Cut(version, ".")
	major, err := strconv.Atoi(text)
	newer := fmt.Sprintf("the assembly's schema version %s is newer than %d, the last that crlint knows", version, knownSchema)
	switch {
	case err != nil:
		a.fail(file.Path, 1, "the manifest has no schema version")
	case major > knownSchema+schemaHorizon:
		a.fail(file.Path, mention(file, version).Position().Line, newer+", so parts of it may go unread: update crlint")
	case major > knownSchema:
		a.notice(file.Path, newer)
	}
}

func (a *Assembly) addStack(from *source.File, id string, item artifact) {
	a.constructs.addMetadata(item.Metadata, from)
	if item.MetadataFile != "" {
		if path, ok := a.listed(from, item.MetadataFile, "metadata file"); ok {
			var entries metadata
			if file := a.decode(path, &entries); file != nil {
				a.constructs.addMetadata(entries, file)
			}
		}
	}
	path, ok := a.listed(from, item.Properties.TemplateFile, "template")
	if !ok {
		return
	}
	file, err := a.store.Read(path, source.MaxTemplateSize)
	if err != nil {
		a.fail(path, 1, err.Error())
		return
	}
	a.stacks = append(a.stacks, &stack{displayPath(cmp.Or(item.DisplayName, id)), cmp.Or(item.Properties.StackName, id), file})
}

// displayPath drops the stack name from "Prod/Shop (shop-prod)".
func displayPath(name string) string {
	if i := strings.LastIndex(name, " ("); i > 0 && strings.HasSuffix(name, ")") {
		return name[:i]
	}
	return name
}

// listed resolves a path that a file of the assembly gives. One that is not usable is an error there.
func (a *Assembly) listed(from *source.File, name, what string) (string, bool) {
	path, problem := a.within(filepath.Dir(from.Path), name)
	if problem != "" {
		a.fail(from.Path, mention(from, name).Position().Line, fmt.Sprintf("the %s %q %s", what, name, problem))
	}
	return path, problem == ""
}

// within resolves a path, or says why it must not or cannot be read.
func (a *Assembly) within(dir, name string) (path, problem string) {
	path = paths.Abs(dir, filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	if !paths.Within(a.root, path) {
		return "", "is outside the assembly"
	}
	if _, err := a.store.Stat(path); err != nil || name == "" {
		return "", "is missing from the assembly"
	}
	if !paths.Within(paths.Real(a.root), paths.Real(path)) {
		return "", "is a link that leaves the assembly"
	}
	return path, ""
}

// mention returns the first place where a JSON file has a string, or the start of the file.
func mention(file *source.File, text string) source.Span {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is simply not found
	start := strings.Index(file.Content, string(quoted))
	if start < 0 {
		return source.Span{File: file}
	}
	return source.Span{File: file, Start: start, End: start + len(quoted)}
}

// decode reads a JSON file. It returns nil after recording an error.
func (a *Assembly) decode(path string, into any) *source.File {
	file, err := a.store.Read(path, maxIndexSize)
	if err != nil {
		a.fail(path, 1, err.Error())
		return nil
	}
	err = json.Unmarshal([]byte(file.Content), into, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		a.fail(path, file.Position(int(syntax.ByteOffset)).Line, fmt.Sprintf("invalid JSON: %v", syntax.Err))
	} else if shape, ok := errors.AsType[*json.SemanticError](err); ok {
		a.fail(path, file.Position(int(shape.ByteOffset)).Line, fmt.Sprintf("the value at %q is not what a cloud assembly has there", shape.JSONPointer))
	} else if err != nil {
		a.fail(path, 1, "invalid JSON: "+err.Error())
	}
	if err != nil {
		return nil
	}
	return file
}
