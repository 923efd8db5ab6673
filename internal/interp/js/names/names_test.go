package names

import (
	"testing"

	"github.com/crlint/crlint/internal/interp/eval"
)

func TestNamesByVersion(t *testing.T) {
	for what, holds := range map[string]bool{
		"fetch came with 18":                 !Node(16).HasGlobal("fetch") && Node(18).HasGlobal("fetch"),
		"an unknown version may have it":     AnyNode.HasGlobal("fetch") && Node(26).HasGlobal("fetch"),
		"a module is no global":              !Node(22).HasGlobal("https") && Node(22).HasModule("https"),
		"timers/promises came with 16":       !Node(14).HasModule("timers/promises") && Node(16).HasModule("timers/promises"),
		"replaceAll came with 16":            Node(14).HasMember("String.prototype", "replaceAll") == eval.No && Node(16).HasMember("String.prototype", "replaceAll") == eval.Yes,
		"util.isString went with 24":         Node(22).HasMember("util", "isString") == eval.Yes && Node(24).HasMember("util", "isString") == eval.No,
		"every object has toString":          Node(22).HasMember("JSON", "toString") == eval.Yes,
		"a newer version may have more":      Node(26).HasMember("JSON", "novel") == eval.Maybe,
		"an owner outside the table may too": Node(22).HasMember("axios", "novel") == eval.Maybe,
	} {
		if !holds {
			t.Error(what)
		}
	}
}
