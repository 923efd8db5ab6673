package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// followedMethods are the special methods that the evaluator calls where Python would, and those whose call decides nothing.
var followedMethods = stdlib.SetOf(`__init__ __new__ __post_init__ __attrs_post_init__ __init_subclass__ __call__ __class_getitem__
	__enter__ __exit__ __aenter__ __aexit__ __iter__ __aiter__ __next__ __reversed__ __len__ __bool__ __contains__ __missing__
	__getitem__ __setitem__ __delitem__ __getattr__ __setattr__ __get__ __set__ __set_name__ __copy__ __deepcopy__ __str__ __repr__ __unicode__
	__eq__ __ne__ __lt__ __le__ __gt__ __ge__ __hash__ __mod__ __getstate__ __setstate__ __reduce__ __dir__ _missing_`)

func isFollowed(method string) bool {
	for _, operator := range operatorNames {
		if method == "__"+operator+"__" || method == "__i"+operator+"__" {
			return true
		}
	}
	return followedMethods[method]
}

// unfollowedMethod returns a statement that records a special method which Python may call and the evaluator does not, or nil.
func (l *lowerer) unfollowedMethod(member *syntax.Node) []ir.Stmt {
	if member.Is("decorated_definition") {
		member = member.Get("definition")
	}
	name, at := l.Text(member.Get("name")), l.at(member.Get("name"))
	isSpecial := isSpecialName(name) || name == "_generate_next_value_"
	if !member.Is("function_definition") || !isSpecial || isFollowed(name) || !at.Span.IsValid() || strings.Trim(name, "_") == "" {
		return nil
	}
	return one(&ir.Do{X: at.Intrinsic(ir.Unfollowed, at.Text("the special method "+name+" is not followed"))})
}
