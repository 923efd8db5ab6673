package cdkgo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/baseline"
	"github.com/crlint/crlint/internal/source"
)

const optionsApp = `-- stack.go --
package app

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
)

type settings struct {
	name string
	wait awscdk.Duration
}

type option func(*settings)

func withName(name string) option { return func(s *settings) { s.name = name } }

OPTION

func declare(scope constructs.Construct, id string, options ...option) {
	s := settings{name: id}
	for _, apply := range options {
		apply(&s)
	}
	props := &awscdk.CustomResourceProps{ServiceToken: awscdk.Fn_ImportValue(&id), Properties: &map[string]any{"Name": s.name}}
	SET
	awscdk.NewCustomResource(scope, &id, props)
}

func named(scope constructs.Construct, id string, options ...option) {
	declare(scope, id, append(options, withName("n"))...)
}

func Build(scope constructs.Construct) {
	declare(scope, "A")
	named(scope, "B")
}
`

const (
	waitOption = "func withWait(d awscdk.Duration) option { return func(s *settings) { s.wait = d } }"
	setWait    = "if s.wait != nil { props.ServiceTimeout = s.wait }"
)

// missingTimeouts lints optionsApp, and returns the findings with the code that each is on.
func missingTimeouts(t *testing.T, option, set string) (dir string, findings []diag.Finding, places []string) {
	t.Helper()
	dir = newModule(t, strings.NewReplacer("OPTION", option, "SET", set).Replace(optionsApp))
	result, err := lint.Run(t.Context(), lint.Options{Dir: dir, Paths: []string{"./..."}})
	if err != nil || len(result.Errors) > 0 {
		t.Fatal(err, result)
	}
	for _, finding := range result.Findings {
		if finding.Severity != diag.Note {
			findings, places = append(findings, finding), append(places, finding.Span.Text())
		}
	}
	return dir, findings, places
}

func TestAnOptionThatNoCallerPasses(t *testing.T) {
	callers := []string{`declare(scope, "A")`, `named(scope, "B")`}
	for name, test := range map[string]struct {
		option, set string
		want        []string
	}{
		"set if given":       {waitOption, setWait, callers},
		"always copied":      {waitOption, "props.ServiceTimeout = s.wait", callers},
		"as a property":      {waitOption, `if s.wait != nil { (*props.Properties)["ServiceTimeout"] = s.wait.ToSeconds(nil) }`, callers},
		"there is no option": {waitOption, "", []string{"awscdk.NewCustomResource(scope, &id, props)"}},
		"suppressed on the constructor": {
			waitOption, setWait + "\n\t// crlint:ignore missing-service-timeout the provider is slow", nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if _, _, got := missingTimeouts(t, test.option, test.set); !slices.Equal(got, test.want) {
				t.Errorf("findings are on %q, want %q", got, test.want)
			}
		})
	}
}

func TestABaselineFollowsAFindingToTheCallers(t *testing.T) {
	oldDir, onConstructor, _ := missingTimeouts(t, "", "")
	path := filepath.Join(oldDir, "baseline.json")
	if _, err := baseline.Write(path, oldDir, onConstructor, baseline.Gaps{}); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir, onCallers, _ := missingTimeouts(t, waitOption, setWait)
	path = filepath.Join(dir, "baseline.json")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	accepted, err := baseline.Read(source.NewStore(), path, dir)
	if err != nil {
		t.Fatal(err)
	}
	if left := accepted.Filter(onCallers); len(onCallers) != 2 || len(left) > 0 {
		t.Errorf("of %d findings, the baseline leaves %v", len(onCallers), left)
	}
}
