package cdknode

import (
	"cmp"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

var (
	// namespaceImport matches an import of all of the CDK's core, and namedImport one of some of its members.
	namespaceImport  = lazy.NewRegexp(`(?m)^(?:import (?:\* as )?(\w+) from |(?:import|const) (\w+) = require\()['"]aws-cdk-lib(?:/core)?['"]`)
	namedImport      = lazy.NewRegexp(`(?m)^(?:import|const) \{(\s*)([^}]*)\} (?:from |= require\()['"]aws-cdk-lib(?:/core)?['"]`)
	durationName     = lazy.NewRegexp(`\bDuration\b`)
	importedDuration = lazy.NewRegexp(`(?:^|,)\s*Duration(?:(?:\s+as\s+|\s*:\s*)(\w+))?\s*(?:,|$)`)
)

func (*dialect) PlanTimeout(declared cdk.Declaration, hasField bool) func(seconds int) []source.Edit {
	addTo := func(literal *ir.Record, element string, needs ...source.Edit) func(int) []source.Edit {
		if literal == nil {
			return nil
		}
		return untyped.PlanElement(literal.Span, untyped.LastValue(literal), element, needs...)
	}
	isL2 := declared.Class == jsii.CustomResource || declared.Class == jsii.AwsCustomResource
	takesProperties := declared.Class == jsii.CustomResource || declared.Class == jsii.CfnResource
	if declared.HasTimeoutField {
		return nil
	}
	if hasField && isL2 && declared.Props != nil {
		if duration, needs, ok := durationIn(declared.Props.Span.File); ok {
			return addTo(declared.Props, "serviceTimeout: "+duration+".seconds(%d)", needs...)
		}
	}
	switch {
	case hasField && !isL2 && !takesProperties:
		return addTo(declared.Props, "serviceTimeout: %d")
	case takesProperties && declared.HasProperties:
		return addTo(declared.Properties, "ServiceTimeout: %d")
	case takesProperties:
		return addTo(declared.Props, "properties: { ServiceTimeout: %d }")
	}
	return nil
}

// durationIn returns how a file can name the class Duration, with the edit that imports it if need be.
func durationIn(file *source.File) (name string, needs []source.Edit, ok bool) {
	named := namedImport.FindAllStringSubmatchIndex(file.Content, -1)
	for _, match := range named {
		if imported := importedDuration.FindStringSubmatch(file.Content[match[4]:match[5]]); imported != nil {
			return cmp.Or(imported[1], "Duration"), nil, true
		}
	}
	if match := namespaceImport.FindStringSubmatch(file.Content); match != nil {
		return match[1] + match[2] + ".Duration", nil, true
	}
	if named == nil || durationName.MatchString(file.Content) {
		return "", nil, false
	}
	at, space := named[0][4], cmp.Or(file.Content[named[0][2]:named[0][3]], " ")
	return "Duration", []source.Edit{{Span: source.Span{File: file, Start: at, End: at}, Text: "Duration," + space}}, true
}
