package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// The intrinsics that a traced module calls.
const (
	// Written (value) gives its argument: a nil, or a string constant that could be code.
	// The call's span is where that was written.
	Written ir.Intrinsic = "%written"
	// Embed (path) gives the content of a file that is embedded as a string or bytes.
	Embed ir.Intrinsic = "%embed"
	// EmbedFS (directory) gives an embed.FS whose paths start there.
	EmbedFS ir.Intrinsic = "%embedfs"
)

// unreadFile (pattern) stands for an embedded file where there is no trace.
const unreadFile ir.Intrinsic = "%unreadfile"

func standForFile(l *stdlib.Library, c *eval.Call) eval.Results {
	pattern, _ := eval.TextOf(c.Arg(0))
	return c.Return(l.Data(l.Uncomputed(c.State, c.Span, "embedding "+pattern)))
}

// A Trace leads from values back to the source that wrote them. Its zero value is ready to use.
type Trace struct {
	texts map[source.Span]*source.Text
}

// Text returns the string constant of a call of Written, or nil.
func (t *Trace) Text(call source.Span) *source.Text { return t.texts[call] }

func (l *lowerer) traceNil(e ir.Expr) ir.Expr {
	if null, ok := e.(*ir.Null); ok && l.module.Trace != nil {
		return null.Intrinsic(Written, null)
	}
	return e
}

func (l *lowerer) traceText(text *ir.String, e ast.Expr) ir.Expr {
	t := l.module.Trace
	if t == nil || !strings.ContainsAny(text.Value, " \n(=") {
		return text
	}
	var built source.TextBuilder
	if !l.spell(&built, l.pkg, e, 0) || built.Text().Content != text.Value {
		built = source.TextBuilder{}
		built.Write(text.Value, text.Span)
	}
	if t.texts == nil {
		t.texts = map[source.Span]*source.Text{}
	}
	t.texts[text.Span] = built.Text()
	return text.Intrinsic(Written, text)
}

// spell appends the literals that a constant string expression of a package is made of.
func (l *lowerer) spell(built *source.TextBuilder, pkg *Package, e ast.Expr, depth int) bool {
	if depth > source.MaxNesting || built.Len() > source.MaxHandlerSize {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return e.Kind == token.STRING && decodeString(built, pkg.fileAt(e.Pos()).Span(e))
	case *ast.BinaryExpr:
		return l.spell(built, pkg, e.X, depth+1) && l.spell(built, pkg, e.Y, depth+1)
	case *ast.CallExpr:
		return len(e.Args) == 1 && l.spell(built, pkg, e.Args[0], depth+1)
	case *ast.SelectorExpr:
		return l.spell(built, pkg, e.Sel, depth+1)
	case *ast.Ident:
		if c, ok := pkg.Info.Uses[e].(*types.Const); ok && c.Pkg() != nil {
			if owner := l.module.Own(c.Pkg().Path()); owner != nil {
				return l.spell(built, owner, definition(owner, c), depth+1)
			}
		}
	}
	return false
}

// definition returns the expression that a constant is declared with, or nil.
func definition(pkg *Package, c *types.Const) (value ast.Expr) {
	file := pkg.fileAt(c.Pos())
	if file == nil {
		return nil
	}
	ast.Inspect(file.File, func(node ast.Node) bool {
		if spec, ok := node.(*ast.ValueSpec); ok {
			for i, name := range spec.Names {
				if name.Pos() == c.Pos() && i < len(spec.Values) {
					value = spec.Values[i]
				}
			}
		}
		return node != nil && node.Pos() <= c.Pos() && c.Pos() < node.End()
	})
	return value
}

func decodeString(built *source.TextBuilder, literal source.Span) bool {
	content := literal.File.Content
	isRaw := content[literal.Start] == '`'
	for at, end := literal.Start+1, literal.End-1; at < end; {
		next := source.Span{File: literal.File, Start: at, End: at + 1}
		switch {
		case isRaw && content[at] == '\r':
		case isRaw || content[at] != '\\':
			built.Copy(next)
		default:
			char, multibyte, tail, err := strconv.UnquoteChar(content[at:end], '"')
			if err != nil {
				return false
			}
			next.End = end - len(tail)
			if multibyte {
				built.Write(string(char), next)
			} else {
				built.Write(string([]byte{byte(char)}), next)
			}
		}
		at = next.End
	}
	return true
}

// embedded lowers a variable with a go:embed directive. It returns nil for any other.
func (l *lowerer) embedded(decl *ast.GenDecl, spec *ast.ValueSpec) []ir.Stmt {
	pattern, ok := embedPattern(decl.Doc, spec.Doc)
	if !ok || len(spec.Values) > 0 {
		return nil
	}
	at := l.at(spec)
	var value ir.Expr
	switch {
	case l.module.Trace == nil:
		value = at.Intrinsic(unreadFile, at.Text(pattern))
	case qualifiedName(l.typeOf(spec.Type)) == "embed.FS":
		value = at.Intrinsic(EmbedFS, at.Text(l.pkg.Dir))
	default:
		value = at.Intrinsic(Embed, at.Text(filepath.Join(l.pkg.Dir, filepath.FromSlash(pattern))))
	}
	return []ir.Stmt{l.store(spec.Names[0], value, true)}
}

func embedPattern(groups ...*ast.CommentGroup) (string, bool) {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if pattern, ok := strings.CutPrefix(comment.Text, "//go:embed "); ok {
				return strings.Trim(strings.TrimSpace(pattern), "\"`"), true
			}
		}
	}
	return "", false
}
