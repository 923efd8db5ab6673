// Package config holds the settings of a run and reads them from .crlint.yaml.
package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Version is the version of the file format. A file that names none has this one.
const Version = 1

// A Format is a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	GitHub   Format = "github"
	Markdown Format = "markdown"
)

// Formats returns the names of the formats.
func Formats() []string {
	return []string{string(Text), string(JSON), string(SARIF), string(GitHub), string(Markdown)}
}

// parseFormat returns the format of a name.
func parseFormat(name string) (Format, error) {
	return Format(name), suggest.OneOf("format", name, Formats())
}

// Never is the FailOn that no finding reaches.
const Never = diag.Error + 1

// ParseFailOn returns the severity of a name, or Never.
func ParseFailOn(name string) (diag.Severity, error) {
	if name == "never" {
		return Never, nil
	}
	severity, err := diag.ParseSeverity(name)
	if err != nil {
		return 0, fmt.Errorf("%q is not a level: use error, warning, note or never", name)
	}
	return severity, nil
}

// A Config is the settings of one run. Its paths are absolute.
type Config struct {
	Path string // the file that it was read from; "" if there is none

	Format      Format
	Output      string // "" is standard output
	FailOn      diag.Severity
	MinSeverity diag.Severity
	Enable      []string // if there are any, the only rules that run
	Disable     []string
	Baseline    string
	Strict      bool
	Quiet       bool

	Exclude  []string                 // globs, relative to the directory of Path
	Severity map[string]diag.Severity // by rule id
	Handlers map[string]string        // a function's logical id or asset path to its source
	// AcceptUnanalysed maps a logical id, a construct path or a path to why it need not be analysed.
	AcceptUnanalysed map[string]string
}

// Default returns the settings that apply without a file or flags.
func Default() *Config {
	return &Config{Format: Text, FailOn: diag.Warning, MinSeverity: diag.Note}
}

// Enabled reports whether a rule runs.
func (c *Config) Enabled(id string) bool {
	return (len(c.Enable) == 0 || slices.Contains(c.Enable, id)) && !slices.Contains(c.Disable, id)
}

// Select lays a caller's choice of rules over the file's. If enable has any, only those run,
// even if the file disables them; disable adds to the file's list.
func (c *Config) Select(enable, disable []string) {
	if len(enable) > 0 {
		c.Enable, c.Disable = enable, nil
	}
	c.Disable = slices.Concat(c.Disable, disable)
}

// Find returns the path of the nearest configuration file from dir upwards, or "".
func Find(store *source.Store, dir string) string {
	for at := range paths.Upwards(dir) {
		for _, name := range []string{".crlint.yaml", ".crlint.yml"} {
			if path := filepath.Join(at, name); store.Exists(path) || store.IsLink(path) {
				return path
			}
		}
	}
	return ""
}
