package vet

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/crlint/crlint/analyzers"
)

// options are the flags that go vet passes on.
type options struct {
	flags           *flag.FlagSet
	analyzers       []*analysis.Analyzer
	json, fix, diff bool
	tags            string
	chosen          map[*analysis.Analyzer]bool // those that a flag turns on or off
}

func newOptions() *options {
	o := &options{flags: flag.NewFlagSet("crlint", flag.ContinueOnError), analyzers: analyzers.All(), chosen: map[*analysis.Analyzer]bool{}}
	o.flags.SetOutput(io.Discard)
	o.flags.BoolVar(&o.json, "json", false, "emit JSON output")
	o.flags.BoolVar(&o.fix, "fix", false, "apply the suggested fixes")
	o.flags.BoolVar(&o.diff, "diff", false, "with -fix, print a unified diff and change no file")
	o.flags.StringVar(&o.tags, "tags", "", "build tags")
	for _, analyzer := range o.analyzers {
		if analyzer == analyzers.Lookup(analyzers.UnreadableInput) {
			continue // it cannot be turned off
		}
		summary, _, _ := strings.Cut(analyzer.Doc, "\n")
		o.flags.BoolFunc(analyzer.Name, summary, func(value string) (err error) {
			o.chosen[analyzer], err = strconv.ParseBool(value)
			return err
		})
	}
	return o
}

// selects follows vet's convention: if a flag turns any analyzer on, only those run; otherwise
// all run that are not turned off.
func (o *options) selects(rule string) bool {
	if on, ok := o.chosen[analyzers.Lookup(rule)]; ok {
		return on
	}
	for _, on := range o.chosen {
		if on {
			return false
		}
	}
	return true
}

// exportTags makes the go commands that crlint starts see the packages that go vet sees.
func (o *options) exportTags() error {
	if o.tags == "" {
		return nil
	}
	return os.Setenv("GOFLAGS", strings.TrimSpace(os.Getenv("GOFLAGS")+" -tags="+strings.Join(strings.Fields(o.tags), ",")))
}

// describe answers -flags.
func (o *options) describe(w io.Writer) error {
	type description struct {
		Name  string
		Bool  bool
		Usage string
	}
	var descriptions []description
	o.flags.VisitAll(func(f *flag.Flag) {
		if f.Name != "fix" { // the go command adds that one itself
			descriptions = append(descriptions, description{f.Name, f.Name != "tags", f.Usage})
		}
	})
	return json.NewEncoder(w).Encode(descriptions)
}
