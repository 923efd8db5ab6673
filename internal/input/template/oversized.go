package template

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// HasTopLevelResources tells a template that is past a limit from data that only mentions resources,
// such as the output of "aws cloudformation describe-stack-resources". The text may be cut short.
func HasTopLevelResources(text string) bool {
	if start := strings.TrimLeft(text, " \t\r\n"); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return hasResourcesObject(start)
	}
	for _, key := range []string{"\nResources:", "\n\"Resources\":", "\n'Resources':"} {
		if _, after, found := strings.Cut("\n"+text, key); found {
			value := strings.TrimLeft(after, " \t\r\n")
			return !strings.HasPrefix(value, "- ") && !strings.HasPrefix(value, "[")
		}
	}
	return firstKey(text) == "AWSTemplateFormatVersion"
}

// hasResourcesObject reads the top-level keys of JSON. If the text breaks off, the first key decides.
func hasResourcesObject(text string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return false
	}
	for decoder.PeekKind() != '}' {
		key, err := decoder.ReadToken()
		if err == nil && key.String() == "Resources" {
			return decoder.PeekKind() == '{'
		}
		if err != nil || decoder.SkipValue() != nil {
			return isSection(firstKey(text))
		}
	}
	return false
}
