package assembly

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/source"
)

// constructs is what the metadata and the tree say about each construct.
type constructs struct {
	byPath   map[string]*construct
	treeFile string
	version  string // of the CDK
}

// A construct is one node of the app. Its zero value is one of which nothing is known.
type construct struct {
	path       string
	class      string // the nearest class that jsii knows, such as aws-cdk-lib.aws_s3.Bucket
	logicalID  string
	creation   trace
	isCDKOwn   bool // a provider or handler that the CDK marks as its own
	exemptions []exemption
}

// An exemption is a rule that Validations.acknowledge names.
type exemption struct {
	rule, reason string
	trace        trace
	file         *source.File
}

type metadata map[string][]struct {
	Type  string         `json:"type"`
	Data  jsontext.Value `json:"data"`
	Trace trace          `json:"trace"`
}

func newConstructs() *constructs {
	return &constructs{byPath: map[string]*construct{}, treeFile: "tree.json"}
}

func (c *constructs) at(path string) *construct {
	if c.byPath[path] == nil {
		c.byPath[path] = &construct{path: path}
	}
	return c.byPath[path]
}

func (c *constructs) parent(of *construct) *construct {
	return c.at(of.path[:max(strings.LastIndex(of.path, "/"), 0)])
}

// upwards yields a construct and those above it, up to the app.
func (c *constructs) upwards(from *construct) iter.Seq[*construct] {
	return func(yield func(*construct) bool) {
		for yield(from) && from.path != "" {
			from = c.parent(from)
		}
	}
}

func (c *construct) id() string { return c.path[strings.LastIndex(c.path, "/")+1:] }

// addMetadata reads a stack's entries. Data of an unexpected shape is some other tool's, and is left alone.
func (c *constructs) addMetadata(entries metadata, file *source.File) {
	for path, list := range entries {
		node := c.at(strings.TrimPrefix(path, "/"))
		for _, entry := range list {
			switch {
			case entry.Type == "aws:cdk:logicalId":
				_ = json.Unmarshal(entry.Data, &node.logicalID)
				if node.creation == nil {
					node.creation = entry.Trace
				}
			case entry.Type == "aws:cdk:creationStack":
				_ = json.Unmarshal(entry.Data, &node.creation)
			case entry.Type == "aws:cdk:acknowledged-rules":
				var reasons map[string]string
				_ = json.Unmarshal(entry.Data, &reasons)
				node.exempt(reasons, entry.Trace, file)
			case strings.HasPrefix(entry.Type, "aws:cdk:is-custom-resource-handler"):
				node.isCDKOwn = true
			}
		}
	}
}

func (c *construct) exempt(reasons map[string]string, at trace, file *source.File) {
	for _, id := range slices.Sorted(maps.Keys(reasons)) {
		rule, ours := strings.CutPrefix(id, jsii.AcknowledgePrefix)
		if ours && !slices.ContainsFunc(c.exemptions, func(e exemption) bool { return e.rule == rule }) {
			c.exemptions = append(c.exemptions, exemption{rule, strings.TrimSpace(reasons[id]), at, file})
		}
	}
}

type treeFile struct {
	Tree   *treeNode            `json:"tree"`
	Forest map[string]*treeNode `json:"forest"`
}

type treeNode struct {
	Path     string               `json:"path"`
	Children map[string]*treeNode `json:"children"`
	Info     struct {
		Class   string `json:"fqn"`
		Version string `json:"version"`
	} `json:"constructInfo"`
	// A large app's tree goes on in other files.
	FileName string `json:"fileName"`
}

// readTree adds the class of each construct. An app can turn its tree off, so none is no error.
func (a *Assembly) readTree() {
	first, problem := a.within(a.root, a.constructs.treeFile)
	if problem != "" {
		return
	}
	files := []string{first}
	for i := 0; i < len(files); i++ {
		var content treeFile
		file := a.decode(files[i], &content)
		if file == nil {
			continue
		}
		for nodes := append(slices.Collect(maps.Values(content.Forest)), content.Tree); len(nodes) > 0; nodes = nodes[1:] {
			node := nodes[0]
			if node == nil {
				continue
			}
			nodes = slices.AppendSeq(nodes, maps.Values(node.Children))
			a.constructs.addNode(node)
			if node.FileName == "" {
				continue
			}
			if path, ok := a.listed(file, node.FileName, "part of the tree"); ok && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
}

func (c *constructs) addNode(node *treeNode) {
	if node.Info.Class == "" {
		return
	}
	class := jsii.FromV1(node.Info.Class)
	c.at(node.Path).class = class
	if strings.HasPrefix(class, jsii.Core+".") {
		c.version = cmp.Or(c.version, node.Info.Version)
	}
}
