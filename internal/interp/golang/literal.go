package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// Zero values and copies are spelled out this far. A field that is left out reads as zero anyway.
const (
	maxStructDepth = 3
	maxZeroItems   = 16
)

// composite lowers a literal. Elided is the type that an enclosing literal gives it.
func (l *lowerer) composite(e *ast.CompositeLit, elided types.Type) ir.Expr {
	t := elided
	if e.Type != nil || t == nil {
		t = l.typeOf(e.Type)
	}
	t = pointee(t)
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		return l.structLiteral(e, t, underlying)
	case *types.Map:
		return l.mapLiteral(e, t, underlying.Key(), underlying.Elem())
	case *types.Slice:
		return l.listLiteral(e, underlying.Elem())
	case *types.Array:
		return l.listLiteral(e, underlying.Elem())
	}
	if array, ok := e.Type.(*ast.ArrayType); ok {
		return l.listLiteral(e, l.typeOf(array.Elt))
	}
	// The type is out of view, so the elements must tell its shape.
	if len(e.Elts) > 0 {
		first, isKeyed := e.Elts[0].(*ast.KeyValueExpr)
		if !isKeyed {
			return l.listLiteral(e, nil)
		}
		if name, ok := first.Key.(*ast.Ident); !ok || !name.IsExported() {
			return l.mapLiteral(e, t, nil, nil)
		}
	}
	return l.structLiteral(e, t, types.NewStruct(nil, nil))
}

func (l *lowerer) element(e ast.Expr, t types.Type) ir.Expr {
	if inner, ok := e.(*ast.CompositeLit); ok {
		return l.inInterface(e, l.composite(inner, t))
	}
	return l.valueFor(e, shape{results: 1})
}

func (l *lowerer) structLiteral(e *ast.CompositeLit, t types.Type, fields *types.Struct) ir.Expr {
	record := &ir.Record{At: l.at(e), Type: l.irType(t)}
	given := map[string]bool{}
	for i, element := range e.Elts {
		at, name := l.at(element), ""
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			at, name, element = l.at(pair.Key), types.ExprString(pair.Key), pair.Value
		} else if i < fields.NumFields() {
			name = fields.Field(i).Name()
		}
		given[name] = true
		record.Entries = append(record.Entries, ir.Entry{Key: at.Text(name), Value: l.traceNil(l.element(element, nil))})
	}
	record.Entries = append(record.Entries, l.describerFields(record.At, t, 0)...)
	if !l.isExternal(t) {
		for field := range fields.Fields() {
			if !given[field.Name()] {
				record.Entries = append(record.Entries, ir.Entry{Key: record.Text(field.Name()), Value: l.traceNil(l.zero(record.At, field.Type(), 1))})
			}
		}
	}
	return record
}

// checkSkipped finds the types in a value of a map, which the checker skips if the key is out of view.
func (l *lowerer) checkSkipped(value ast.Expr) {
	if _, wasChecked := l.info.Types[value]; !wasChecked {
		_ = types.CheckExpr(l.module.loader.fset, l.pkg.Types, value.Pos(), value, l.info) // on an error they stay unknown
	}
}

func (l *lowerer) mapLiteral(e *ast.CompositeLit, t, key, value types.Type) ir.Expr {
	record := &ir.Record{At: l.at(e), Type: l.mapType(t)}
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			l.checkSkipped(pair.Value)
			record.Entries = append(record.Entries, ir.Entry{Key: l.element(pair.Key, key), Value: l.element(pair.Value, value)})
		}
	}
	return record
}

func (l *lowerer) listLiteral(e *ast.CompositeLit, item types.Type) ir.Expr {
	list := &ir.List{At: l.at(e)}
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if position, ok := l.folded(pair.Key).(*ir.Number); !ok || int(position.Value) != len(list.Items) {
				// From here on the items stand for any position.
				list.Items = append(list.Items, ir.Arg{Value: &ir.Opaque{At: l.at(pair.Key)}, Spread: true})
			}
			element = pair.Value
		}
		list.Items = append(list.Items, ir.Arg{Value: l.element(element, item)})
	}
	// Elsewhere bytes are held as the string that they spell.
	if item != nil && len(e.Elts) > 0 && types.Identical(item, types.Typ[types.Byte]) {
		return &ir.Opaque{At: list.At, Parts: []ir.Expr{list}}
	}
	return list
}

func (l *lowerer) zero(at ir.At, t types.Type, depth int) ir.Expr {
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return l.described(at, parameter, describedZero)
	}
	if depth > maxStructDepth {
		return &ir.Undefined{At: at}
	}
	if l.isStruct(t) {
		record := &ir.Record{At: at, Type: l.irType(t), Entries: l.describerFields(at, t, depth)}
		if fields, ok := t.Underlying().(*types.Struct); ok && !l.isExternal(t) && (depth < 2 || fields.NumFields() <= maxZeroItems) {
			for field := range fields.Fields() {
				record.Entries = append(record.Entries, ir.Entry{Key: at.Text(field.Name()), Value: l.zero(at, field.Type(), depth+1)})
			}
		}
		return record
	}
	switch underlying := t.Underlying().(type) {
	case *types.Array:
		return l.zeros(at, underlying.Elem(), underlying.Len(), depth+1)
	case *types.Basic:
		switch info := underlying.Info(); {
		case info&types.IsString != 0:
			return at.Text("")
		case info&types.IsBoolean != 0:
			return &ir.Bool{At: at}
		case info&types.IsNumeric != 0:
			return &ir.Number{At: at}
		}
		return &ir.Undefined{At: at}
	}
	return &ir.Null{At: at}
}

func (l *lowerer) zeros(at ir.At, item types.Type, count int64, depth int) ir.Expr {
	// A buffer of bytes is there to be filled by code that is out of view.
	if count < 0 || count > maxZeroItems || count > 0 && types.Identical(item, types.Typ[types.Byte]) {
		return unknownList(at)
	}
	return at.List(slices.Repeat([]ir.Expr{l.zero(at, item, depth)}, int(count))...)
}

// copied returns x, or a copy of it and of the structs inside it if it is a struct.
func (l *lowerer) copied(at ir.At, x ir.Expr, t types.Type, depth int) ir.Expr {
	if _, isArray := t.Underlying().(*types.Array); !isArray && !l.isStruct(t) {
		return x
	}
	x = &ir.Unary{At: at, Op: ir.Copy, X: x}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || l.isExternal(t) || depth == maxStructDepth-1 {
		return x
	}
	var block *ir.Block
	for field := range fields.Fields() {
		if !l.isStruct(field.Type()) {
			continue
		}
		if block == nil {
			held := l.scope.Temp()
			block = &ir.Block{At: at, Body: []ir.Stmt{at.Set(held, x)}, Result: at.Use(held)}
			x = block
		}
		inner := &ir.Attr{At: at, X: block.Result, Name: field.Name()}
		block.Body = append(block.Body, at.Store(inner, l.copied(at, inner, field.Type(), depth+1)))
	}
	return x
}
