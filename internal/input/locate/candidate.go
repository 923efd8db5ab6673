package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// A candidate is source in the repository that may be a handler.
type candidate struct {
	path string // a file, or the directory of a Go main package
	text string // of a file that only hands the request on, with that of the modules it imports
	// speaks is set if the text shows signs of the custom resource protocol.
	speaks bool
}

// speaksProtocol is a first sieve over text. What the code does is for the evaluator to say.
func speaksProtocol(text string) bool {
	return sendsResponse(text) || containsAny(text, "RequestType", "ResourceProperties", "IsComplete")
}

// sendsResponse reports whether text holds a means of answering CloudFormation.
func sendsResponse(text string) bool {
	return containsAny(text, "ResponseURL", "cfnresponse", "cfn-response", "crhelper", "aws-lambda-go/cfn", "cfn-lambda",
		"cfn_resource", "cfn_custom_resource", "cloudformation-response")
}

func containsAny(text string, markers ...string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(text, marker) })
}

// candidate reads a file or a Go main package, once.
func (l *locator) candidate(path string) *candidate {
	if c, ok := l.candidates[path]; ok {
		return c
	}
	c := &candidate{path: path, text: l.text(path)}
	if !IsSource(path) && l.golang.kind(path) == lambdaProgram {
		for _, file := range goFiles(l.store, path) {
			c.text += file.Content
		}
	}
	if c.speaks = speaksProtocol(c.text); !c.speaks {
		if whole := l.withImports(path); speaksProtocol(whole) {
			c.text, c.speaks = whole, true
		}
	}
	l.candidates[path] = c
	return c
}

// text returns the content of a file, or "" if it cannot be read.
func (l *locator) text(path string) string {
	file, err := l.store.Read(path, source.MaxHandlerSize)
	if err != nil {
		return ""
	}
	return file.Content
}

// withImports returns the text of a file and of the first few modules beside it that it leads to.
func (l *locator) withImports(path string) string {
	const maxModules = 16
	var text strings.Builder
	files := []string{path}
	for i := 0; i < len(files); i++ {
		content := l.text(files[i])
		text.WriteString(content)
		for _, imported := range l.importsOf(files[i], content) {
			if len(files) < maxModules && !slices.Contains(files, imported) {
				files = append(files, imported)
			}
		}
	}
	return text.String()
}

var (
	pythonImport = lazy.NewRegexp(`^(?:from|import) +\.?([\w.]+)`)
	nodeImport   = lazy.NewRegexp(`(?:require\(|from )['"](\.[^'"]+?)(?:\.[cm]?js)?['"]`)
)

// importsOf returns the files that the first lines of a file import from its own directory.
func (l *locator) importsOf(path, text string) []string {
	const headSize = 4 << 10
	var files []string
	for line := range strings.Lines(text[:min(len(text), headSize)]) {
		var module entryPoint
		if filepath.Ext(path) == ".py" {
			if match := pythonImport.FindStringSubmatch(line); match != nil {
				module = entryPoint{language: python, module: strings.ReplaceAll(match[1], ".", "/")}
			}
		} else if match := nodeImport.FindStringSubmatch(line); match != nil {
			module = entryPoint{language: node, module: match[1]}
		}
		if file := module.fileIn(l.store, filepath.Dir(path)); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// defines reports whether the candidate may have the function that the Handler setting names.
func (c *candidate) defines(entry entryPoint) bool {
	return entry.function == "" || mentions(c.text, entry.function)
}

// canServe reports whether the candidate has the function that the Handler setting names, in its role.
func (c *candidate) canServe(fn *use) bool {
	switch {
	case !c.defines(fn.entry):
		return false
	case fn.onEvent != nil:
		return strings.Contains(c.text, "IsComplete")
	}
	// A program that writes templates mentions the protocol when it holds inline code.
	return !containsAny(c.text, "aws-cdk-lib", "aws_cdk", "troposphere") || !fn.entry.isGeneric()
}

// onlyOne returns the file if all of them have one content, or else "".
func (l *locator) onlyOne(files []string) string {
	if len(files) == 0 || slices.ContainsFunc(files[1:], func(file string) bool { return l.text(file) != l.text(files[0]) }) {
		return ""
	}
	return files[0]
}
