package tree

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crlint/crlint/internal/source"
)

type jsonParser struct {
	file    *source.File
	content string
	decoder *jsontext.Decoder
	nodes   arena
	fields  []Field // of the maps that are open
}

func parseJSON(file *source.File, content string) (*Node, *Error) {
	decoder := jsontext.NewDecoder(bytes.NewBufferString(content), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := &jsonParser{file: file, content: content, decoder: decoder}
	root, err := p.value()
	if err != nil {
		return nil, p.explain(err)
	}
	if rest := skipSpace(content, p.offset()); rest < len(content) {
		return nil, &Error{Line: file.Position(rest).Line, Message: "invalid JSON: text after the end of the document"}
	}
	return root, nil
}

func (p *jsonParser) offset() int { return int(p.decoder.InputOffset()) }

func (p *jsonParser) explain(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	offset := p.offset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err != nil {
		offset, err = int(syntax.ByteOffset), syntax.Err
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return &Error{Line: p.file.Position(offset).Line, Message: "invalid JSON: " + err.Error()}
}

func (p *jsonParser) value() (*Node, error) {
	kind := p.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		return p.collection(kind)
	}
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	start, end := p.offset()-len(raw), p.offset()
	node := p.nodes.new(Node{Text: p.content[start:end], Span: source.Span{File: p.file, Start: start, End: end}})
	switch kind {
	case '"':
		node.Kind, node.Style, node.Text = String, DoubleQuoted, p.content[start+1:end-1]
		if strings.Contains(node.Text, `\`) {
			// The only error left is a lone surrogate, which becomes U+FFFD.
			text, _ := jsontext.AppendUnquote(nil, raw)
			node.Text = string(text)
		}
	case '0':
		node.Kind = Number
	case 't', 'f':
		node.Kind = Bool
	}
	return node, nil
}

func (p *jsonParser) collection(open jsontext.Kind) (*Node, error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return nil, err
	}
	if p.decoder.StackDepth() > source.MaxNesting {
		return nil, tooDeep(p.file.Position(p.offset()).Line)
	}
	node := p.nodes.new(Node{Kind: List, Style: Flow, Span: source.Span{File: p.file, Start: p.offset() - 1}})
	base := len(p.fields)
	for kind := p.decoder.PeekKind(); kind != '}' && kind != ']'; kind = p.decoder.PeekKind() {
		first, err := p.value()
		if err != nil {
			return nil, err
		}
		if open == '[' {
			node.Items = append(node.Items, first)
			continue
		}
		value, err := p.value()
		if err != nil {
			return nil, err
		}
		p.fields = append(p.fields, Field{first, value})
	}
	if open == '{' {
		node.Kind, node.Fields = Map, lastWins(slices.Clone(p.fields[base:]))
		p.fields = p.fields[:base]
	}
	_, err := p.decoder.ReadToken()
	node.Span.End = p.offset()
	return node, err
}
