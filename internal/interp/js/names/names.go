// Package names says which names each version of Node has: globals, standard modules and the
// members of the common ones. generate/run writes its table from the real runtimes.
//
// A row of the table is a key and names. A name that only some versions have is followed by the
// first and the last of those. A row is parsed when it is first asked for.
package names

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
)

//go:embed names.tsv
var table string

// An era is a range of major versions.
type era struct{ first, last int }

// covered is the era of the table.
var covered = sync.OnceValue(func() era {
	header, _, _ := strings.Cut(table, "\n")
	versions := strings.Fields(header)[1:]
	return parseEra(versions[0] + "-" + versions[len(versions)-1])
})

func parseEra(text string) (e era) {
	first, last, _ := strings.Cut(text, "-")
	e.first, _ = strconv.Atoi(first)
	e.last, _ = strconv.Atoi(last)
	return e
}

var rows = sync.OnceValue(func() map[string]func() map[string]era {
	all := map[string]func() map[string]era{}
	for line := range strings.Lines(table) {
		key, entries, _ := strings.Cut(line, "\t")
		all[key] = sync.OnceValue(func() map[string]era { return parseRow(entries) })
	}
	return all
})

func parseRow(entries string) map[string]era {
	row := map[string]era{}
	for entry := range strings.FieldsSeq(entries) {
		name, versions, isLimited := strings.Cut(entry, ":")
		if row[name] = covered(); isLimited {
			row[name] = parseEra(versions)
		}
	}
	return row
}

// A Node is a major version of Node. One that the table does not cover may have the names of any version.
type Node int

// AnyNode is a version that is not known.
const AnyNode Node = 0

func (n Node) has(key, name string) bool {
	e, exists := rows()[key]()[name]
	if all := covered(); int(n) < all.first || int(n) > all.last {
		return exists
	}
	return exists && e.first <= int(n) && int(n) <= e.last
}

// HasGlobal reports whether a name is predefined.
func (n Node) HasGlobal(name string) bool { return n.has("globals", name) }

// HasModule reports whether a module, such as "fs/promises", comes with Node and needs no "node:" before it.
func (n Node) HasModule(name string) bool { return n.has("modules", name) }

// HasMember says whether a global, a standard module or a prototype, such as "String.prototype", has a member.
func (n Node) HasMember(owner, name string) eval.Verdict {
	key := "members of " + owner
	switch {
	case rows()[key] == nil:
		return eval.Maybe
	case n.has(key, name) || n.has("members of Object.prototype", name):
		return eval.Yes
	case n != AnyNode && (int(n) < covered().first || int(n) > covered().last):
		return eval.Maybe
	}
	return eval.No
}
