// Package table reads the generated tables of internal/aws, a little at a time.
//
// An archive is a zip file of tables. A table is text with one row on each line: a key, a tab and
// a JSON value. A table is inflated when it is first asked for, and a value is decoded when it is
// read, so a run pays only for the services that its handlers call.
//
// The archives are compiled in, so a fault in one is a bug and panics.
package table

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// An Archive holds tables by name. It is safe for concurrent use.
type Archive struct {
	files  func() []*zip.File
	tables sync.Map // by name, a function that returns the table
}

// Open returns the archive with the given content, and reads none of it yet.
func Open(content string) *Archive {
	return &Archive{files: sync.OnceValue(func() []*zip.File {
		reader, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		check("the archive", err)
		return reader.File
	})}
}

// Table returns the table with a name. One that the archive lacks is empty.
func (a *Archive) Table(name string) *Table {
	load, ok := a.tables.Load(name)
	if !ok {
		at := slices.IndexFunc(a.files(), func(file *zip.File) bool { return file.Name == name })
		if at < 0 {
			return &Table{}
		}
		load, _ = a.tables.LoadOrStore(name, sync.OnceValue(func() *Table { return inflate(a.files()[at]) }))
	}
	return load.(func() *Table)()
}

// A Table holds values by key.
type Table struct {
	text  string // each row after a line break
	reads atomic.Int32
	index func() map[string]string
}

// searchesBeforeIndex is about how many searches of a table cost as much as indexing it.
const searchesBeforeIndex = 32

func inflate(file *zip.File) *Table {
	reader, err := file.Open()
	check(file.Name, err)
	var text strings.Builder
	text.Grow(int(file.UncompressedSize64) + 1)
	text.WriteByte('\n')
	_, err = io.Copy(&text, reader)
	check(file.Name, err)
	t := &Table{text: text.String()}
	t.index = sync.OnceValue(func() map[string]string { return maps.Collect(t.rows) })
	return t
}

func (t *Table) rows(yield func(key, value string) bool) {
	for line := range strings.Lines(t.text) {
		if key, value, ok := strings.Cut(line, "\t"); ok && !yield(key, value) {
			return
		}
	}
}

func (t *Table) row(key string) (value string, ok bool) {
	if t.index != nil && t.reads.Add(1) > searchesBeforeIndex {
		value, ok = t.index()[key]
		return value, ok
	}
	_, rest, ok := strings.Cut(t.text, "\n"+key+"\t")
	value, _, _ = strings.Cut(rest, "\n")
	return value, ok && !strings.ContainsAny(key, "\n\t")
}

// Has reports whether the table has a key.
func (t *Table) Has(key string) bool {
	_, ok := t.row(key)
	return ok
}

// Keys returns the keys that start with a prefix, in order and without the prefix.
func (t *Table) Keys(prefix string) []string {
	var keys []string
	for key := range t.rows {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			keys = append(keys, rest)
		}
	}
	return keys
}

// Get decodes the value of a key, and reports whether the table has it.
func Get[V any](t *Table, key string) (value V, ok bool) {
	row, ok := t.row(key)
	if ok {
		check(key, json.Unmarshal([]byte(row), &value))
	}
	return value, ok
}

func check(what string, err error) {
	if err != nil {
		panic(fmt.Sprintf("generated table: %s: %v", what, err))
	}
}
