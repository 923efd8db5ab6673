package eval

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
)

// An Importer finds the modules that a program imports.
type Importer interface {
	// Import resolves an import. In Go, from may be nil: paths are absolute.
	Import(from *ir.Module, imp *ir.Import) Imported
	// Submodule returns a module inside a Python package, or nil.
	Submodule(parent *ir.Module, name string) *ir.Module
}

// Imported is what an import leads to: a module of the program, or else a library.
type Imported struct {
	Module  *ir.Module
	Library string // the library's path
	// Missing is set when the import is certain to fail, which a guard can catch.
	Missing bool
}

// A Module is a module of the program.
type Module struct {
	*ir.Module
	scope  *scope
	loaded addr // holds what importers see, once loading has begun

	functions map[*ir.Var]*Closure // of ir.Module.Functions, made when they are first used
}

// function returns what a variable holds if it is one of the module's Functions, or nil.
func (module *Module) function(v *ir.Var) Value {
	if module.Module == nil || module.Functions[v] == nil {
		return nil
	}
	if module.functions[v] == nil {
		// The variable's own cell is free to hold the function's properties.
		module.functions[v] = &Closure{module.Functions[v], module.scope, Ref{module.scope.address(v)}}
	}
	return module.functions[v]
}

func (m *Machine) moduleInstance(module *ir.Module) *Module {
	instance, ok := m.modules[module]
	if !ok {
		instance = &Module{Module: module, loaded: m.allocate(1), functions: map[*ir.Var]*Closure{}}
		instance.scope = &scope{frame: module.Frame, base: m.allocate(module.Frame.Size), module: instance, callbacks: m.callbacks}
		m.modules[module] = instance
	}
	return instance
}

// Load runs a module, unless the path has done so, and gives what importers see.
func (m *Machine) Load(st *State, module *ir.Module) Results {
	instance := m.moduleInstance(module)
	if v := st.heap.get(instance.loaded); v != nil {
		return st.Gives(m.Either(st, st.Alternatives(v)...))
	}
	if module.Exports == nil {
		st.heap.set(instance.loaded, instance)
		return m.exec(st.Gives(nil), instance.scope, module.Body).Giving(instance)
	}
	// A module that is imported in a cycle is not yet in view.
	st.heap.set(instance.loaded, m.Unread(Origins{}))
	results := m.exec(st.Gives(nil), instance.scope, module.Body)
	for i := range results {
		if results[i].Exit == returned {
			results[i].Exit = Normal
		}
	}
	return m.evalOn(results, instance.scope, module.Exports).Then(func(st *State, exports Value) Results {
		st.heap.set(instance.loaded, exports)
		return st.Gives(exports)
	})
}

func (m *Machine) evalImport(st *State, sc *scope, e *ir.Import) Results {
	if e.Form == ir.Itself {
		return st.Gives(sc.module)
	}
	imported := m.Importer.Import(sc.module.Module, e)
	switch {
	case imported.Module != nil:
		return m.Load(st, imported.Module)
	case imported.Missing && m.Guarded():
		// The program expects this, so the path has no fault.
		return st.Throws(&Exception{Classes: m.Semantics.Raises(MissingModule)})
	}
	return st.Gives(m.LibraryValue(imported.Library))
}

// Global returns a top-level variable of a module that has been loaded, or nil.
func (st *State) Global(module *Module, name string) Value {
	if global := module.Globals[name]; global != nil {
		if function := module.function(global); function != nil {
			return function
		}
		return st.Resolve(st.heap.get(module.scope.address(global)))
	}
	return nil
}

func (at Site) moduleMember(module *Module, name string) Results {
	if v := at.State.Global(module, name); v != nil {
		if at.recording != nil {
			at.recording.noteRead(at.State, module.scope.address(module.Globals[name]))
		}
		return at.Read(v, module)
	}
	if submodule := at.Importer.Submodule(module.Module, name); submodule != nil {
		return at.Load(at.State, submodule)
	}
	if v := at.starImported(at.State, module, name); v != nil {
		return at.Gives(v)
	}
	isRuntimeName := strings.HasPrefix(name, "__") // a runtime adds members such as __file__ to each module
	mayExist := module.Globals[name] != nil || module.Dynamic || len(module.Stars) > 0 || isRuntimeName
	if mayExist || at.tolerates(MissingMember) {
		return at.Gives(at.Unread(Origins{}))
	}
	return at.noSuchMember(name)
}

// starImported finds a name that "from x import *" brought from a module of the program.
func (m *Machine) starImported(st *State, module *Module, name string) Value {
	if module.Module == nil {
		return nil
	}
	for _, star := range module.Stars {
		if from := m.Importer.Import(module.Module, star).Module; from != nil {
			if v := m.Either(st, st.Global(m.moduleInstance(from), name)); v != nil {
				return v
			}
		}
	}
	return nil
}

// starImportedFromLibrary takes a name that is found nowhere else to come from "from x import *".
func (m *Machine) starImportedFromLibrary(st *State, module *Module, name string) Value {
	if module.Module == nil || len(module.Stars) == 0 {
		return nil
	}
	if library := m.Importer.Import(module.Module, module.Stars[0]).Library; library != "" && len(module.Stars) == 1 {
		owner := m.LibraryValue(library)
		if v := m.Library.Member(st, owner, name); v != nil && v != NoSuchMember {
			return v
		}
		return m.MemberOf(st, owner, name)
	}
	return m.Unread(Origins{})
}
