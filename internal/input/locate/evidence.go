package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/crlint/crlint/internal/model"
)

// What each kind of evidence is worth. A wrong guess reports faults in code that is not deployed,
// so a generic Handler setting needs the asset's name, or two other things that agree.
const (
	enoughPoints = 4

	assetNamePoints = 4 // the S3 key or asset path is named like the file or its directory
	onlyMatchPoints = 3 // nothing else in the repository fits the Handler setting
	namePoints      = 2 // so is the resource type; or a logical id
	propertyPoints  = 2 // the source mentions a property that the resource sets; twice at most
	siblingPoints   = 3 // an isComplete handler lies beside its onEvent handler
	nearestPoints   = 1 // no other candidate is as near to the declaration
)

// speaksProtocol is a first sieve over text. What the code does is for the evaluator to say.
func speaksProtocol(text string) bool {
	return slices.ContainsFunc([]string{
		"RequestType", "ResponseURL", "ResourceProperties", "IsComplete",
		"cfnresponse", "cfn-response", "crhelper", "aws-lambda-go/cfn",
	}, func(marker string) bool { return strings.Contains(text, marker) })
}

// canServe reports whether the candidate has the function that the Handler setting names, in its role.
func (c candidate) canServe(fn *use) bool {
	if fn.entry.function != "" && !mentions(c.text, fn.entry.function) {
		return false
	}
	if fn.onEvent != nil {
		return strings.Contains(c.text, "IsComplete")
	}
	// A CDK app mentions the protocol when it holds inline code.
	return !strings.Contains(c.text, "aws-cdk-lib") && !strings.Contains(c.text, "aws_cdk") || !fn.entry.isGeneric()
}

// weigh adds up the evidence that a candidate is the function's source.
func weigh(fn *use, c candidate) int {
	own := nameOf(c.path)
	isNamed := func(name string) bool { return own != "" && own == strings.Join(distinctiveWords(name), "") }
	points := 0
	if own != "" && own == nameOf(fn.Code.Asset) || fn.entry.language == compiled && isNamed(fn.entry.setting) {
		points += assetNamePoints
	}
	properties := propertyNames(fn)
	if read := propertiesRead(c.text); len(read) > 0 && !hasOpenProperties(fn) &&
		!slices.ContainsFunc(read, func(name string) bool { return slices.Contains(properties, name) }) {
		return points - onlyMatchPoints // it was written for some other resource
	}
	typeNamed, idNamed := false, isNamed(withoutHash(fn.ID))
	for _, resource := range fn.resources {
		customType, isCustom := strings.CutPrefix(resource.Type.Text, "Custom::")
		typeNamed = typeNamed || isCustom && (isNamed(customType) || mentions(c.text, resource.Type.Text))
		idNamed = idNamed || isNamed(withoutHash(resource.ID))
	}
	for _, agrees := range []bool{typeNamed, idNamed} {
		if agrees {
			points += namePoints
		}
	}
	if fn.onEvent != nil && fn.onEvent.Code.Dir == filepath.Dir(c.path) {
		points += siblingPoints
	}
	return points + weighProperties(properties, c.text)
}

func weighProperties(properties []string, text string) int {
	points, mentioned := 0, 0
	for _, name := range properties {
		if mentions(text, name) {
			mentioned++
			if points += propertyPoints; isCommonProperty(name) {
				points -= propertyPoints / 2
			}
		}
	}
	if 2*mentioned < len(properties) {
		return 0
	}
	return min(points, 2*propertyPoints)
}

func isCommonProperty(name string) bool {
	return !slices.ContainsFunc(words(name), func(word string) bool {
		return !slices.Contains([]string{"account", "arn", "bucket", "id", "key", "name", "prefix", "region", "role", "s3", "stack", "type", "value", "version"}, word)
	})
}

// propertyNames returns the properties that the function's resources set.
func propertyNames(fn *use) []string {
	var names []string
	for _, resource := range fn.resources {
		for _, properties := range resource.Properties.Alternatives() {
			for _, field := range properties.Fields {
				names = append(names, field.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasOpenProperties(fn *use) bool {
	for _, resource := range fn.resources {
		for _, properties := range resource.Properties.Alternatives() {
			if properties.Open || properties.Kind == model.Unknown {
				return true
			}
		}
	}
	return false
}

// propertiesRead returns the names that text takes straight from ResourceProperties.
func propertiesRead(text string) []string {
	var names []string
	for _, rest := range strings.Split(text, "ResourceProperties")[1:] {
		rest = strings.TrimLeft(rest, `"']`)
		for _, access := range []string{`["`, `['`, `.`} {
			after, ok := strings.CutPrefix(rest, access)
			end := strings.IndexFunc(after, func(r rune) bool { return !isWordRune(r) })
			if ok && end > 0 && after[end] != '(' && after[:end] != "ServiceToken" {
				names = append(names, after[:end])
			}
		}
	}
	return names
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// mentions reports whether text holds the word, other than as part of a longer one.
func mentions(text, word string) bool {
	for start := 0; word != ""; {
		i := strings.Index(text[start:], word)
		if i < 0 {
			break
		}
		start += i
		end := start + len(word)
		if (start == 0 || !isWordRune(rune(text[start-1]))) && (end == len(text) || !isWordRune(rune(text[end]))) {
			return true
		}
		start = end
	}
	return false
}

// nameOf returns what a file or an asset is called: by its own name if that says anything, else
// by the nearer of the two directories above it that does, else "".
func nameOf(file string) string {
	file = filepath.ToSlash(file)
	for range 3 {
		if own := distinctiveWords(path.Base(file)); len(own) > 0 {
			return strings.Join(own, "")
		}
		file = path.Dir(file)
	}
	return ""
}

// withoutHash drops the eight hex digits that the CDK appends to a logical id.
func withoutHash(id string) string {
	if cut := len(id) - 8; cut > 0 && strings.Trim(id[cut:], "0123456789ABCDEF") == "" {
		return id[:cut]
	}
	return id
}

// distinctiveWords returns the words of a name, without versions and those that any handler has.
func distinctiveWords(name string) []string {
	for {
		before, rest, _ := strings.Cut(name, "${")
		_, after, closed := strings.Cut(rest, "}")
		if !closed {
			break
		}
		name = before + " " + after
	}
	return slices.DeleteFunc(words(name), func(word string) bool {
		return strings.Trim(word, "v0123456789") == "" || slices.Contains([]string{
			"app", "application", "assets", "bin", "bootstrap", "build", "cfn", "cjs", "cmd", "code", "cr", "custom", "customresource",
			"dist", "event", "fn", "func", "function", "functions", "go", "handler", "handlers", "index", "js", "lambda", "lambdas",
			"latest", "lib", "main", "mjs", "node", "nodejs", "on", "package", "provider", "py", "python", "resource", "resources",
			"source", "src", "ts", "zip",
		}, word)
	})
}

// words splits a name at punctuation and at humps, in lower case.
func words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		startsHump := i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsHump {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' || !isWordRune(r) })
}
