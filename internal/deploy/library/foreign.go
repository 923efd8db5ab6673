package library

import (
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// loggingMethods are taken to log and nothing else, whichever library they belong to.
var loggingMethods = sync.OnceValue(func() set {
	return setOf(`debug info warn warning error exception critical fatal trace log verbose setLevel addHandler
		append_keys appendKeys addContext put_annotation put_metadata putAnnotation add_metric addMetric
		Debug Debugf Debugw Info Infof Infow Infoln Warn Warnf Warnw Error Errorf Errorw Print Printf Println
		With WithField WithFields WithError Msg Msgf Str Interface Any Err Sync Close`)
})

// transparentWrappers are decorators and wrappers that leave a function's behaviour alone.
var transparentWrappers = sync.OnceValue(func() set {
	return setOf(`inject_lambda_context capture_lambda_handler capture_method log_metrics capture retry on_exception
		captureAWS captureAWSClient captureAWSv3Client captureHTTPs wrapHandler datadog_lambda_wrapper`)
})

// callByName calls something that no table knows by its path.
func (l *Library) callByName(c *eval.Call) eval.Results {
	switch name := c.Callee.Member; {
	case loggingMethods()[name], l.Language == ir.Go && strings.HasPrefix(name, "Fatal"):
		return logOrExit(l, c)
	case strings.HasPrefix(name, "captureAWS"):
		return identity(l, c)
	case transparentWrappers()[name]:
		return decorator(l, c)
	}
	return foreign(l, c)
}

// logOrExit is a call into a logging library.
func logOrExit(l *Library, c *eval.Call) eval.Results {
	if strings.HasPrefix(c.Callee.Member, "Fatal") {
		return exit(l, c)
	}
	return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{Path: "logger()"})))
}

// foreign calls code that is out of view.
func foreign(l *Library, c *eval.Call) eval.Results {
	st, name := c.State, c.Callee.Path
	if name == "" {
		name = c.Callee.Member
	}
	reach := l.m.Reach(st, append(c.Arguments(), c.Self)...)
	call := l.Log.addCall(Call{
		Name: strings.NewReplacer("()", "", "[]", "").Replace(name), Channel: Foreign, Effect: foreignEffect(c.Callee.Member),
		Span: c.Span, From: reach.From, ByID: reach.From.Has(eval.PhysicalID) && !reach.From.Has(eval.ResponseURL),
	})
	if reach.From.Has(eval.ResponseURL) || reach.Functions != nil {
		st.Marks |= eval.HandedOff
		call.Effect = Runs
		l.Log.addHandOff(call)
	}
	l.expose(st, c.Arguments(), reach)

	var failed eval.Results
	// Such a failure only serves to reach the handler's error path.
	if l.m.Guarded() && l.Fails == nil && !st.Is(eval.Responded|eval.HandedOff) {
		failed = l.failure(st.Fork(), eval.ForeignFailed, call)
	}
	result := *l.m.Unread(reach.From)
	if len(name) < maxForeignPath {
		result.Path = name + "()"
	}
	return append(l.runCallbacks(c).Then(func(st *eval.State, _ eval.Value) eval.Results {
		return st.Gives(l.shaped(c.On(st), l.m.Unknown(result)))
	}), failed...)
}

const maxForeignPath = 120

// foreignEffect guesses from a name whether foreign code could change something.
func foreignEffect(member string) Effect {
	words, effect := splitWords(member), effectOfName(member)
	if len(words) == 0 {
		return Runs
	}
	isConstructor := unicode.IsUpper(rune(member[0])) && effect == Creates && words[0] != "create"
	if effect == Reads || pureVerbs()[words[0]] || isConstructor {
		return Reads
	}
	return Runs
}

var pureVerbs = sync.OnceValue(func() set {
	return setOf("new parse dump dumps loads safe format to from as join split string stringify render connect cursor close client logger")
})

// expose makes unknown what foreign code could have changed.
func (l *Library) expose(st *eval.State, args []eval.Value, reach eval.Reach) {
	for _, arg := range args {
		if _, ok := arg.(eval.Pointer); ok {
			st.Store(arg, l.m.Unread(reach.From))
		}
		ref, ok := st.Resolve(arg).(eval.Ref)
		if o := st.Object(ref); ok && o.Extra == nil && !o.Declared && o.Get("RequestType") == nil && o.Kind != eval.Promise {
			st.Update(ref, func(o *eval.Object) {
				o.Extra = l.m.Unread(eval.Origins{})
				for i, field := range o.Fields {
					// Go decoders fill the zero fields of a struct.
					if s, ok := field.Value.(*eval.Scalar); ok && l.Language == ir.Go && !s.IsTruthy() {
						o.Fields[i].Value = l.m.Unread(reach.From)
					}
				}
			})
		}
	}
}

// runCallbacks follows a JavaScript callback once, to see what the handler goes on to do.
func (l *Library) runCallbacks(c *eval.Call) eval.Results {
	callback := c.Arg(len(c.Args) - 1)
	if l.Language != ir.JavaScript || !l.serving || !eval.IsFunction(callback) {
		return c.Return(nil)
	}
	return l.m.Later(c.State, func() eval.Results {
		return l.m.Apply(callback, &eval.Call{Machine: l.m, State: c.State, Span: c.Span, More: l.m.Unread(eval.Origins{})})
	})
}
