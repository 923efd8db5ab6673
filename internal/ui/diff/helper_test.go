package diff_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/ui/diff"
	"github.com/crlint/crlint/internal/ui/report"
)

// site is a stack with a sound handler, whose Delete removes what Bucket and Key name.
const site = `Parameters:
  Env: {Type: String, Default: dev}
  Other: {Type: String}
Conditions:
  IsProd: !Equals [!Ref Env, prod]
  IsNotProd: !Not [!Condition IsProd]
Mappings:
  Sizes:
    dev: {Limit: 1}
    prod: {Limit: 2}
Resources:
  Store:
    Type: AWS::S3::Bucket
    Properties:
      VersioningConfiguration: {Status: Enabled}
  Writer:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Role: !ImportValue role
      Timeout: 30
      Code:
        ZipFile: |
          import boto3, cfnresponse, os, uuid
          def handler(event, context):
              p = event["ResourceProperties"]
              status, data, id = cfnresponse.SUCCESS, {}, "settings"
              try:
                  s3 = boto3.client("s3")
                  if event["RequestType"] == "Delete":
                      s3.delete_object(Bucket=p["Bucket"], Key=p["Key"])
                  else:
                      s3.put_object(Bucket=p["Bucket"], Key=p["Key"], Body=p["Body"])
              except Exception:
                  status = cfnresponse.FAILED
              cfnresponse.send(event, context, status, data, id)
  Settings:
    Type: Custom::Settings
    Properties:
      ServiceToken: !GetAtt Writer.Arn
      ServiceTimeout: 60
      Bucket: !Ref Store
      Key: settings.json
      Body: one
`

// edits are pairs of a text and its replacement. An empty text appends.
type edits []string

func (e edits) and(more ...string) edits { return slices.Concat(e, more) }

func (e edits) apply(t *testing.T, text string) string {
	t.Helper()
	for pair := range slices.Chunk(e, 2) {
		switch {
		case pair[0] == "":
			text += pair[1]
		case !strings.Contains(text, pair[0]):
			t.Fatalf("no %q to replace in\n%s", pair[0], text)
		default:
			text = strings.ReplaceAll(text, pair[0], pair[1])
		}
	}
	return text
}

// A deployment is two versions of a template, and what comparing them gives.
type deployment struct {
	name           string
	from           string // the template that the edits start from; site if empty
	both, old, new edits
	finds          string // "severity rule ids", joined by "; "
	says           string // a part of the text that lists the changes
}

const nothing = "Nothing changes for any custom resource.\n"

func runAll(t *testing.T, deployments []deployment) {
	t.Helper()
	for _, d := range deployments {
		t.Run(d.name, func(t *testing.T) {
			if d.from == "" {
				d.from = site
			}
			common := d.both.apply(t, d.from)
			files := map[string]string{"before.yaml": d.old.apply(t, common), "after.yaml": d.new.apply(t, common)}
			expect(t, compare(t, files, "before.yaml", "after.yaml"), d.finds, d.says)
			if same := compare(t, files, "after.yaml", "after.yaml"); len(same.Changes)+len(same.Findings) > 0 {
				t.Errorf("the new version differs from itself:\n%s", text(t, same))
			}
		})
	}
}

func compare(t *testing.T, files map[string]string, before, after string) *diff.Result {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := diff.Run(t.Context(), diff.Options{Options: lint.Options{Dir: dir, Config: config.Default()}, Old: before, New: after})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range result.Errors {
		t.Errorf("%s:%d: %s", problem.Path, problem.Line, problem.Message)
	}
	return result
}

func text(t *testing.T, result *diff.Result) string {
	t.Helper()
	var out strings.Builder
	if err := result.Text(&out, report.Style{Dir: result.Dir}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, result *diff.Result, finds, says string) {
	t.Helper()
	var found []string
	for _, finding := range result.Findings {
		var ids []string
		for _, resource := range finding.Resources {
			ids = append(ids, resource.ID)
		}
		slices.Sort(ids)
		found = append(found, finding.Severity.String()+" "+finding.Rule+" "+strings.Join(ids, ","))
		t.Log(finding.Message)
	}
	if got := strings.Join(found, "; "); got != finds || !strings.Contains(text(t, result), says) {
		t.Errorf("found %q, want %q and the text %q in\n%s", got, finds, says, text(t, result))
	}
}
