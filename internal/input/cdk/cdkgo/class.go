package cdkgo

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// cfnElements are in the template, but are no resources.
var cfnElements = []string{"awscdk.CfnOutput", "awscdk.CfnParameter", "awscdk.CfnCondition", "awscdk.CfnMapping", "awscdk.CfnRule"}

func (c *construct) isCfn() bool { return strings.Contains(c.class, ".Cfn") }

func (c *construct) isCfnResource() bool { return c.isCfn() && !slices.Contains(cfnElements, c.class) }

// HasType implements eval.Asserter for constructs. It is exact for custom resources, their
// parts and functions, which decides what an Aspect does to them.
func (s *synthesis) HasType(st *eval.State, v eval.Value, t *ir.Type) (has, known bool) {
	c, wanted := s.constructOf(datum{s: s, state: st, value: v}), cdkTypeName(t.Name)
	if c == nil || wanted == "" || c.class == "" {
		return false, false
	}
	_, name, _ := strings.Cut(wanted, ".")
	isInterface := len(name) > 1 && name[0] == 'I' && name[1] >= 'A' && name[1] <= 'Z'
	switch {
	case wanted == c.class, name == "Construct", name == "IConstruct", name == "IDependable":
		return true, true
	case wanted == cfnResourceClass:
		return c.isCfnResource(), true
	case name == "CfnElement", name == "CfnRefElement":
		return c.isCfn(), true
	case name == "CfnCustomResource":
		return strings.HasSuffix(c.class, ".CfnCustomResource"), true
	case strings.HasPrefix(name, "Cfn"):
		return false, true
	case wanted == stackClass:
		return c.class == nestedStackClass, true
	case wanted == functionClass:
		return c.lambda() == c && c.class != singletonClass && c.class != cfnFunctionClass, true
	case wanted == "awscdk.Resource", wanted == "awscdk.IResource":
		return true, c.class == customResourceClass
	case slices.Contains(resourceClasses, c.class):
		return false, !isInterface || !strings.HasPrefix(wanted, "awscdk.") && name != "IGrantable"
	}
	return false, wanted == customResourceClass || wanted == sdkResourceClass || wanted == providerClass
}
