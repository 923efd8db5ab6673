// Package cli is the command line of crlint: one file for each command, and what they share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/ui/report"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitError    = 2 // bad usage, or an input that could not be read
)

// version is set by the linker in a release build.
var version string

// An app is one run of the command.
type app struct {
	dir     string // the working directory
	stdin   io.Reader
	stdout  io.Writer
	stderr  io.Writer
	verbose bool // nothing is abridged
	status  int  // the exit status, unless the command returns an error
}

// A usageError is a mistake in the command line.
type usageError struct{ error }

// Main runs the command line, without the program's name, and returns the exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.lintCommand()
	root.AddCommand(a.explainCommand(), a.diffCommand(), a.rulesCommand(), a.lspCommand())
	root.Version = currentVersion()
	root.SetVersionTemplate("crlint {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	if runtime.GOOS == "windows" {
		args = expandWildcards(args)
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)

	command := root
	var err error
	if a.dir, err = os.Getwd(); err == nil {
		command, err = root.ExecuteContextC(ctx)
	}
	if err == nil {
		return a.status
	}
	if stopped, ok := errors.AsType[interruption](err); ok {
		return stopped.status()
	}
	problem, ok := errors.AsType[*source.Error](err)
	if !ok {
		problem = &source.Error{Message: err.Error()}
	}
	a.say("%s", a.style(stderr).Problem(problem))
	if _, ok := errors.AsType[usageError](err); ok {
		a.say("Run '%s --help' for usage.", command.CommandPath())
	}
	return exitError
}

// addCompletion adds cobra's completion command. Left to itself, that answers an unknown shell
// with its help and status 0, which a shell's start-up file would then run.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil && completion != root {
		completion.Args = arguments(cobra.NoArgs)
		completion.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
}

// say prints a line on standard error, which has nowhere to report its own failure.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
}

// arguments makes the errors of a check of positional arguments usage errors.
func arguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if err := check(command, args); err != nil {
			return usageError{err}
		}
		return nil
	}
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-devel"
}

// style returns how text is printed to w: in colour only if that is a terminal and the user allows it.
func (a *app) style(w io.Writer) report.Style {
	return report.Style{Dir: a.dir, Color: isTerminal(w) && os.Getenv("NO_COLOR") == "", Verbose: a.verbose}
}
