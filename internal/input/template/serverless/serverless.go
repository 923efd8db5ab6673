// Package serverless turns the configuration of a Serverless Framework service into the
// CloudFormation template that the framework would make of it: its functions under their logical
// ids, their role, and its own resources. Every node keeps the place where it was written.
//
// What the command line, the environment or the cloud supplies is unknown. No plugin is run.
package serverless

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
)

// A Service is a configuration that has been converted.
type Service struct {
	Template *tree.Node
	Included []*source.File // by ${file(...)}
	// Unread are the places that should hold resources, and that could not be resolved.
	Unread []source.Span
	// Built is set when a plugin or the framework may add to the functions' packages.
	Built bool
}

// Sniff reports, without parsing, whether a file may be the configuration of a service.
func Sniff(raw []byte) bool {
	hasKey := func(key string) bool {
		return bytes.HasPrefix(raw, []byte(key+":")) || bytes.Contains(raw, []byte("\n"+key+":")) || bytes.Contains(raw, []byte(`"`+key+`":`))
	}
	return bytes.Contains(raw, []byte("provider")) && hasKey("service") && hasKey("provider") && hasKey("resources")
}

// IsService reports whether a document is the configuration of a service.
func IsService(root *tree.Node) bool {
	return root.Get("service") != nil && root.Get("provider") != nil && root.Get("Resources") == nil
}

// HasVariables reports whether a text holds variables that only the framework resolves.
func HasVariables(text string) bool {
	return slices.ContainsFunc([]string{"${self:", "${opt:", "${sls:", "${file("}, func(start string) bool { return strings.Contains(text, start) })
}

// Fragment returns a file of resources that is read without its service, so that no variable is known.
func Fragment(root *tree.Node) *tree.Node { return newResolver(nil, "", nil).resolve(root) }

// Convert makes the template of a service.
func Convert(store *source.Store, root *tree.Node) Service {
	r := newResolver(store, filepath.Dir(root.Span.Path()), root)
	c := converter{resolver: r, provider: r.resolve(root.Get("provider")), at: root.Field("service").Key.Span}
	for _, plugin := range append(r.resolve(root.Get("plugins", "modules")).Elements(), r.resolve(root.Get("plugins")).Elements()...) {
		c.plugins = append(c.plugins, plugin.Scalar())
	}
	service := Service{Built: len(c.plugins) > 0 || root.Get("build") != nil || store.Exists(filepath.Join(r.dir, "tsconfig.json"))}
	template := record(c.at, "Resources", c.generatedResources())
	lay := func(over *tree.Node) {
		for _, part := range []*tree.Node{over, over.Get("Resources")} {
			if part != nil && part.Kind != tree.Null && !isRecord(part) {
				service.Unread = append(service.Unread, part.Span)
				return
			}
		}
		template = merge(template, over)
	}
	for _, section := range r.resolve(root.Get("resources")).Elements() {
		lay(section)
	}
	lay(record(c.at, "Resources", template.Get("extensions")))
	service.Template = template
	service.Included = r.included
	return service
}

// merge lays one map over another, to any depth. Anything else replaces what was there.
func merge(base, over *tree.Node) *tree.Node {
	if over == nil || over.Kind == tree.Null {
		return base
	}
	if !isRecord(base) || !isRecord(over) {
		return over
	}
	merged := *over
	merged.Fields, merged.Shared = slices.Clone(base.Fields), true // no one place holds all of it
	index := make(map[string]int, len(base.Fields))
	for i, field := range base.Fields {
		index[field.Key.Text] = i
	}
	for _, field := range over.Fields {
		if i, ok := index[field.Key.Text]; ok {
			merged.Fields[i].Value = merge(merged.Fields[i].Value, field.Value)
		} else {
			merged.Fields = append(merged.Fields, field)
		}
	}
	return &merged
}

func isRecord(node *tree.Node) bool {
	function, _ := node.Function()
	return node.Is(tree.Map) && function == ""
}

func text(at source.Span, value string) *tree.Node {
	return &tree.Node{Kind: tree.String, Text: value, Span: at}
}

func list(at source.Span, items ...*tree.Node) *tree.Node {
	return &tree.Node{Kind: tree.List, Items: items, Span: at}
}

// record makes a map of one entry, or an empty one if the value is nil.
func record(at source.Span, key string, value *tree.Node) *tree.Node {
	node := &tree.Node{Kind: tree.Map, Span: at}
	set(node, key, value)
	return node
}

func set(node *tree.Node, key string, value *tree.Node) {
	if value != nil {
		node.Fields = append(node.Fields, tree.Field{Key: text(node.Span, key), Value: value})
	}
}

// unknown is a value that is decided when the service is deployed.
func unknown(at source.Span) *tree.Node { return record(at, tree.Templated, text(at, "")) }
