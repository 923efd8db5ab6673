package iam

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/model"
)

// A Need is one permission without which a call is denied.
type Need struct {
	Action *Action
	// Because says what in the call brings the need, if the operation alone does not: "it passes Tags".
	Because string
	// Target is the resource that the call acts on; its Text is "" where that is not worked out.
	Target model.ARN

	alternatives []*Action // any of which may do in place of Action
	anyResource  bool      // the reference does not say which resources it is authorised against
}

// Needs returns what a call is certain to need. It reports false if the operation's own action is
// not known, as it is not for one that is newer than the table of actions.
func Needs(operation *api.Operation, arguments model.Value) ([]Need, bool) {
	if operation.Unsigned || slices.Contains(needNothing, operation.String()) {
		return nil, true
	}
	needs := ownNeeds(operation, arguments)
	if len(needs) == 0 {
		return nil, false
	}
	return append(needs, impliedNeeds(operation, arguments)...), true
}

// newNeed returns the need of the first of some actions that exists, with the others as its alternatives.
func newNeed(because string, names ...string) []Need {
	var found []*Action
	for _, name := range names {
		if action := FindAction(name); action != nil {
			found = append(found, action)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return []Need{{Action: found[0], Because: because, alternatives: found[1:]}}
}

// Prefix returns what the names of a service's actions start with.
func Prefix(service *api.Service) string {
	if prefix, ok := prefixes[service.Name]; ok {
		return prefix
	}
	return service.SigningName
}

// OwnAction returns the action that an operation is known by, or nil.
func OwnAction(operation *api.Operation) *Action {
	if needs := ownNeeds(operation, model.Value{Kind: model.Map}); len(needs) > 0 {
		return needs[0].Action
	}
	return nil
}

func ownNeeds(operation *api.Operation, arguments model.Value) []Need {
	service, prefix := operation.Service.Name, Prefix(operation.Service)
	names := []string{prefix + ":" + operation.Name}
	if renamed, ok := renamedActions[operation.String()]; ok {
		names = strings.Fields(renamed)
	}
	switch {
	case service == "s3":
		return s3Needs(operation, arguments)
	case service == "dynamodb" && strings.HasPrefix(operation.Name, "Transact"):
		return transactionNeeds(arguments)
	case prefix == "apigateway" && FindAction(names[0]) == nil:
		names = []string{"apigateway:" + operation.HTTPMethod}
	case prefix == "es":
		names = append(names, otherDomainSpellings(operation.Name)...)
	case prefix == "codeconnections" || prefix == "codestar-connections":
		names = append(names, "codeconnections:"+operation.Name, "codestar-connections:"+operation.Name)
	case service == "s3control" && strings.Contains(operation.Name, "Bucket"), service == "identitystore":
		return nil // they are authorised under other prefixes too
	}
	if FindAction(names[0]) == nil {
		return nil
	}
	needs := newNeed("", names...)
	needs[0].anyResource = prefix == "apigateway"
	needs[0].Target = targetOf(operation, arguments)
	return needs
}

// transactionNeeds returns the action of each kind of step in a DynamoDB transaction, which has none of its own.
func transactionNeeds(arguments model.Value) []Need {
	var needs []Need
	for _, step := range []string{"ConditionCheck", "Delete", "Get", "Put", "Update"} {
		if presenceAt(arguments, "TransactItems.*."+step) == present {
			needs = append(needs, newNeed("it has a "+step+" step", "dynamodb:"+step+"Item")...)
		}
	}
	return needs
}

// otherDomainSpellings returns what an action of OpenSearch was called, or is called, beside its name.
func otherDomainSpellings(name string) []string {
	if current := strings.NewReplacer("ElasticsearchVersions", "Versions", "Elasticsearch", "").Replace(name); current != name {
		return []string{"es:" + current}
	}
	var names []string
	for _, noun := range []string{"Domain", "Versions", "InstanceType", "ServiceSoftware"} {
		if strings.Contains(name, noun) {
			names = append(names, "es:"+strings.Replace(name, noun, "Elasticsearch"+noun, 1))
		}
	}
	return names
}

// targets gives, for some services, the parameter that names a call's target, and what its ARN starts with.
var targets = map[string][]struct{ parameter, start string }{
	"codebuild": {{"projectName", regional("codebuild") + "project/"}},
	"dynamodb":  {{"TableName", regional("dynamodb") + "table/"}},
	"iam":       {{"RoleName", arnStart + "iam::${AWS::AccountId}:role/"}},
	"lambda":    {{"FunctionName", regional("lambda") + "function:"}},
	"sns":       {{"TopicArn", ""}},
	"ssm":       {{"Name", regional("ssm") + "parameter"}},
}

// targetOf works out the ARN of a call's target, where one parameter plainly names it.
func targetOf(operation *api.Operation, arguments model.Value) model.ARN {
	for _, target := range targets[operation.Service.Name] {
		name := textOf(arguments.Get(target.parameter))
		switch {
		case strings.Contains(name, model.UnnamedGap), operation.Service.Name == "ssm" && !strings.HasSuffix(operation.Name, "Parameter"):
		case strings.HasPrefix(name, "arn:"), strings.HasSuffix(name, "Arn}"):
			return model.ARN{Text: name}
		case operation.Service.Name != "ssm" || name[0] == '/':
			return model.ARN{Text: target.start + name}
		case name[0] != '$':
			return model.ARN{Text: target.start + "/" + name}
		}
	}
	return model.ARN{}
}

// NarrowestResource returns what a statement for the need should name, with <Name> for each part that is not known.
func (n Need) NarrowestResource() string {
	switch {
	case len(n.Action.Forms) == 0 || n.anyResource:
		return "*"
	case n.Target.Text != "":
		return strings.ReplaceAll(n.Target.Text, model.UnnamedGap, "*")
	}
	// The reference lists the forms by name. The call's own target is most often the type that the action is named for.
	score := func(form string) int {
		resource := parseARN(form).resource.String()
		noun := strings.ReplaceAll(resource[:strings.IndexAny(resource+"/", "/:$")], "-", "")
		if strings.Contains(strings.ToLower(n.Action.Name), strings.ToLower(noun)) {
			return -len(noun)
		}
		return len(form)
	}
	form := slices.MinFunc(n.Action.Forms, func(a, b string) int { return score(a) - score(b) })
	return Expand(form, func(name string) (model.ARN, bool) {
		pseudo, ok := map[string]string{"Partition": "${AWS::Partition}", "Region": "${AWS::Region}", "Account": "${AWS::AccountId}"}[name]
		if !ok {
			pseudo = "<" + name + ">"
		}
		return model.ARN{Text: pseudo}, true
	}).Text
}

// textOf is Value.Pattern, with one spelling for the gaps that have no name.
func textOf(value model.Value) string {
	return strings.ReplaceAll(value.Pattern(), "${}", model.UnnamedGap)
}

// A presence says whether an argument is given.
type presence int

const (
	absent presence = iota
	possible
	present
)

// presenceAt says whether some value at a path such as "Targets.*.RoleArn" is given and not empty.
func presenceAt(value model.Value, path string) presence {
	step, rest, _ := strings.Cut(path, ".")
	switch {
	case value.Kind == model.Absent:
		return absent
	case value.Kind == model.Choice:
		first := presenceAt(value.Items[0], path)
		if slices.ContainsFunc(value.Items, func(item model.Value) bool { return presenceAt(item, path) != first }) {
			return possible
		}
		return first
	case path == "" && (value.Text != "" || len(value.Fields) > 0):
		return present
	case value.Kind == model.Unknown:
		return possible
	case path != "" && step != "*":
		return presenceAt(value.Get(step), rest)
	}
	found := absent
	if value.Open {
		found = possible
	}
	for _, item := range value.Items {
		found = max(found, presenceAt(item, rest))
	}
	for _, field := range value.Fields {
		found = max(found, presenceAt(field.Value, rest))
	}
	return found
}
