//go:build integration

package integration

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// A definition is an action.yml or a workflow.
type definition struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
	Jobs   map[string]struct{ Steps []step }
}

type step struct {
	ID, Name, If, Uses, Run string
	Dir                     string `yaml:"working-directory"`
	Env, With               map[string]string
}

func readDefinition(t *testing.T, name string) definition {
	t.Helper()
	var d definition
	if err := yaml.Unmarshal([]byte(readFile(t, projectRoot, name)), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

// A runner runs the shell steps of a job as GitHub would. It leaves out other people's actions.
type runner struct {
	workspace, temp string
	env             []string
	context         map[string]string // the value of each ${{ expression }}
	log             string
}

func newRunner(t *testing.T, workspace string) *runner {
	t.Helper()
	r := &runner{workspace: workspace, temp: t.TempDir(), context: map[string]string{}}
	r.env = []string{"RUNNER_TEMP=" + r.temp, "GITHUB_ACTION_PATH=" + projectRoot, "RUNNER_OS=Linux", "RUNNER_ARCH=X64"}
	return r
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func (r *runner) evaluate(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return r.context[expression.FindStringSubmatch(match)[1]] })
}

// run returns the exit status of the first step that fails, or 0.
func (r *runner) run(t *testing.T, steps []step) int {
	t.Helper()
	for _, s := range steps {
		if output, isNegated := strings.CutSuffix(s.If, " != 'true'"); isNegated && r.context[output] == "true" {
			continue
		}
		status := 0
		if s.Uses == "./" {
			status = r.runAction(t, s.ID, s.With)
		} else if s.Run != "" {
			status = r.runScript(t, s)
		}
		if status != 0 {
			return status
		}
	}
	return 0
}

func (r *runner) runScript(t *testing.T, s step) int {
	t.Helper()
	writeFiles(t, r.temp, map[string]string{"step.sh": s.Run, "outputs": ""})
	script := in(filepath.Join(r.workspace, r.evaluate(s.Dir)), "bash", "--noprofile", "--norc", "-eo", "pipefail", filepath.Join(r.temp, "step.sh")).
		with(r.env...).with("GITHUB_OUTPUT=" + filepath.Join(r.temp, "outputs"))
	for name, value := range s.Env {
		script = script.with(name + "=" + r.evaluate(value))
	}
	got := script.run(t)
	r.log += got.output()
	for line := range strings.Lines(readFile(t, r.temp, "outputs")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		r.context["steps."+s.ID+".outputs."+name] = value
	}
	return got.status
}

func (r *runner) runAction(t *testing.T, id string, inputs map[string]string) int {
	t.Helper()
	action := readDefinition(t, "action.yml")
	for name, input := range action.Inputs {
		r.context["inputs."+name] = input.Default
	}
	for name, value := range inputs {
		r.context["inputs."+name] = value
	}
	delete(r.context, "steps.lint.outputs.sarif-file")
	delete(r.context, "steps.download.outputs.found")
	status := r.run(t, action.Runs.Steps)
	r.context["steps."+id+".outputs.sarif-file"] = r.context["steps.lint.outputs.sarif-file"]
	return status
}

func TestWorkflowsAreClean(t *testing.T) {
	program(t, "shellcheck") // actionlint passes over scripts without it
	in(projectRoot, "actionlint", ".github/workflows/ci.yml", ".github/workflows/release.yml").expect(t, 0)
	for _, s := range readDefinition(t, "action.yml").Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("the step %q has an expression in its script", s.Name)
		}
		in(writeFiles(t, t.TempDir(), map[string]string{"step.sh": s.Run}), "shellcheck", "--shell=bash", "--exclude=SC2153", "step.sh").expect(t, 0)
	}
}

func TestAction(t *testing.T) {
	workspace := soundProject(t, map[string]string{
		"team a/stack.yaml": strings.Replace(seedTemplate, "CodeUri: seeder", "CodeUri: ../seeder", 1),
		"quiet.yaml":        "disable: [missing-service-timeout]\n",
	})
	in(workspace, crlintBinary(t), "--write-baseline", "known.json").expect(t, 0)
	r := newRunner(t, workspace)
	for _, test := range []struct {
		name       string
		inputs     map[string]string
		status     int
		log, sarif string // a part of each; without sarif there must be no report
	}{
		{"defaults", nil, 1, "::warning file=team a/stack.yaml", "team%20a/stack.yaml"},
		{"clean path", map[string]string{"paths": "stack.yaml"}, 0, "", `"results": []`},
		{"several paths", map[string]string{"paths": "stack.yaml\nteam a\n"}, 1, "", "team%20a/stack.yaml"},
		{"working directory", map[string]string{"working-directory": "team a"}, 1, "", "stack.yaml"},
		{"fail-on", map[string]string{"fail-on": "error", "strict": "true"}, 0, "::warning", "team%20a/stack.yaml"},
		{"config", map[string]string{"config": "quiet.yaml"}, 0, "", `"results": []`},
		{"baseline", map[string]string{"baseline": "known.json"}, 0, "", `"results": []`},
		{"a flag is taken as a path", map[string]string{"paths": "--fix"}, 2, "--fix", `"results": []`},
		{"shell syntax is taken as text", map[string]string{"fail-on": `$(echo never)`}, 2, `$(echo never)`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			r.log = ""
			if status := r.runAction(t, "crlint", test.inputs); status != test.status || !strings.Contains(r.log, test.log) {
				t.Fatalf("status %d, want %d and %q in the log\n%s", status, test.status, test.log, r.log)
			}
			path := r.context["steps.crlint.outputs.sarif-file"]
			if (path == "") != (test.sarif == "") || path != "" && !strings.Contains(readFile(t, path), test.sarif) {
				t.Errorf("the report at %q lacks %q", path, test.sarif)
			}
		})
	}
}

// The workflow's other job has one step, .ci/run, which is what runs this test.
func TestCIWorkflow(t *testing.T) {
	jobs := readDefinition(t, ".github/workflows/ci.yml").Jobs
	if names := slices.Sorted(maps.Keys(jobs)); !slices.Equal(names, []string{"action", "checks"}) {
		t.Errorf("the jobs are %q; this test knows action and checks", names)
	}
	if r := newRunner(t, projectRoot); r.run(t, jobs["action"].Steps) != 0 {
		t.Error(r.log)
	}
}
