package assembly

import (
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
)

// An owner is who made a construct.
type owner int

const (
	undecided owner = iota
	author
	library
)

// wrapper returns the construct that the app declares to get an L1 resource: a CustomResource, an
// AwsCustomResource, or the L1 itself.
func (c *constructs) wrapper(l1 *construct, callsSDK bool) *construct {
	parent := c.parent(l1)
	if l1.id() != "Default" || parent.class != jsii.CustomResource && parent.class != "" && !strings.HasSuffix(l1.class, ".CfnResource") {
		return l1
	}
	if callsSDK && parent.id() == "Resource" {
		return c.parent(parent)
	}
	return parent
}

// resourceOwner decides from the call that made a custom resource, and else from its place in the
// tree. The call is the better witness: it sees libraries that jsii does not, and resources that
// the author puts under a library's construct.
func (a *Assembly) resourceOwner(l1, wrapper *construct, callsSDK bool, stackPath string) owner {
	if entry, ok := l1.creation.entry(); ok {
		switch entry.function {
		case "new CustomResource", "new AwsCustomResource", "new CfnCustomResource", "new CfnResource":
			// An AwsCustomResource also makes resources of the CDK's own, such as a LogRetention.
			if entry.isCDK() && (callsSDK || entry.function != "new AwsCustomResource") {
				return author
			}
		}
		if !entry.isCDK() || strings.HasPrefix(entry.function, "new ") {
			return library
		}
	}
	if a.isLibraryClass(wrapper.class) && !jsii.IsCDK(wrapper.class) || a.isUnderLibrary(wrapper, stackPath) {
		return library
	}
	return undecided
}

// functionOwner decides who wrote a function's code.
func (a *Assembly) functionOwner(l1 *construct, stackPath string) owner {
	function := a.constructs.parent(l1)
	if l1.id() != "Resource" && l1.id() != "Handler" {
		function = l1
	}
	entry, traced := l1.creation.entry()
	switch {
	case function.isCDKOwn || l1.isCDKOwn, traced && !entry.isCDK():
		return library
	case traced && strings.HasSuffix(entry.function, "Function") && strings.HasSuffix(function.class, "Function"):
		return author
	case a.isUnderLibrary(function, stackPath):
		return library
	}
	return undecided
}

// isUnderLibrary looks at the constructs between one and its stack. The class of the stack itself
// says nothing: a company's base stack holds the author's resources.
func (a *Assembly) isUnderLibrary(c *construct, stackPath string) bool {
	for above := range a.constructs.upwards(a.constructs.parent(c)) {
		if len(above.path) <= len(stackPath) {
			break
		}
		if a.isLibraryClass(above.class) {
			return true
		}
	}
	return false
}

func (a *Assembly) isLibraryClass(class string) bool {
	switch jsii.FromV1(class) {
	case "", jsii.Construct, jsii.Core + ".Construct", jsii.App, jsii.Stage, jsii.Stack, jsii.NestedStack:
		return false
	}
	// In a construct library's own repository, its constructs are the author's.
	name := a.app.packageName()
	return name == "" || !strings.HasPrefix(class, name+".")
}
