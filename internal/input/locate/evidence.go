package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/model"
)

// What each kind of evidence is worth. A wrong guess reports faults in code that is not deployed,
// so a generic Handler setting needs the asset's name, or two other things that agree.
const (
	enoughPoints = 4

	assetNamePoints  = 5 // the S3 key or asset path is named like the file or its directory
	assetEndPoints   = 4 // its name ends that way, after a project's name
	assetStartPoints = 3 // it starts that way, before a stage's name
	onlyMatchPoints  = 3 // nothing else in the repository fits the Handler setting
	namePoints       = 2 // so is the resource type; or a logical id
	propertyPoints   = 2 // the source mentions a property that the resource sets; twice at most
	siblingPoints    = 3 // an isComplete handler lies beside its onEvent handler
	settingPoints    = 2 // it mentions the function's variables, or the attributes that the stack reads
	openKeyPoints    = 1 // the key is a parameter or a name such as lambda.zip, so the user is to upload the package
	nearestPoints    = 1 // no other candidate is as near to the declaration
)

// weigh adds up the evidence that a candidate is the function's source.
func weigh(fn *use, c *candidate) int {
	own := nameOf(c.path)
	isNamed := func(name string) bool { return own != "" && own == strings.Join(naming.Distinctive(name), "") }
	points := 0
	if own != "" && own == nameOf(fn.packageName()) || fn.entry.language == compiled && isNamed(fn.entry.setting) {
		points = assetNamePoints
	}
	switch starts, ends := partsOfName(fn.packageName()); {
	case readsOtherProperties(fn, c):
		return points - onlyMatchPoints
	case points > 0:
	case slices.Contains(ends, own):
		points = assetEndPoints
	case slices.Contains(starts, own):
		points = assetStartPoints
	}
	typeNamed, idNamed := false, isNamed(withoutHash(fn.ID))
	for _, resource := range fn.resources {
		customType, isCustom := strings.CutPrefix(resource.Type.Text, aws.CustomTypePrefix)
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
	return points + weighProperties(propertyNames(fn), c.text) + weighSettings(fn, c.text)
}

func weighSettings(fn *use, text string) int {
	var names []string
	for _, variable := range fn.Environment.Fields {
		names = append(names, variable.Name)
	}
	for _, resource := range fn.resources {
		for _, read := range resource.Reads {
			names = append(names, read.Attribute)
		}
	}
	slices.Sort(names)
	return min(weighProperties(slices.DeleteFunc(slices.Compact(names), isCommonProperty), text), settingPoints)
}

// names returns every name by which weigh could know the function's source.
func (u *use) names() []string {
	starts, ends := partsOfName(u.packageName())
	names := append(append(starts, ends...), nameOf(u.packageName()), nameOf(u.entry.setting), nameOf(withoutHash(u.ID)))
	for _, resource := range u.resources[:min(len(u.resources), maxRivals)] {
		names = append(names, nameOf(resource.Type.Text), nameOf(withoutHash(resource.ID)))
	}
	return names
}

// packageName returns what the declaration calls the code: its key, its image or its placeholder.
func (u *use) packageName() string {
	if u.isImage() {
		return imageName(u.Code.Asset)
	}
	return cmp.Or(u.Code.Asset, longest(marker.FindAllString(u.Code.Placeholder, -1)))
}

// readsOtherProperties reports whether the candidate was written for some other resource.
func readsOtherProperties(fn *use, c *candidate) bool {
	properties, read := propertyNames(fn), propertiesRead(c.text)
	return len(read) > 0 && !hasOpenProperties(fn) &&
		!slices.ContainsFunc(read, func(name string) bool { return slices.Contains(properties, name) })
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
	return !slices.ContainsFunc(naming.Words(name), func(word string) bool {
		return !slices.Contains([]string{
			"account", "arn", "aws", "bucket", "data", "debug", "env", "environment", "id", "key", "level", "log", "message", "name", "output",
			"prefix", "region", "response", "result", "role", "s3", "stack", "stage", "status", "type", "url", "value", "version",
		}, word)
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
			end := strings.IndexFunc(after, func(r rune) bool { return !naming.IsWordRune(r) })
			if ok && end > 0 && after[end] != '(' && after[:end] != "ServiceToken" {
				names = append(names, after[:end])
			}
		}
	}
	return names
}
