package serverless

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// Bounds on resolving variables. Past one of them a variable is unknown.
const (
	maxDepth    = 32      // variables that refer to variables
	maxExpanded = 250_000 // values, or runs of bytesPerValue in a text, that variables add
	maxVariable = 1 << 10 // bytes between the braces

	bytesPerValue = 64
)

// variableStart tells the framework's variables from those of Fn::Sub, whose AWS:: has two colons.
var variableStart = lazy.NewRegexp(`\$\{ *(?:file\(|[a-z]\w*(?:\([^)]*\))?:[^:])`)

// A resolver replaces the framework's variables in a tree. It leaves the tree that it is given alone.
type resolver struct {
	store    *source.Store // nil for a fragment, like root
	dir      string
	root     *tree.Node
	files    map[string]*tree.Node
	included []*source.File

	open     []string // the variables that are being resolved
	expanded int
}

func newResolver(store *source.Store, dir string, root *tree.Node) *resolver {
	return &resolver{store: store, dir: dir, root: root, files: map[string]*tree.Node{}}
}

func (r *resolver) resolve(node *tree.Node) *tree.Node {
	switch {
	case node == nil:
		return nil
	case len(r.open) > 0:
		if r.expanded += 1 + len(node.Text)/bytesPerValue; r.expanded > maxExpanded {
			return unknown(node.Span)
		}
	}
	if node.Is(tree.String) {
		return r.resolveText(node)
	}
	resolved := *node
	resolved.Items, resolved.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range node.Items {
		resolved.Items[i] = r.resolve(item)
	}
	for i, field := range node.Fields {
		resolved.Fields[i].Value = r.resolve(field.Value)
	}
	if function, argument := resolved.Function(); function == "Fn::Sub" && argument.Is(tree.List) && len(argument.Items) > 0 {
		argument.Items[0] = asSubText(argument.Items[0])
	} else if function == "Fn::Sub" {
		resolved.Fields[0].Value = asSubText(argument)
	}
	return &resolved
}

// resolveText returns the value of a string: that of the variable if it is just one, and else its pieces joined.
func (r *resolver) resolveText(node *tree.Node) *tree.Node {
	var pieces []*tree.Node
	rest := node.Text
	for strings.Contains(rest, "${") {
		start := variableStart.FindStringIndex(rest)
		if start == nil {
			break
		}
		end := start[0] + closingBrace(rest[start[0]:])
		if end < start[0] {
			break
		}
		if start[0] > 0 {
			pieces = append(pieces, text(node.Span, rest[:start[0]]))
		}
		pieces, rest = append(pieces, r.variable(rest[start[0]+len("${"):end], node.Span)), rest[end+1:]
	}
	switch {
	case len(pieces) == 0:
		return node
	case len(pieces) == 1 && rest == "":
		whole := *pieces[0]
		whole.Shared = true // it is written elsewhere, so no edit can be placed by it
		return &whole
	}
	joined := join(node.Span, append(pieces, text(node.Span, rest))...)
	joined.Style, joined.Shared = node.Style, true
	return joined
}

// closingBrace returns the index of the brace that closes the first one, or -1.
func closingBrace(text string) int {
	depth := 0
	for i := range min(len(text), maxVariable) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// join makes one string of pieces that are all known, and else an Fn::Join.
func join(at source.Span, pieces ...*tree.Node) *tree.Node {
	var known strings.Builder
	for _, piece := range pieces {
		if !piece.IsScalar() {
			return record(at, "Fn::Join", list(at, text(at, ""), list(at, pieces...)))
		}
		known.WriteString(piece.Text)
	}
	return text(at, known.String())
}

// asSubText turns joined pieces back into the one string that Fn::Sub takes, with a variable of
// its own for each piece that is not known.
func asSubText(node *tree.Node) *tree.Node {
	if function, _ := node.Function(); function != "Fn::Join" {
		return node
	}
	var out strings.Builder
	for _, piece := range node.Get("Fn::Join").At(1).Elements() {
		if out.WriteString(piece.Scalar()); !piece.IsScalar() {
			out.WriteString("${...}")
		}
	}
	return &tree.Node{Kind: tree.String, Style: node.Style, Text: out.String(), Span: node.Span}
}

// variable returns the value of what stands between the braces.
func (r *resolver) variable(expression string, at source.Span) *tree.Node {
	return r.within(expression, at, func() *tree.Node { return r.resolve(r.target(expression, at)) })
}

// within does the work for a variable, unless that leads back to itself or passes a bound.
func (r *resolver) within(expression string, at source.Span, work func() *tree.Node) *tree.Node {
	if r.expanded++; len(r.open) >= maxDepth || r.expanded > maxExpanded || slices.Contains(r.open, expression) {
		return unknown(at)
	}
	r.open = append(r.open, expression)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	return work()
}

// target returns what a variable stands for, as that is written: the first alternative that is set.
func (r *resolver) target(expression string, at source.Span) *tree.Node {
	for rest, more := expression, true; more; {
		var alternative string
		alternative, rest, more = cutAlternative(rest)
		if node := r.alternative(strings.TrimSpace(alternative), at); node != nil {
			return node
		}
	}
	return unknown(at)
}

// behind returns what a node that is just a variable stands for, or else the node. It resolves
// nothing inside, as the values of a map may refer to each other.
func (r *resolver) behind(node *tree.Node) *tree.Node {
	written := node.Scalar()
	if !strings.HasPrefix(written, "${") || closingBrace(written) != len(written)-1 {
		return node
	}
	expression := written[len("${") : len(written)-1]
	return r.within(written, node.Span, func() *tree.Node { return r.behind(r.target(expression, node.Span)) })
}

func cutAlternative(text string) (first, rest string, found bool) {
	depth, quote := 0, rune(0)
	for i, c := range text {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
		case c == ',' && depth == 0:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// alternative returns nil for what is certain not to be set.
func (r *resolver) alternative(written string, at source.Span) *tree.Node {
	resolved := r.resolve(text(at, written))
	switch {
	case strings.HasPrefix(written, "${"):
		return resolved
	case !resolved.IsScalar():
		return unknown(at)
	}
	address := resolved.Text
	if keys, ok := strings.CutPrefix(address, "self:"); ok && r.root != nil {
		return r.lookUp(r.root, keys, at)
	}
	if rest, ok := strings.CutPrefix(address, "file("); ok && r.store != nil {
		name, keys, _ := strings.Cut(rest, ")")
		return r.lookUp(r.file(strings.Trim(name, `'" `), at), strings.TrimPrefix(keys, ":"), at)
	}
	if _, err := strconv.ParseFloat(address, 64); err == nil {
		return &tree.Node{Kind: tree.Number, Text: address, Span: at}
	}
	if unquoted := strings.Trim(address, `'"`); unquoted != address {
		return text(at, unquoted)
	}
	return unknown(at)
}

func (r *resolver) lookUp(node *tree.Node, keys string, at source.Span) *tree.Node {
	// The command line overrides these.
	if node == r.root && (keys == "provider.stage" || keys == "provider.region") {
		return unknown(at)
	}
	for key := range strings.FieldsFuncSeq(keys, func(c rune) bool { return c == '.' }) {
		node = r.behind(node)
		index, err := strconv.Atoi(key)
		switch {
		case node.Is(tree.List) && err == nil:
			node = node.At(index)
		case node == nil || isRecord(node):
			node = node.Get(key)
		default:
			return unknown(at)
		}
	}
	return node
}

// file returns the document of a YAML or JSON file. Any other is a program, whose result is unknown.
func (r *resolver) file(name string, at source.Span) *tree.Node {
	path := filepath.Join(r.dir, filepath.FromSlash(name))
	if _, read := r.files[path]; !read && slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path)) {
		r.files[path] = nil
		if file, err := r.store.Read(path, source.MaxTemplateSize); err == nil {
			if documents, _ := tree.Parse(file); len(documents) > 0 {
				r.files[path], r.included = documents[0], append(r.included, file)
			}
		}
	}
	if r.files[path] == nil {
		return unknown(at)
	}
	return r.files[path]
}
