package lambdatest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crlint/crlint/internal/deploy/fixture"
)

// ParameterValue stands for each reference in a fixture's template.
const ParameterValue = "a-parameter"

var startsPrograms = regexp.MustCompile(`\bsubprocess\b|\bos\.(system|popen)\b|child_process|"os/exec"`)

// ReadFixture returns the provider of a rule fixture, and its resource's properties as they arrive
// in a request. Every condition is true. Dir is where the case was written. The error is an
// *UnrunnableError if the case starts other programs, or has the comment "not run: REASON".
func ReadFixture(t testing.TB, c fixture.Case, dir string) (Provider, map[string]any, error) {
	t.Helper()
	sources := strings.Join(append(slices.Collect(maps.Values(c.Files)), c.Code), "\n")
	switch excuses := c.Directives("not run"); {
	case len(excuses) > 0 && excuses[0].Text == "":
		return Provider{}, nil, errors.New(`"not run" needs a reason`)
	case len(excuses) > 0:
		return Provider{}, nil, &UnrunnableError{excuses[0].Text}
	case startsPrograms.MatchString(sources):
		return Provider{}, nil, &UnrunnableError{"it starts other programs"}
	}

	var template struct {
		Resources map[string]struct{ Properties map[string]any }
	}
	text, err := os.ReadFile(filepath.Join(dir, "template.json"))
	if err = errors.Join(err, json.Unmarshal(text, &template)); err != nil {
		return Provider{}, nil, err
	}
	function, err := readFunction(t, c, dir, resolveFields(template.Resources["Function"].Properties))
	properties := resolveFields(template.Resources["Thing"].Properties)
	delete(properties, "ServiceToken")
	return Provider{Function: function, Framework: c.Has("framework"), Topic: c.Has("topic")}, properties, err
}

func readFunction(t testing.TB, c fixture.Case, dir string, properties map[string]any) (Function, error) {
	var settings struct {
		Runtime, Handler, Timeout string
		Layers                    []string
		Environment               struct{ Variables map[string]string }
	}
	if err := json.Unmarshal(encode(t, properties), &settings); err != nil {
		return Function{}, fmt.Errorf("the function's settings: %w", err)
	}
	seconds, err := strconv.Atoi(settings.Timeout)
	if err != nil {
		seconds = 3 // Lambda's default
	}
	f := Function{
		Runtime: settings.Runtime, Handler: settings.Handler, Dir: filepath.Join(dir, "src"),
		Timeout: time.Duration(seconds) * time.Second, Environment: settings.Environment.Variables, HasLayers: settings.Layers != nil,
	}
	code, _ := properties["Code"].(map[string]any)
	f.Inline = code["ZipFile"] != nil
	if spelledOut, ok := code["ZipFile"].(string); ok {
		f.Dir = t.TempDir()
		return f, writeFile(filepath.Join(f.Dir, "index"+c.Extension()), []byte(spelledOut))
	}
	// People take these for part of the runtime, so they are there only if something brings them.
	manifests := c.Files["requirements.txt"] + c.Files["pyproject.toml"] + c.Files["package.json"]
	isBundled := strings.HasSuffix(c.Name, "ts")
	for _, library := range []string{"cfnresponse", "cfn-response", "aws-sdk"} {
		if !isBundled && !f.HasLayers && !strings.Contains(manifests, library) {
			f.Lacks = append(f.Lacks, library)
		}
	}
	return f, nil
}

var variable = regexp.MustCompile(`\$\{[^!}][^}]*\}`)

// resolve gives a value of the template as CloudFormation would send it, or nil for no value.
func resolve(value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		items := []any{}
		for _, item := range value {
			if item := resolve(item); item != nil {
				items = append(items, item)
			}
		}
		return items
	case map[string]any:
		for name, argument := range value {
			if name == "Ref" || strings.HasPrefix(name, "Fn::") {
				return resolveFunction(name, argument)
			}
		}
		return resolveFields(value)
	}
	return fmt.Sprint(value)
}

func resolveFields(fields map[string]any) map[string]any {
	resolved := map[string]any{}
	for name, field := range fields {
		switch field := resolve(field); field {
		case nil:
		case ParameterValue:
			resolved[name] = parameterFor(name)
		default:
			resolved[name] = field
		}
	}
	return resolved
}

// parameterFor gives a reference the form that the name of its key asks for.
func parameterFor(key string) string {
	switch key = strings.ToLower(key); {
	case strings.HasSuffix(key, "arn"):
		return "arn:aws:iam::" + Account + ":role/" + ParameterValue
	case strings.HasSuffix(key, "url"), strings.HasSuffix(key, "endpoint"):
		return "https://" + ParameterValue + ".invalid"
	case strings.HasSuffix(key, "level"):
		return "INFO"
	}
	return ParameterValue
}

func resolveFunction(name string, argument any) any {
	arguments, _ := argument.([]any)
	text, isText := argument.(string)
	switch {
	case name == "Ref" && text == "AWS::NoValue":
		return nil
	case name == "Fn::If" && len(arguments) == 3:
		return resolve(arguments[1])
	case name == "Fn::Sub" && isText:
		return variable.ReplaceAllString(text, ParameterValue)
	case name == "Fn::Split":
		return []any{ParameterValue}
	case name == "Fn::Join" && len(arguments) == 2:
		var texts []string
		parts, _ := resolve(arguments[1]).([]any)
		for _, part := range parts {
			texts = append(texts, fmt.Sprint(part))
		}
		return strings.Join(texts, fmt.Sprint(arguments[0]))
	}
	return ParameterValue
}

var missingModule = regexp.MustCompile(`(?:No module named|Cannot find (?:module|package)) '([^']+)'`)

// MissingModule returns the module whose absence kept the function from loading, or "".
func (i Invocation) MissingModule() string {
	if missing := missingModule.FindSubmatch(i.Payload); missing != nil && i.End == NotLoaded {
		return string(missing[1])
	}
	return ""
}
