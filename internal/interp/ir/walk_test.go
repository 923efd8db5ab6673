package ir_test

import (
	"slices"
	"testing"

	"github.com/crlint/crlint/internal/interp/ir"
)

func TestWalk(t *testing.T) {
	var at ir.At
	function := &ir.Func{
		Params: []ir.Param{{Var: &ir.Var{Name: "p"}, Default: at.Text("default")}, {Var: &ir.Var{Name: "q"}}},
		Body:   []ir.Stmt{&ir.Do{X: at.Text("body")}},
	}
	record := &ir.Record{Entries: []ir.Entry{{Key: at.Text("key"), Value: at.Text("value")}}}
	root := &ir.Do{X: at.Call(at.Text("callee"), record, function, at.Text("last"))}
	strings := func(entersFunctions bool) (found []string) {
		ir.Walk(root, func(node ir.Node) bool {
			if text, ok := node.(*ir.String); ok {
				found = append(found, text.Value)
			}
			return entersFunctions || node != ir.Node(function)
		})
		return found
	}
	if got, want := strings(true), []string{"callee", "key", "value", "default", "body", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := strings(false), []string{"callee", "key", "value", "last"}; !slices.Equal(got, want) {
		t.Errorf("without the function, got %v, want %v", got, want)
	}
}

func TestWalkPassesOverNil(t *testing.T) {
	for _, node := range []ir.Node{nil, (*ir.Func)(nil)} {
		ir.Walk(node, func(ir.Node) bool {
			t.Errorf("%#v was visited", node)
			return true
		})
	}
}
