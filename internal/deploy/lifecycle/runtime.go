package lifecycle

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/model"
)

// A runtimeName is a Lambda runtime identifier, taken apart. The numbers are 0 if unknown.
type runtimeName struct {
	name         string
	family       string // "python", "nodejs", "provided"
	major, minor int
}

func parseRuntime(name string) runtimeName {
	runtime := runtimeName{name: name, family: name}
	if i := strings.IndexAny(name, "0123456789."); i >= 0 {
		major, minor, _ := strings.Cut(name[i:], ".")
		runtime.family = name[:i]
		runtime.major, _ = strconv.Atoi(major)
		runtime.minor, _ = strconv.Atoi(minor)
	}
	return runtime
}

func (n runtimeName) isPython3() bool { return n.family == "python" && n.major == 3 }

// chooseRuntime settles the language: by the Runtime setting, or else by the code.
func (r *run) chooseRuntime() error {
	function := r.life.Function
	choices := function.Runtime.Alternatives()
	known, _, hasGap := strings.Cut(choices[0].Text, "${")
	r.runtime = parseRuntime(known)
	if len(choices) > 1 || hasGap {
		r.runtime = runtimeName{family: r.runtime.family}
	}
	switch r.runtime.family {
	case "python":
		r.life.Language = ir.Python
	case "nodejs":
		r.life.Language = ir.JavaScript
	case "go":
		r.life.Language = ir.Go
	case "", "provided":
		r.life.Language = r.languageOfCode(function.Code)
	}
	switch {
	case r.life.Language != 0:
		return nil
	case r.runtime.name == "" || r.runtime.family == "provided":
		return unseen("the function's code holds no Python, JavaScript, TypeScript or Go source", r.mapRemedy())
	}
	return unseen("the runtime "+r.runtime.name+" is not supported", "crlint evaluates Python, JavaScript, TypeScript and Go")
}

func (r *run) mapRemedy() string {
	return "map " + r.life.Function.ID + " to its source under handlers in .crlint.yaml"
}

func (r *run) languageOfCode(code model.Code) ir.Language {
	if code.Inline != nil {
		if strings.Contains(code.Inline.Content, "exports") && !strings.Contains(code.Inline.Content, "def ") {
			return ir.JavaScript
		}
		return ir.Python
	}
	names := []string{code.Entry}
	entries, _ := r.store.ReadDir(code.Dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range names {
		switch extension := filepath.Ext(name); {
		case extension == ".go":
			return ir.Go
		case r.runtime.family == "provided":
		case extension == ".py":
			return ir.Python
		case extension == ".js", extension == ".mjs", extension == ".cjs", extension == ".ts":
			return ir.JavaScript
		}
	}
	return 0
}
