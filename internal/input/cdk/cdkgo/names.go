package cdkgo

import (
	"cmp"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/golang"
)

const (
	corePackage = "github.com/aws/aws-cdk-go/awscdk/v2"
	jsiiPackage = "github.com/aws/jsii-runtime-go"
)

// isCDK reports whether an import path is in the CDK or in the constructs library under it.
func isCDK(importPath string) bool {
	return strings.HasPrefix(importPath, "github.com/aws/aws-cdk-go/") || strings.HasPrefix(importPath, "github.com/aws/constructs-go/")
}

// isNag reports whether an import path is in cdk-nag, which reads constructs and changes no property.
func isNag(importPath string) bool {
	return strings.HasPrefix(importPath, "github.com/cdklabs/cdk-nag-go/")
}

// moduleOf returns the jsii name of a CDK package, or "" for any other. It goes by the import
// path, so nothing of the user's can be taken for the CDK's.
func moduleOf(importPath string) string {
	if !isCDK(importPath) {
		return ""
	}
	switch name := golang.LikelyName(importPath); name {
	case "awscdk":
		return jsii.Core
	case "awscdklambdagoalpha":
		return jsii.GoAlpha
	case "awscdklambdapythonalpha":
		return jsii.PythonAlpha
	default:
		return cmp.Or(jsii.Module(name), jsii.AlphaPrefix+name)
	}
}

// classOfType returns the jsii name of the type "import/path.Name", or "" if it is not the CDK's.
func classOfType(qualified string) string {
	importPath, name := jsii.Split(strings.TrimPrefix(qualified, "*"))
	if module := moduleOf(importPath); module != "" {
		return module + "." + name
	}
	return ""
}

// memberOf returns what a function of a package stands for: NewStack and NewStack_Override are
// constructors, and Stack_Of is a static member. The class is "" if the package is not the CDK's.
func memberOf(importPath, function string) (class, member string) {
	name, member, isStatic := strings.Cut(strings.TrimSuffix(function, overrideSuffix), "_")
	if !isStatic {
		if name, isConstructor := strings.CutPrefix(name, "New"); isConstructor {
			return classOfType(importPath + "." + name), ""
		}
		return moduleOf(importPath), unexported(function)
	}
	return classOfType(importPath + "." + name), unexported(member)
}

// overrideSuffix ends the name of a constructor that fills in a struct of the app's own.
const overrideSuffix = "_Override"

// unexported returns the TypeScript name of a member. A constant keeps its capitals.
func unexported(member string) string {
	if member == strings.ToUpper(member) {
		return member
	}
	return strings.ToLower(member[:1]) + member[1:]
}

func exported(member string) string { return strings.ToUpper(member[:1]) + member[1:] }
