package js

import "github.com/crlint/crlint/internal/interp/ir"

// Node links ES modules before it runs any, and refuses one that asks for a name which another does not export.

// exportedNames returns the names that a file's export statements give.
func (l *lowerer) exportedNames() map[string]bool {
	exported := map[string]bool{}
	for _, n := range l.Root.Named() {
		switch {
		case !n.Is("export_statement"):
		case n.Has("default"):
			exported["default"] = true
		case n.Get("declaration") != nil:
			for _, name := range l.boundNames(n.Get("declaration")) {
				exported[name] = true
			}
		case n.Find("namespace_export") != nil:
			clause := n.Find("namespace_export")
			exported[l.specifier(clause.Children[len(clause.Children)-1])] = true
		case n.Has("*"):
			exported[anyExport] = true
		default:
			for _, specifier := range n.Find("export_clause").Named() {
				exported[l.specifier(localName(specifier))] = true
			}
		}
	}
	return exported
}

// anyExport stands for what "export *" passes on, which is never the default.
const anyExport = "*"

// MayExport reports whether an ES module can have an export.
func MayExport(module *ir.Module, name string) bool {
	return module.ExportedNames == nil || module.ExportedNames[name] || module.ExportedNames[anyExport] && name != "default"
}
