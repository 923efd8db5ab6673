package cdkpython

import (
	"cmp"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

var (
	// moduleImport matches an import of all of the CDK's core, and namedImport one of some of its members.
	moduleImport     = lazy.NewRegexp(`(?m)^import (aws_cdk)(?: as (\w+))?\s*$`)
	namedImport      = lazy.NewRegexp(`(?m)^from aws_cdk import (?:\((\s*)([^)]*)\)|([^(*\n\\]+)$)`)
	durationName     = lazy.NewRegexp(`\bDuration\b`)
	importedDuration = lazy.NewRegexp(`(?:^|,)\s*Duration(?:\s+as\s+(\w+))?\s*(?:,|$)`)
)

func (*dialect) PlanTimeout(declared cdk.Declaration, hasField bool) func(seconds int) []source.Edit {
	// The props of a constructor are the keyword arguments of its call.
	addKeyword := func(element string, needs ...source.Edit) func(int) []source.Edit {
		if declared.Props == nil || len(declared.Props.Entries) == 0 {
			return nil
		}
		return untyped.PlanElement(declared.Props.Span, untyped.LastValue(declared.Props), element, needs...)
	}
	isL2 := declared.Class == jsii.CustomResource || declared.Class == jsii.AwsCustomResource
	takesProperties := declared.Class == jsii.CustomResource || declared.Class == jsii.CfnResource
	if declared.HasTimeoutField {
		return nil
	}
	if hasField && isL2 {
		if duration, needs, ok := durationIn(declared.Call.File); ok {
			return addKeyword("service_timeout="+duration+".seconds(%d)", needs...)
		}
	}
	switch {
	case hasField && !isL2 && !takesProperties:
		return addKeyword("service_timeout=%d")
	case takesProperties && !declared.HasProperties:
		return addKeyword(`properties={"ServiceTimeout": %d}`)
	case takesProperties && declared.Properties != nil && strings.HasPrefix(declared.Properties.Span.Text(), "{"):
		return untyped.PlanElement(declared.Properties.Span, untyped.LastValue(declared.Properties), `"ServiceTimeout": %d`)
	}
	return nil
}

// durationIn returns how a file can name the class Duration, with the edit that imports it if need be.
func durationIn(file *source.File) (name string, needs []source.Edit, ok bool) {
	var edits []source.Edit
	for _, match := range namedImport.FindAllStringSubmatchIndex(file.Content, -1) {
		start, end, space := match[6], match[7], " "
		if isBracketed := start < 0; isBracketed {
			start, end, space = match[4], match[5], cmp.Or(file.Content[match[2]:match[3]], " ")
		}
		if imported := importedDuration.FindStringSubmatch(file.Content[start:end]); imported != nil {
			return cmp.Or(imported[1], "Duration"), nil, true
		}
		edits = append(edits, source.Edit{Span: source.Span{File: file, Start: start, End: start}, Text: "Duration," + space})
	}
	if match := moduleImport.FindStringSubmatch(file.Content); match != nil {
		return cmp.Or(match[2], match[1]) + ".Duration", nil, true
	}
	if edits == nil || durationName.MatchString(file.Content) {
		return "", nil, false
	}
	return "Duration", edits[:1], true
}
