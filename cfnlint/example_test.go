package cfnlint_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crlint/crlint/cfnlint"
)

func ExampleLint() {
	report, err := cfnlint.Lint(context.Background(), cfnlint.Options{Dir: "../examples"}, "site-settings")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Println(f.Location.File, f.Location.Line, f.Severity, f.Rule, f.Resources[0].ID)
	}
	// Output: site-settings/template.yaml 37 error physical-id-churn SiteSettings
}

func ExampleLintTemplate() {
	template := []byte(`
Resources:
  Certificate:
    Type: Custom::Certificate
    Properties:
      ServiceToken: !ImportValue certificate-provider
      Domain: example.com
`)
	report, err := cfnlint.LintTemplate(context.Background(), cfnlint.Options{}, template)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Findings[0].Rule)
	fmt.Println("not analysed:", report.Unanalysed[0].Resource.ID)
	// Output:
	// missing-service-timeout
	// not analysed: Certificate
}
