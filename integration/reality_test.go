//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

const oldID = "the-old-id"

// A response is what the handler PUT.
type response struct {
	Status             string
	PhysicalResourceID string `json:"PhysicalResourceId"`
}

// TestEvaluatorAgreesWithReality runs the direct Python and Node fixtures for each request type,
// once with no failure and once with each outside call failing.
func TestEvaluatorAgreesWithReality(t *testing.T) {
	var handlers, runs, exact atomic.Int64
	t.Run("fixtures", func(t *testing.T) {
		for _, c := range fixture.Load(t, filepath.Join(projectRoot, "testdata", "rules")) {
			if !isRunnable(c) {
				continue
			}
			t.Run(c.String(), func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				c.Write(t, dir)
				subject := fixture.Evaluate(t, dir, nil)
				handlers.Add(1)
				handler := prepare(t, c, dir, subject)
				for i, request := range subject.Life.Requests() {
					known := callNames(subject.Life.Import, request)
					for _, failing := range append([]string{"none"}, known...) {
						life := fixture.Evaluate(t, dir, func(call string) bool { return call == failing }).Life
						got, calls, output := handler.invoke(t, request.Type, failing)
						predicted := predictions(life.Import, life.Requests()[i])
						runs.Add(1)
						if len(predicted) == 1 {
							exact.Add(1)
						}
						if !slices.ContainsFunc(predicted, func(p prediction) bool { return p.matches(got) }) {
							t.Errorf("%s with %s failing: got %+v, predicted %v\n%s", request.Type, failing, got, predicted, output)
						}
						if i := slices.IndexFunc(calls, func(call string) bool { return !slices.Contains(known, call) }); i >= 0 {
							t.Errorf("%s made the call %s, which is not among %v", request.Type, calls[i], known)
						}
					}
				}
			})
		}
	})
	t.Logf("%d handlers, %d runs, %d of them with a single predicted outcome", handlers.Load(), runs.Load(), exact.Load())
}

// isRunnable leaves out handlers that need more than the stand-ins offer, such as a runtime's modules.
func isRunnable(c fixture.Case) bool {
	return c.Extension() != ".go" && !c.Has("framework") && !c.Has("unanalysed") &&
		!regexp.MustCompile(`handler-cannot-load|crhelper|import .*(vendor|requests)`).MatchString(c.Code)
}

func callNames(requests ...*lifecycle.Request) []string {
	var names []string
	for _, request := range requests {
		for _, call := range request.Calls {
			if call.IsOutside() && !slices.Contains(names, call.Name) {
				names = append(names, call.Name)
			}
		}
	}
	return names
}

// A prediction is an answer, or with none that no response comes.
type prediction struct{ answer *lifecycle.Answer }

func predictions(load, request *lifecycle.Request) []prediction {
	var all []prediction
	hangs := slices.Concat(load.Hangs, request.Hangs)
	if len(hangs) > 0 || len(request.HandOffs) > 0 && len(request.Answers) == 0 {
		all = append(all, prediction{})
	}
	if slices.ContainsFunc(hangs, func(hang *lifecycle.Hang) bool { return hang.NotAwaited }) {
		return all
	}
	for _, answer := range request.Answers {
		if p := (prediction{answer}); !slices.ContainsFunc(all, func(known prediction) bool { return known.String() == p.String() }) {
			all = append(all, p)
		}
	}
	return all
}

func (p prediction) String() string {
	if p.answer == nil {
		return "no response"
	}
	return fmt.Sprintf("status %d with %s", p.answer.Status, p.answer.ID)
}

func (p prediction) matches(got *response) bool {
	if p.answer == nil || got == nil {
		return p.answer == nil && got == nil
	}
	if (p.answer.Status == library.Failed) != (got.Status == "FAILED") {
		return false
	}
	switch id, real := p.answer.ID, got.PhysicalResourceID; {
	case id.Known:
		return real == id.Text
	case id.Echoed:
		return real == oldID
	case id.Sources.Has(eval.LogStream):
		return real == "the-log-stream"
	case id.Sources.Has(eval.Lookup | eval.Creation):
		return real == "value"
	default:
		return id.Sources.Has(eval.Property) && strings.Contains(real, "a-parameter")
	}
}

// A realHandler is a fixture that is ready to run.
type realHandler struct {
	subject *lifecycle.Subject
	dir     string
	argv    func(event, failing string) []string
}

func prepare(t *testing.T, c fixture.Case, dir string, subject *lifecycle.Subject) realHandler {
	stubs, src := filepath.Join(projectRoot, "integration", "testdata", "runtime"), filepath.Join(dir, "src")
	if c.Extension() == ".py" {
		return realHandler{subject, dir, func(event, failing string) []string {
			return []string{"python3", "-S", filepath.Join(stubs, "invoke.py"), src, event, failing}
		}}
	}
	entry := filepath.Join(src, "index"+c.Extension())
	if c.Extension() != ".js" {
		// The stand-ins work through require, so imports are turned into that.
		code := regexp.MustCompile(`import (?:\* as )?(.*) from (".*");`).ReplaceAllString(c.Code, "const $1 = globalThis.require($2);")
		writeFiles(t, src, map[string]string{"source.ts": code})
		entry = filepath.Join(src, "built.mjs")
		in(src, "esbuild", "source.ts", "--outfile="+entry).expect(t, 0)
	}
	version := strings.TrimSuffix(strings.TrimPrefix(subject.Life.Function.Runtime.Text, "nodejs"), ".x")
	packaging := map[bool]string{true: "inline", false: "packaged"}[c.IsInline()]
	if _, hasOwn := c.Files["cfn-response.js"]; hasOwn {
		writeFiles(t, src, map[string]string{"own.js": c.Files["cfn-response.js"], "index.js": strings.ReplaceAll(c.Code, "./cfn-response", "./own")})
	}
	return realHandler{subject, dir, func(event, failing string) []string {
		return []string{"node", filepath.Join(stubs, "invoke.js"), entry, event, failing, version, packaging}
	}}
}

// invoke returns the first response, if any came, and the calls that were made.
func (h realHandler) invoke(t *testing.T, requestType, failing string) (got *response, calls []string, output string) {
	var first atomic.Pointer[response]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // an idle socket would keep Node's event loop alive
		var body response
		if r.Method == http.MethodPut && json.NewDecoder(r.Body).Decode(&body) == nil {
			first.CompareAndSwap(nil, &body)
		}
	}))
	output = in(h.dir, h.argv(h.event(t, requestType, server.URL), failing)...).with("AWS_REGION=eu-west-1", "no_proxy=127.0.0.1").run(t).output()
	server.Close()
	for line := range strings.Lines(output) {
		if call, ok := strings.CutPrefix(strings.TrimSpace(line), "call "); ok {
			calls = append(calls, call)
		}
	}
	return first.Load(), calls, output
}

func (h realHandler) event(t *testing.T, requestType, url string) string {
	properties := map[string]string{"ServiceToken": "arn"}
	for _, field := range h.subject.Resource.Properties.Fields {
		properties[field.Name] = "a-parameter"
		if value := field.Value.Alternatives()[0]; value.IsScalar() {
			properties[field.Name] = value.Text
		}
	}
	event := fixture.Document{
		"RequestType": requestType, "ResponseURL": url + "/response?signed", "RequestId": "the-request",
		"StackId": "the-stack", "LogicalResourceId": "Thing", "ResourceProperties": properties,
	}
	if requestType != "Create" {
		event["PhysicalResourceId"] = oldID
	}
	if requestType == "Update" {
		event["OldResourceProperties"] = properties
	}
	if h.subject.Provider.Kind == model.Topic {
		notification := fixture.Document{"Type": "Notification", "Message": encode(t, event)}
		event = fixture.Document{"Records": []fixture.Document{{"EventSource": "aws:sns", "Sns": notification}}}
	}
	return encode(t, event)
}

func encode(t *testing.T, document fixture.Document) string {
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
