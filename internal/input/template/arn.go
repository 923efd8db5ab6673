package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// The fields of arn:partition:service:region:account:[function:]name.
const (
	serviceField  = 2
	topicField    = 5
	functionField = 6
)

// followARN follows an ARN that is spelled out around a name. A mapping may give several.
func (s scope) followARN(parts []part, tr trail) []end {
	value := s.concatenate(parts, source.Span{})
	if len(parts) == 1 && !parts[0].isLiteral() {
		value = s.partValue(parts[0], parts[0].node.Span)
	}
	if slices.ContainsFunc(value.Alternatives(), func(v model.Value) bool { return !v.IsScalar() }) {
		return s.followText(textOf(value), parts, tr)
	}
	var ends []end
	for _, alternative := range value.Alternatives() {
		ends = append(ends, s.followText(alternative.Text, parts, tr)...)
	}
	return ends
}

func (s scope) followText(text string, parts []part, tr trail) []end {
	at := parts[0].node.Span
	if stored := storedName(text); stored != "" {
		lost := tr.lost("the token is stored under "+stored+" in Parameter Store", "lint it together with the template that stores it")
		return s.guess(source.Label{Span: at, Message: stored}, tr, lost, s.published(storedValue, stored))
	}
	name, isTopic := nameInARN(text)
	if name == "" {
		lost := tr.lost("the token is "+text+", which names no function in view", "refer to the function with Fn::GetAtt")
		lost[0].other = otherService(text)
		return lost
	}
	if r := s.resourceNamed(name, isTopic); r != nil {
		return []end{{resource: r, chain: tr.chain}}
	}
	for _, p := range parts {
		if !p.isLiteral() && name != namelessGap && strings.HasPrefix(name, "${") && textOf(s.partValue(p, p.node.Span)) == name {
			return asARNs(s.followParts([]part{p}, tr))
		}
	}
	lost := tr.lost("the token is the function "+name+", which no template in view declares", remedyLintTogether)
	if isTopic {
		lost = tr.lost("the token is the topic "+name+", which no template in view declares", "lint it together with the template that declares the topic")
	}
	return s.guess(source.Label{Span: at, Message: name}, tr, lost, s.published(kindOfName(isTopic), name))
}

// nameInARN returns the name of the function or the topic in an ARN, or "".
func nameInARN(text string) (name string, isTopic bool) {
	switch fields := splitOutsideGaps(text); {
	case len(fields) > topicField && fields[serviceField] == "sns":
		return fields[topicField], true
	case len(fields) > functionField && fields[topicField] == "function":
		return fields[functionField], false
	}
	return "", false
}

// otherService describes an ARN that is certain to be of neither Lambda nor SNS. It is "" for any other text.
func otherService(text string) string {
	fields := splitOutsideGaps(text)
	if len(fields) <= topicField || fields[0] != "arn" {
		return ""
	}
	service := fields[serviceField]
	isName := service != "" && consistsOf(service, func(r rune) bool { return 'a' <= r && r <= 'z' || isDigit(r) || r == '-' })
	if !isName || service == "lambda" || service == "sns" {
		return ""
	}
	return "an ARN of the service " + service
}

// asOther describes a reference to a resource that is certain to be no token. It is "" for an
// attribute that may carry another resource's ARN.
func (r *Resource) asOther(attribute string) string {
	kind := r.Type[strings.LastIndex(r.Type, ":")+1:]
	isItself := attribute == "" || attribute == "Arn" || attribute == kind+"Arn"
	if !isItself || !strings.HasPrefix(r.Type, "AWS::") || r.isCustom() || r.template.open {
		return ""
	}
	return r.ID + ", an " + r.Type
}

// splitOutsideGaps splits at the colons that are not inside ${...}.
func splitOutsideGaps(text string) []string {
	inGap := false
	var fields []string
	start := 0
	for i, r := range text {
		switch {
		case r == '{' || r == '}':
			inGap = r == '{'
		case r == ':' && !inGap:
			fields, start = append(fields, text[start:i]), i+1
		}
	}
	return append(fields, text[start:])
}
