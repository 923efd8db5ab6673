package js

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source/lazy"
)

// For an older target, esbuild spells newer syntax with helper functions. Most are run like any other
// code. Those that copy an object key by key, or step a generator by hand, would lose what is known,
// so a use of one is lowered as the syntax that it stands for. Minifying renames a helper, so it is
// known by its shape.

// helperOpenings are the starts of the helpers' shapes, as written and, where that differs, as minified.
var helperOpenings = map[string][]string{
	"__spreadValues": {
		`(_,_)=>{for(var_in_||(_={}))if(_.call(_,_))_(_,_,_[_]);if(_)for(var_of_(_))`,
		`(_,_)=>{for(var_in_||(_={}))_.call(_,_)&&_(_,_,_[_]);if(_)for(var_of_(_))`,
	},
	"__objRest": {
		`(_,_)=>{var_={};for(var_in_)if(_.call(_,_)&&_.indexOf(_)<0)_[_]=_[_];if(_!=null&&_)for(var_of_(_))`,
		`(_,_)=>{var_={};for(var_in_)_.call(_,_)&&_.indexOf(_)<0&&(_[_]=_[_]);if(_!=null&&_)for(var_of_(_))`,
	},
	"__toESM":          {`(_,_,_)=>(_=_!=null?_(_(_)):{},_(_||!_||!_.__esModule?_(_,"default",`},
	"__toCommonJS":     {`(_)=>_(_({},"__esModule",{value:true}),_)`, `_=>_(_({},"__esModule",{value:!0}),_)`},
	"__forAwait":       {`(_,_,_)=>(_=_[_("asyncIterator")])?_.call(_):(_=_[_("iterator")](),`},
	"__await":          {`function(_,_){this[0]=_;this[1]=_;}`, `function(_,_){this[0]=_,this[1]=_}`},
	"__asyncGenerator": {`(_,_,_)=>{var_=(_,_,_,_)=>{try{var_=_[_](_),_=(_=_.value)instanceof_,`},
	"__yieldStar":      {`(_)=>{var_=_[_("asyncIterator")],_=false,_,_={};`, `_=>{var_=_[_("asyncIterator")],_=!1,_,_={};`},
}

// shape returns the start of a node's text, without spaces and with _ for each variable.
func (l *lowerer) shape(n *syntax.Node) string {
	const longest = 128
	var shape strings.Builder
	n.Walk(func(n *syntax.Node) bool {
		switch {
		case shape.Len() >= longest:
			return false
		case n.Is("identifier"):
			shape.WriteByte('_')
		case len(n.Children) == 0:
			shape.WriteString(l.Text(n))
		}
		return true
	})
	return shape.String()
}

// noteHelper remembers a variable that is declared as one of the helpers.
func (l *lowerer) noteHelper(name, value *syntax.Node) {
	if !name.Is("identifier") || !isFunction(value) {
		return
	}
	shape := l.shape(value)
	for helper, openings := range helperOpenings {
		for _, opening := range openings {
			if strings.HasPrefix(shape, opening) {
				l.helpers[l.variable(l.Text(name))] = helper
			}
		}
	}
}

// helper returns the name, before minifying, of the helper that an expression names, or "".
func (l *lowerer) helper(n *syntax.Node) string {
	if len(l.helpers) == 0 || !n.Is("identifier") {
		return ""
	}
	return l.helpers[l.scope.Lookup(l.Text(n))]
}

// operandOf returns the x of helper(x) or new helper(x), or nil.
func (l *lowerer) operandOf(helper string, n *syntax.Node) *syntax.Node {
	if l.helper(n.Get("function")) != helper && l.helper(n.Get("constructor")) != helper {
		return nil
	}
	return n.Get("arguments").First()
}

// helperCall lowers the call of a helper that stands for an expression. It returns nil for any other call.
func (l *lowerer) helperCall(at ir.At, function *syntax.Node, args []*syntax.Node) ir.Expr {
	switch helper := l.helper(function); {
	case helper == "__spreadValues" && len(args) == 2:
		target, values := l.expr(args[0]), l.at(args[1]).Intrinsic(valuesOf, l.expr(args[1]))
		if literal, ok := target.(*ir.Record); ok {
			literal.Entries = append(literal.Entries, ir.Entry{Value: values})
			return literal
		}
		return at.Call(&ir.Attr{At: at, X: &ir.Builtin{At: at, Name: "Object"}, Name: "assign"}, target, values)
	case helper == "__objRest" && len(args) == 2 && args[1].Is("array"):
		var taken []ir.Expr
		for _, key := range args[1].Named() {
			taken = append(taken, l.expr(key))
		}
		return l.restOf(at, l.expr(args[0]), taken)
	case helper == "__yieldStar" && len(args) == 1:
		return l.expr(args[0])
	case helper == "__asyncGenerator" && len(args) == 3 && args[2].Is("generator_function"):
		return l.applied(at, l.lowerFunction(args[2], "", context{}), args[0], args[1])
	}
	return nil
}

// steppedTest matches the shape of "more = !(step = await iterator.next()).done", however the await is spelt.
var steppedTest = lazy.NewRegexp(`^_=!\(_=(?:await_\.next\(\)|yield_\.next\(\)|yieldnew_\(_\.next\(\)\))\)\.done;?$`)

// forAwait lowers what is made of a for await loop, and returns nil for any other loop:
//
//	for (var iterator = __forAwait(items), more, step, error; more = !(step = await iterator.next()).done; more = false)
//
// It never sets more, so the code after the loop does not close the iterator a second time.
func (l *lowerer) forAwait(n *syntax.Node, label *ir.Label, body func() []ir.Stmt) []ir.Stmt {
	declared := n.Get("initializer").Named()
	if len(declared) != 4 {
		return nil
	}
	items := l.operandOf("__forAwait", declared[0].Get("value"))
	if items == nil || !steppedTest.MatchString(l.shape(n.Get("condition"))) {
		return nil
	}
	at, scope := l.at(n), l.scope.Loop()
	item := scope.Temp()
	loop := &ir.Each{At: at, Label: label, Frame: scope.Frame, Value: item}
	loop.X = l.at(items).Intrinsic(iterableOf, &ir.Unary{At: at, Op: ir.Await, X: l.expr(items)})
	loop.Body = l.in(scope, func() []ir.Stmt {
		step := &ir.Record{At: at, Entries: []ir.Entry{{Key: at.Text("value"), Value: &ir.Unary{At: at, Op: ir.Await, X: at.Use(item)}}}}
		return append(one(at.Set(scope.Declare(l.Text(declared[2].Get("name"))), step)), body()...)
	})
	return one(loop)
}
