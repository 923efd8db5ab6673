package report

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

var root = filepath.FromSlash("/repo")

func spanOf(name, content, text string) source.Span {
	start := strings.Index(content, text)
	return source.Span{File: source.NewFile(filepath.Join(root, name), []byte(content)), Start: start, End: start + len(text)}
}

func sample() *lint.Result {
	code := spanOf("infra/my site.yaml", "Site:\n  code: send(é)\n", "send(é)")
	site := &model.Resource{ID: "Site", Span: source.Span{File: code.File, End: 4}}
	findings := []diag.Finding{
		{Rule: "missing-service-timeout", Severity: diag.Note, Message: "advice", Help: "unseen", Span: site.Span},
		{
			Rule: "physical-id-churn", Severity: diag.Error, Message: "the id changes", Help: "Pass an id:\n  send(id)", Span: code,
			Resources: []*model.Resource{site}, FixWithheld: "it would churn",
			Steps: []source.Label{{Span: code, Message: "Update answers"}}, Related: []source.Label{{Span: code, Message: "Delete runs"}},
		},
	}
	return &lint.Result{
		Dir: filepath.Join(root, "infra"), Root: root, Files: 1, Resources: 2, Findings: findings, Unfiltered: findings,
		Unanalysed: []diag.Unanalysed{{Resource: site, Unseen: model.Unseen{Reason: "code is in S3", Remedy: "map it"}}},
	}
}

func TestText(t *testing.T) {
	const want = `my site.yaml:1:1: note: advice [missing-service-timeout]

my site.yaml:2:9: error: the id changes [physical-id-churn]
  2 | code: send(é)
    |       ^~~~~~~
  step 1: my site.yaml:2:9: Update answers
  related: my site.yaml:2:9: Delete runs
  resource: my site.yaml:1:1: Site
  help: Pass an id:
      send(id)
  fix withheld: it would churn

my site.yaml:1:1: not analysed: Site: code is in S3
  help: map it

1 file, 2 custom resources: 2 findings (1 error, 1 note), 1 not analysed`
	result := sample()
	var plain, coloured strings.Builder
	if err := Text(&plain, result, Style{Dir: result.Dir}); err != nil || plain.String()+Summary(result) != want {
		t.Errorf("got %v:\n%s%s", err, &plain, Summary(result))
	}
	if err := Text(&coloured, result, Style{Dir: result.Dir, Color: true}); err != nil || !strings.Contains(coloured.String(), "\x1b[31;1merror:") {
		t.Errorf("got %v: %q", err, &coloured)
	}
}

func TestExcerpt(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, tt := range []struct{ content, span, line, marks string }{
		{"\t\ta\tbc\r\n", "bc", "a    bc", "     ^~"},
		{"日本 = 語 + 1", "語", "日本 = 語 + 1", "       ^~"},
		{"e\u0301 = b", "b", "e\u0301 = b", "    ^"},
		{"\x1b##[ b", "b", `\x1b##\[ b`, "         ^"},
		{"a(b,\nc)", "(b,\nc)", "a(b,", " ^~~"},
		{"a\nb", "\n", "a", " ^"},
		{x(500) + "ab" + x(500), "ab", "..." + x(30) + "ab" + x(88) + "...", strings.Repeat(" ", 33) + "^~"},
		{"a" + x(500), "a" + x(500), "a" + x(119) + "...", "^" + strings.Repeat("~", 119)},
	} {
		if line, marks := excerpt(spanOf("f", tt.content, tt.span)); line != tt.line || marks != tt.marks {
			t.Errorf("got\n%s\n%s\nwant\n%s\n%s", line, marks, tt.line, tt.marks)
		}
	}
}

func TestGitHub(t *testing.T) {
	var got strings.Builder
	const want = "::error file=infra/my site.yaml,line=2,endLine=2,col=9,endColumn=16,title=physical-id-churn::" +
		"infra/my site.yaml:2:9: the id changes [physical-id-churn]%0A1. infra/my site.yaml:2:9: Update answers%0APass an id:%0A  send(id)\n"
	if err := GitHub(&got, sample()); err != nil || !strings.Contains(got.String(), want) || strings.Count(got.String(), "::notice ") != 2 {
		t.Errorf("got %v:\n%s", err, &got)
	}
}

func sarifRun(t *testing.T, result *lint.Result) *sarif.Run {
	t.Helper()
	var out bytes.Buffer
	if err := SARIF(&out, result, "v1.0.0"); err != nil || bytes.Contains(out.Bytes(), []byte(": null")) {
		t.Fatalf("%v:\n%s", err, &out)
	}
	log, err := sarif.FromBytes(out.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	run := sarifRun(t, sample())
	worst := run.Results[0]
	place := worst.Locations[0].PhysicalLocation
	region := []int{*place.Region.StartLine, *place.Region.StartColumn, *place.Region.EndLine, *place.Region.EndColumn}
	if *worst.Level != "error" || *place.ArtifactLocation.URI != "infra/my%20site.yaml" || !slices.Equal(region, []int{2, 9, 2, 16}) {
		t.Errorf("got %s at %s %v", *worst.Level, *place.ArtifactLocation.URI, region)
	}
	if run.Tool.Driver.Rules[*worst.RuleIndex].ID != "physical-id-churn" || *worst.CodeFlows[0].ThreadFlows[0].Locations[0].Location.Message.Text != "Update answers" {
		t.Error("the result lacks its rule or its code flow")
	}
	for _, rule := range run.Tool.Driver.Rules {
		if n := len([]rune(*rule.FullDescription.Text)); n == 0 || n > maxDescription || *rule.Help.Markdown == "" {
			t.Errorf("%s: a description of %d characters, or no help", rule.ID, n)
		}
	}
	moved := sample()
	moved.Findings[1].Span = spanOf("infra/my site.yaml", "\n\nsend(é)", "send(é)")
	if got := sarifRun(t, moved).Results[0].PartialFingerprints[fingerprintKey]; got != worst.PartialFingerprints[fingerprintKey] {
		t.Errorf("the fingerprint changed with the line: %v", got)
	}
	if run := sarifRun(t, &lint.Result{}); len(run.Results) != 0 {
		t.Errorf("results of nothing: %v", run.Results)
	}
}

func TestSARIFKeepsTheWorstResults(t *testing.T) {
	result := sample()
	result.Findings = append(slices.Repeat(result.Findings[:1], maxResults), result.Findings[1])
	if run := sarifRun(t, result); len(run.Results) != maxResults || *run.Results[0].Level != "error" {
		t.Errorf("%d results, the first a %s", len(run.Results), *run.Results[0].Level)
	}
}

func TestInputStaysText(t *testing.T) {
	const hostile = "::stop-commands::x\x1b[2J\u009b\u202e\x7f\r\n  ::stop-commands::x ##[error] [click](https://example.com) {0}"
	span := spanOf("::stop-commands::\x1b\n##[x", hostile, "stop")
	resource := &model.Resource{ID: hostile, Span: span}
	labels := []source.Label{{Span: span, Message: hostile}}
	problems := []*source.Error{{Path: span.Path(), Message: hostile}}
	result := &lint.Result{
		Dir: root, Root: root, Errors: problems, Notices: problems,
		Findings: []diag.Finding{{
			Rule: "physical-id-churn", Severity: diag.Error, Message: hostile, Help: hostile, Span: span,
			Resources: []*model.Resource{resource, resource}, Related: labels, Steps: labels, FixWithheld: hostile,
		}},
		Unanalysed: []diag.Unanalysed{{Resource: resource, Unseen: model.Unseen{Reason: hostile, Remedy: hostile}}},
	}
	var all, asJSON bytes.Buffer
	for _, err := range []error{
		Text(&all, result, Style{Dir: root}), Problems(&all, result, Style{Dir: root}), GitHub(&all, result),
		SARIF(&all, result, ""), WriteJSON(&asJSON, NewDocument(result)),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.SplitSeq(all.String()+asJSON.String(), "\n") {
		if strings.ContainsAny(line, "\x1b\u009b\u202e\x7f\r") || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::stop") {
			t.Errorf("unsafe line %q", line)
		}
	}
	var decoded Document
	if err := json.Unmarshal(asJSON.Bytes(), &decoded); err != nil || decoded.Findings[0].Message != hostile {
		t.Errorf("JSON must keep the text: %v, %+v", err, decoded.Findings)
	}
	if text := *sarifRun(t, result).Results[0].Message.Text; !strings.Contains(text, `\[click\] (https:\//example.com) {{0}}`) {
		t.Errorf("SARIF message %q", text)
	}
}
