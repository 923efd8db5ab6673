// Package cdk stands in for the CDK while the evaluator runs an app's source, and turns what the
// app declared into the model. It is the same for every language: classes and members have their
// jsii names, and a front end translates the app's calls into those.
//
// A [Synthesis] is one run from one root. It builds a tree of constructs. A value of the CDK, such
// as a construct or a Duration, is an eval.Unknown that the synthesis has a handle for. A token,
// such as a function's ARN, is an unknown whose origins name the construct that it came from.
// Arguments are kept as [Snapshot]s, and read once the run has ended.
//
// The tree is kept outside the machine's states, so a change that is made on any path counts.
// That errs towards silence: an override under a condition that cannot be decided still applies.
package cdk

import (
	"context"
	"fmt"
	"go/token"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	// StepsPerRoot is the budget of one synthesis.
	StepsPerRoot = 2_000_000
	// loopTurns lets a loop over a table of resources, or over a construct tree, run to its end.
	loopTurns = 128
)

// The origins that a synthesis adds.
const (
	// fromToken is what a token is made from. The Source's name is an index into Synthesis.tokens.
	fromToken = eval.FirstHostOrigin << iota
	// Written is a null or a string constant. The Source's span is where that was written.
	Written
	// throughImport is what a library's fromAttributes gives. It may hold any of its arguments, or none.
	throughImport
)

// A Config describes an app, and the root from which it is run.
type Config struct {
	Store      *source.Store
	Notation   model.Notation
	CDKVersion string
	// WorkingDirs are where the app may be run, most likely first.
	WorkingDirs []string
	// Context holds the settings of cdk.json that are booleans.
	Context map[string]bool
	// RootName and RootSpan stand for a stack that is out of view.
	RootName string
	RootSpan source.Span

	// Spell returns the name that a member has in the app's language.
	Spell func(member string) string
	// IDExpression returns the part of an argument that is worth quoting as the name of a construct.
	IDExpression func(argument source.Span) source.Span
	// WrittenText returns the text of a string constant whose origin is Written, or nil.
	WrittenText func(source.Span) *source.Text
	// HidesFields reports whether it is not known what a struct of a type out of view is sent as. It may be nil.
	HidesFields func(*ir.Type) bool
}

// A Synthesis is the evaluation of one root.
type Synthesis struct {
	Config
	// Standard is the language's own library, with the machine that runs the app.
	Standard *stdlib.Library
	m        *eval.Machine

	top *construct // above every App
	// outer stands for the scopes that the root was given, of which nothing is known.
	outer      *construct
	constructs []*construct // in the order of their making
	handles    map[eval.Value]*handle
	tokens     []tokenSource
	aspects    []aspect
	finally    []func() // what applies to a scope once all of it is there
	uses       []*use
	exposed    eval.Origins // what the root leaves for its callers to use
	exports    map[string]Snapshot
	commands   []string // what the app runs, as lines of shell
	hasRoutes  bool     // the app adds a route whose reach is not followed
	reachesS3  bool     // it adds an endpoint that may be for S3
}

// A handle is what a value of the CDK stands for: a construct, or the result of a call.
type handle struct {
	construct *construct

	// The call that gave it. A constructor has no member.
	class, member string
	args          []Snapshot

	// about is set for a facet: an object, such as a Node, whose methods act on a construct.
	about *construct
}

// A tokenSource is something that a token is made from.
type tokenSource struct {
	kind      model.RefKind
	name      string
	attribute string
	construct *construct
	noEcho    bool
}

// New returns a synthesis that has run nothing. The front end is the machine's library, and calls
// the synthesis for what is the CDK's.
func New(config Config, language *stdlib.Language, frontEnd eval.Library, host stdlib.Host, importer eval.Importer) *Synthesis {
	s := &Synthesis{Config: config, handles: map[eval.Value]*handle{}, exports: map[string]Snapshot{}}
	s.Standard = stdlib.New(language, host, eval.Config{
		Library: frontEnd, Importer: importer, Steps: StepsPerRoot, Turns: loopTurns, IgnoreApproximations: true,
	})
	s.m = s.Standard.Machine
	s.top = s.add(nil, &construct{})
	s.outer = s.add(s.top, &construct{id: unknownScope, isOpaque: true, span: config.RootSpan})
	return s
}

// An Outcome is what a root declared.
type Outcome struct {
	Resources []*Resource
	// Providers are the places at which a CustomResourceProvider was made.
	Providers []source.Span
	// Ended is set if some path of the root came to its end.
	Ended bool
	// Cut says why the root was run only in part, and Failure why nothing is known of it.
	Cut, Failure *source.Error
}

// Run runs the root, applies its aspects and reads the tree.
func (s *Synthesis) Run(ctx context.Context, root func(*eval.State) eval.Results) (outcome Outcome) {
	name := s.RootSpan.Text()
	if !token.IsIdentifier(name) {
		name = s.RootName
	}
	fail := func(cause string) {
		outcome.Failure = source.ErrorAt(s.RootSpan, name+" could not be analysed: "+cause)
	}
	defer func() {
		if problem := recover(); problem != nil {
			fail(fmt.Sprint(problem))
		}
	}()
	if err := s.m.Run(ctx, func() { outcome.Ended = s.finish(root(eval.NewState())) }); err != nil {
		// What did not run might have changed any resource.
		s.top.mayChange(s.RootSpan)
		outcome.Cut = source.ErrorAt(s.RootSpan, fmt.Sprintf(
			"%s is over the limit of %d steps, so its custom resources are checked only in part", name, StepsPerRoot))
	}
	s.m.Steps = StepsPerRoot
	if err := s.m.Run(ctx, func() { outcome.Resources = s.resources() }); err != nil {
		fail(err.Error())
	}
	for _, c := range s.constructs {
		if c.isCoreProvider() {
			outcome.Providers = append(outcome.Providers, c.span)
		}
	}
	return outcome
}

// Unread returns a value of which nothing is known.
func (s *Synthesis) Unread() *eval.Unknown { return s.m.Unread(eval.Origins{}) }

// from returns the origins of a token that is made from one thing.
func (s *Synthesis) from(made tokenSource, span source.Span) eval.Origins {
	s.tokens = append(s.tokens, made)
	return s.m.Origin(eval.Source{Kind: fromToken, Name: strconv.Itoa(len(s.tokens) - 1), Span: span})
}

// tokenSourceOf is the inverse of from.
func (s *Synthesis) tokenSourceOf(src eval.Source) (tokenSource, bool) {
	if src.Kind != fromToken {
		return tokenSource{}, false
	}
	index, _ := strconv.Atoi(src.Name) // from wrote it
	return s.tokens[index], true
}

// token returns a value that CloudFormation, or synthesis, fills in.
func (s *Synthesis) token(made tokenSource, span source.Span) *eval.Unknown {
	return s.m.Unknown(eval.Unknown{From: s.from(made, span), Traits: eval.Truthy})
}

// newHandle returns the value that stands for a handle.
func (s *Synthesis) newHandle(h *handle, from eval.Origins) *eval.Unknown {
	value := s.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy})
	s.handles[value] = h
	return value
}

// Owns reports whether a value is one of the CDK's, or the app's own subclass of a construct.
func (s *Synthesis) Owns(v eval.Value) bool { return s.handles[v] != nil }

// ClassOf returns the class of a value that the synthesis owns, or "" if that is not known.
func (s *Synthesis) ClassOf(v eval.Value) string {
	switch h := s.handles[v]; {
	case h == nil:
		return ""
	case h.construct != nil:
		return h.construct.class
	default:
		return h.class
	}
}

// originsOf is Machine.OriginsOf, but a subclass of a construct counts as the construct, not as all that it holds.
func (s *Synthesis) originsOf(st *eval.State, values ...eval.Value) (from eval.Origins) {
	for _, v := range values {
		if h := s.handles[v]; h != nil && h.construct != nil {
			v = h.construct.token
		}
		from = from.Union(s.m.OriginsOf(st, v))
	}
	return from
}

// maxReadFile bounds a file whose content is followed; inline code is far smaller.
const maxReadFile = 1 << 20

// Content returns the text of a file, which is unknown if it cannot be read now.
func (s *Synthesis) Content(path string, span source.Span) eval.Value {
	from := s.m.Origin(eval.Source{Kind: eval.FileContent, Name: path, Span: span})
	if file, err := s.Store.Read(path, maxReadFile); err == nil {
		return eval.String(file.Content).With(from)
	}
	return s.m.Unread(from)
}

// Resolve returns the file that a path in the app refers to, which need not exist.
func (s *Synthesis) Resolve(path string) string {
	for _, dir := range s.WorkingDirs {
		if s.Store.Exists(paths.Abs(dir, path)) {
			return paths.Abs(dir, path)
		}
	}
	return paths.Abs(s.WorkingDirs[0], path)
}

// NoteCommand records a program that the app runs, as it may build a handler.
func (s *Synthesis) NoteCommand(argv []Snapshot) { s.commands = append(s.commands, shellLine(argv)) }

// NoteShellCommand is NoteCommand for a line of shell.
func (s *Synthesis) NoteShellCommand(line Snapshot) {
	s.commands = append(s.commands, strings.ReplaceAll(line.Pattern(), eval.Gap, `"$UNKNOWN"`))
}
