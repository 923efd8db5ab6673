package ir

import (
	"reflect"

	"github.com/crlint/crlint/internal/source"
)

// A Node is an Expr or a Stmt.
type Node interface{ Pos() source.Span }

// Walk visits a node and, wherever visit returns true, the nodes inside it, in the order of their fields.
// It goes by reflection, so a new kind of node needs no case here.
func Walk(node Node, visit func(Node) bool) {
	if value := reflect.ValueOf(node); value.IsValid() && !value.IsNil() && visit(node) {
		walkParts(value.Elem(), visit)
	}
}

func walkParts(value reflect.Value, visit func(Node) bool) {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			walkParts(value.Field(i), visit)
		}
	case reflect.Slice:
		for i := range value.Len() {
			walkParts(value.Index(i), visit)
		}
	case reflect.Interface, reflect.Pointer:
		// Variables, labels, types and files are no nodes, and can lead round in a circle.
		if node, ok := reflect.TypeAssert[Node](value); ok {
			Walk(node, visit)
		}
	default:
	}
}
