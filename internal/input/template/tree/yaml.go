package tree

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// maxAliasExpansion is how many values aliases may add to a file. Long text counts as several.
const maxAliasExpansion = 250_000

const bytesPerValue = 64

// A converter turns the YAML library's nodes into ours.
type converter struct {
	locator
	file    *source.File
	nodes   arena
	anchors map[*yaml.Node]anchor
	end     int // of the text that was converted last

	size, expanded int // values so far, and those among them that aliases added
	depth, deepest int
	err            *Error
}

// An anchor is a node that aliases may repeat, with what each repetition adds.
type anchor struct {
	node         *Node
	size, height int
}

func parseYAML(file *source.File, content string) ([]*Node, *Error) {
	if root := readQuickly(file, content); root != nil {
		return []*Node{root}, nil
	}
	return parseWithLibrary(file, content)
}

func parseWithLibrary(file *source.File, content string) ([]*Node, *Error) {
	limits := loaderlimits.New(loaderlimits.DepthValue(source.MaxNesting))
	loader, err := yaml.NewLoader(strings.NewReader(content), yaml.WithPlugin(limits))
	c := &converter{locator: locator{content: content, line: 1, column: 1}, file: file, anchors: map[*yaml.Node]anchor{}}
	var documents []*Node
	for err == nil && c.err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && len(document.Content) > 0 {
			documents = append(documents, c.convert(document.Content[0]))
		}
	}
	switch {
	case c.err != nil:
		return nil, c.err
	case errors.Is(err, io.EOF):
		return documents, nil
	}
	if failure, ok := errors.AsType[*yaml.LoadError](err); ok && strings.Contains(failure.Message, "comment without preceding whitespace") {
		if masked := maskTightComments(content); masked != content {
			return parseWithLibrary(file, masked)
		}
	}
	return nil, explainYAML(file, err)
}

// tightComment matches a line whose comment starts straight after a quoted value, a bracket or the
// header of a block. The specification wants a space there, but the common parsers do not.
var tightComment = lazy.NewRegexp(`(?m)^((?:[^'"#\r\n]|'[^'\r\n]*'|"(?:[^"\\\r\n]|\\.)*")*?(?:'[^'\r\n]*'|"(?:[^"\\\r\n]|\\.)*"|[\]},]|[:-] +[|>][-+0-9]*))(#[^\r\n]*)`)

func maskTightComments(content string) string {
	masked := []byte(content)
	for _, match := range tightComment.FindAllStringSubmatchIndex(content, -1) {
		for i := match[4]; i < match[5]; i++ {
			masked[i] = ' '
		}
	}
	return string(masked)
}

func explainYAML(file *source.File, err error) *Error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Line: 1, Message: "invalid YAML: " + err.Error()}
	}
	line := min(failure.Mark.Line, file.LineCount())
	if line == 0 {
		line = file.Position(failure.Mark.Index).Line
	}
	if strings.Contains(failure.Message, "exceeded max depth") {
		return tooDeep(line)
	}
	message := "invalid YAML: " + failure.Message
	if from := failure.ContextMark.Line; from > 0 && from != line && failure.ContextMsg != "" {
		message += fmt.Sprintf(" (%s from line %d)", failure.ContextMsg, from)
	}
	return &Error{Line: line, Message: message + invisibleCause(file, line)}
}

// invisibleCause names the white space that breaks YAML and that the reader cannot see.
func invisibleCause(file *source.File, line int) string {
	if strings.HasPrefix(strings.TrimLeft(file.Line(line).Text(), " "), "\t") {
		return "; the line is indented with a tab"
	}
	for number := line; number >= max(line-1, 1); number-- {
		if strings.Contains(file.Line(number).Text(), "\u00a0") {
			return fmt.Sprintf("; line %d has a no-break space", number)
		}
	}
	return ""
}

func (c *converter) fail(err *Error) *Node {
	if c.err == nil {
		c.err = err
	}
	return c.nodes.new(Node{})
}

func (c *converter) span(start, end int) source.Span {
	return source.Span{File: c.file, Start: start, End: max(start, end)}
}

func (c *converter) convert(in *yaml.Node) *Node {
	switch {
	case c.err != nil:
		return c.fail(c.err)
	case in.Kind == yaml.AliasNode:
		return c.alias(in)
	case in.Anchor == "":
		return c.tagged(in)
	}
	size, deepest := c.size, c.deepest
	c.deepest = c.depth
	node := c.tagged(in)
	c.anchors[in] = anchor{node, c.size - size, c.deepest - c.depth}
	c.deepest = max(c.deepest, deepest)
	return node
}

func (c *converter) alias(in *yaml.Node) *Node {
	target, complete := c.anchors[in.Alias]
	c.end = min(c.seek(in.Line, in.Column)+len("*")+len(in.Value), len(c.content))
	c.size += target.size
	c.expanded += target.size
	c.deepest = max(c.deepest, c.depth+target.height)
	switch {
	case !complete:
		return c.fail(&Error{in.Line, fmt.Sprintf("the YAML alias *%s is a cycle: it is inside its own anchor", in.Value), true})
	case c.expanded > maxAliasExpansion:
		return c.fail(&Error{in.Line, fmt.Sprintf("YAML aliases expand past the limit of %d values", maxAliasExpansion), true})
	case c.deepest > source.MaxNesting:
		return c.fail(tooDeep(in.Line))
	}
	share(target.node)
	return target.node
}

func share(node *Node) {
	if node.Shared {
		return
	}
	node.Shared = true
	for _, item := range node.Items {
		share(item)
	}
	for _, field := range node.Fields {
		share(field.Key)
		share(field.Value)
	}
}

// tagged converts a node, and wraps it in a map if it has a function's tag.
func (c *converter) tagged(in *yaml.Node) *Node {
	start := c.seek(in.Line, in.Column)
	c.size += 1 + len(in.Value)/bytesPerValue
	var node *Node
	if in.Kind == yaml.ScalarNode {
		node = c.scalar(in, start)
	} else {
		node = c.collection(in, start)
	}
	name := strings.TrimPrefix(in.Tag, "!")
	if in.Style&yaml.TaggedStyle == 0 || strings.HasPrefix(name, "!") {
		return node
	}
	return c.nodes.function(functionOf(name), node, c.span(start, c.end))
}

// functionOf returns the function that a tag stands for.
func functionOf(tag string) string {
	if tag == "Ref" || tag == "Condition" || strings.HasPrefix(tag, "Rain::") || strings.HasPrefix(tag, "Fn::") {
		return tag
	}
	return "Fn::" + tag
}

func (c *converter) scalar(in *yaml.Node, start int) *Node {
	node := c.nodes.new(Node{Kind: String, Text: in.Value})
	switch {
	case in.Style&yaml.SingleQuotedStyle != 0:
		node.Style = SingleQuoted
	case in.Style&yaml.DoubleQuotedStyle != 0:
		node.Style = DoubleQuoted
	case in.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		node.Style = Block
	}
	switch in.Tag {
	case "!!null":
		node.Kind = Null
	case "!!int", "!!float":
		node.Kind = Number
	case "!!bool":
		node.Kind = Bool
	case "!!str":
		if in.Style == 0 && isOldBool(in.Value) {
			node.Kind = Bool
		}
	}
	if in.Style == 0 && in.Anchor == "" && strings.HasPrefix(c.content[start:], in.Value) {
		c.end = start + len(in.Value) // most scalars are one plain line
	} else {
		start, c.end = c.scalarExtent(start, node)
	}
	node.Span = c.span(start, c.end)
	return node
}

// isOldBool reports the booleans of YAML 1.1, which is the version that CloudFormation reads.
func isOldBool(text string) bool {
	switch text {
	case "yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF":
		return true
	}
	return false
}

func (c *converter) collection(in *yaml.Node, start int) *Node {
	c.depth++
	defer func() { c.depth-- }()
	if c.deepest = max(c.deepest, c.depth); c.depth > source.MaxNesting {
		return c.fail(tooDeep(in.Line))
	}
	body := start
	if in.Anchor != "" || in.Style&yaml.TaggedStyle != 0 {
		body = c.skipBlank(c.skipProperties(start))
	}
	node := c.nodes.new(Node{Kind: List, Style: Block})
	c.end = min(body+1, len(c.content))
	templated := false
	if in.Kind == yaml.MappingNode {
		node.Kind = Map
		node.Fields, templated = c.fields(in)
	} else {
		node.Items = make([]*Node, len(in.Content))
		for i, item := range in.Content {
			node.Items[i] = c.convert(item)
		}
	}
	if in.Style&yaml.FlowStyle != 0 {
		node.Style = Flow
		c.end = c.flowEnd(body, c.end)
	}
	node.Span = c.span(body, c.end)
	if written := node.Span.Text(); templated && strings.HasPrefix(written, "{{resolve:") {
		return c.nodes.new(Node{Kind: String, Text: written, Span: node.Span}) // a dynamic reference without quotes
	}
	if templated {
		return c.nodes.function(Templated, node, c.span(start, c.end))
	}
	return node
}

// fields converts the entries of a map. A key that is itself a map is how YAML reads {{ x }}.
func (c *converter) fields(in *yaml.Node) (fields []Field, templated bool) {
	fields = make([]Field, 0, len(in.Content)/2)
	var merged []Field
	for i := 0; i+1 < len(in.Content); i += 2 {
		key, value := c.convert(in.Content[i]), c.convert(in.Content[i+1])
		switch {
		case in.Content[i].Tag == "!!merge":
			sources := value.Elements()
			for j := len(sources) - 1; j >= 0; j-- { // the first source wins
				merged = append(merged, sources[j].Fields...)
			}
		case key.Kind == Map || key.Kind == List:
			templated = true
		default:
			fields = append(fields, Field{key, value})
		}
	}
	if merged != nil {
		fields = append(merged, fields...)
	}
	return lastWins(fields), templated
}
