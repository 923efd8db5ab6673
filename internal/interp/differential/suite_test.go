package differential

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// throws is recorded for a program that ends with an exception or a panic.
const throws = "throws"

const seededPrograms = 120

type language struct {
	name      string
	extension string
	comment   string
	dialect   *dialect
}

var languages = []language{
	{"python", ".py", "#", &pythonDialect},
	{"javascript", ".js", "//", &javaScriptDialect},
	{"go", ".go", "//", &goDialect},
}

func (l language) file(extension string) string { return filepath.Join("testdata", l.name+extension) }

type program struct {
	name      string // with its extension
	code      string
	record    string // the real result: JSON, or throws
	mayGiveUp bool
}

// A suite is all that testdata holds for a language.
type suite struct {
	archive    *txtar.Archive
	handPicked []program
	seeded     []program
	floor      int
	failing    map[string]bool
}

var (
	floorLine  = regexp.MustCompile(`(?m)^Exact values: at least (\d+)$`)
	recordLine = regexp.MustCompile(`(?m)^(?:#|//) => (.*)\n`)
	giveUpLine = regexp.MustCompile(`(?m)^(?:#|//) may give up: \S`)
)

func readSuite(t *testing.T, l language) suite {
	t.Helper()
	s := suite{archive: txtar.Parse([]byte(readFile(t, l.file(".txtar")))), failing: map[string]bool{}}
	floor := floorLine.FindSubmatch(s.archive.Comment)
	if floor == nil {
		t.Fatalf("%s has no line that matches %s", l.file(".txtar"), floorLine)
	}
	s.floor, _ = strconv.Atoi(string(floor[1]))

	for _, file := range s.archive.Files {
		p := program{name: file.Name, code: recordLine.ReplaceAllString(string(file.Data), ""), mayGiveUp: giveUpLine.Match(file.Data)}
		if record := recordLine.FindSubmatch(file.Data); record != nil {
			p.record = string(record[1])
		}
		s.handPicked = append(s.handPicked, p)
	}

	records := parseRecords(readFile(t, l.file(".seeded")))
	for seed := range uint64(seededPrograms) {
		name := fmt.Sprintf("seed-%d%s", seed, l.extension)
		s.seeded = append(s.seeded, program{name: name, code: generate(l.dialect, seed), record: records[name], mayGiveUp: true})
	}
	for name := range strings.FieldsSeq(readFile(t, l.file(".failing"))) {
		s.failing[name] = true
	}
	return s
}

// parseRecords reads lines of a program's name and its result.
func parseRecords(text string) map[string]string {
	records := map[string]string{}
	for line := range strings.Lines(text) {
		name, record, _ := strings.Cut(strings.TrimSpace(line), " ")
		records[name] = record
	}
	return records
}

func decode(record string) (datum, error) {
	if record == throws {
		return thrown{}, nil
	}
	var actual datum
	err := json.Unmarshal([]byte(record), &actual)
	return actual, err
}

// write puts the program in a folder of its own under dir, with the lines that make it a module.
func (p program) write(t *testing.T, dir string) (path string) {
	t.Helper()
	code, extension := p.code, filepath.Ext(p.name)
	switch extension {
	case ".js":
		code += "exports.result = result;\n"
	case ".ts":
		code += "export { result };\n"
	case ".go":
		code = "package program; " + code
	}
	path = filepath.Join(dir, p.name+".d", "program"+extension)
	writeFile(t, path, code)
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
