package library

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// errorFamilies lists, for each channel, the classes that cover its own errors.
var errorFamilies = [...][]string{
	AWS:        {"ClientError", "BotoCoreError", "Boto3Error", "WaiterError"},
	HTTP:       {"URLError", "HTTPError", "RequestException", "HTTPException", "OSError", "IOError"},
	Subprocess: {"CalledProcessError", "SubprocessError", "OSError"},
	Foreign:    {},
}

// carried is what an outside call's result keeps of the origins of its arguments.
const carried = eval.PhysicalID | eval.Property | eval.OldProperty | eval.Parameter

// outside records an outside call, and gives its result or throws its failure.
func (l *Library) outside(c *eval.Call, call Call, args []eval.Value) eval.Results {
	st := c.State
	call.Span, call.From = c.Span, l.m.OriginsOf(st, args...)
	call.ByID = call.From.Has(eval.PhysicalID) && !call.From.Has(eval.ResponseURL) || st.MatchedID()
	switch {
	case call.Effect == Configures:
		call.Arguments = []string{l.describe(st, args...) + l.editedAt(c, call.From)}
	case call.Channel == Subprocess && strings.HasPrefix(strings.TrimSpace(l.literalText(st, args)), "rm "):
		call.Effect = Reads // the function's own scratch files
	case call.Effect == Runs && !call.From.Has(eval.ResponseURL) && mentionsRemoval(l.literalText(st, args)):
		call.Effect = Removes
	}
	logged := l.Log.addCall(call)

	fails, succeeds := !st.Is(eval.Responded), true
	if l.Fails != nil {
		fails = l.Fails(call.Name)
		succeeds = !fails
	}
	var results eval.Results
	if fails {
		results = l.failure(st.Fork(), eval.CallFailed, logged)
	}
	if !succeeds {
		return results
	}
	if call.From.Has(eval.ResponseURL) && call.Effect != Reads {
		st.Marks |= eval.HandedOff
		l.Log.addHandOff(logged)
	}
	if call.Effect == Removes && call.From.Has(eval.PhysicalID) && !st.MatchedID() {
		st.Marks |= eval.RemovedByID
	}
	kind := eval.Creation
	if call.Effect == Reads {
		kind = eval.Lookup
	}
	from := l.m.Without(call.From, ^carried).Union(l.m.Origin(eval.Source{Kind: kind, Name: call.Name, Span: c.Span}))
	if strings.EqualFold(strings.ReplaceAll(call.Name, "_", ""), "cloudformation.describeStacks") {
		from = from.Union(l.m.Origin(eval.Source{Kind: eval.StackStatus, Name: "the stack's description"}))
	}
	return append(st.Gives(l.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy})), results...)
}

func (l *Library) failure(st *eval.State, kind eval.FaultKind, call *Call) eval.Results {
	st.Fail(eval.Fault{Kind: kind, Span: call.Span, What: call.Name})
	return st.Throws(&eval.Exception{Classes: []string{"Exception"}, Families: errorFamilies[call.Channel]})
}

// deliver hands the outcome of an outside call back as the language does: Python throws, Go
// returns an error, and JavaScript calls back or gives a promise.
func (l *Library) deliver(c *eval.Call, perform func(*eval.Call) eval.Results) eval.Results {
	switch l.Language {
	case ir.Go:
		return perform(c).Each(func(r eval.Result) eval.Results {
			if r.Exit == eval.Throw {
				return r.State.Gives(l.goResults(c.On(r.State), eval.Undefined, r.Value))
			}
			return r.State.Gives(l.goResults(c.On(r.State), r.Value, eval.Null))
		})
	case ir.JavaScript:
		if callback := c.Arg(len(c.Args) - 1); eval.IsFunction(callback) {
			return l.callBack(c, callback, perform)
		}
		return l.m.Async(c.State, c.Span, func(st *eval.State) eval.Results { return perform(c.On(st)) })
	default:
		return perform(c)
	}
}

// callBack passes an outcome to a Node-style callback.
func (l *Library) callBack(c *eval.Call, callback eval.Value, perform func(*eval.Call) eval.Results) eval.Results {
	return l.m.Later(c.State, func() eval.Results {
		return perform(c).Each(func(r eval.Result) eval.Results {
			if r.Exit == eval.Throw {
				return l.m.Invoke(r.State, c.Span, callback, r.Value)
			}
			return l.m.Invoke(r.State, c.Span, callback, eval.Null, r.Value, l.m.Data(eval.Origins{}))
		})
	}).Giving(l.m.Data(eval.Origins{}))
}

func subprocess(l *Library, c *eval.Call) eval.Results {
	call := Call{Name: c.Callee.Path, Channel: Subprocess, Effect: Runs}
	return l.outside(c, call, c.Arguments())
}

// uncheckedSubprocess is a subprocess whose exit status raises nothing.
func uncheckedSubprocess(l *Library, c *eval.Call) eval.Results {
	results := subprocess(l, c)
	if check := c.Arg(-1, "check"); check == eval.True || l.Fails != nil {
		return results
	}
	return results[:1]
}

// editedAt tells apart calls that write back a setting that was read. How the program edits
// unknown data is not followed, so the way to the call stands for the edit.
func (l *Library) editedAt(c *eval.Call, from eval.Origins) string {
	if !from.Has(eval.Lookup) {
		return ""
	}
	var way strings.Builder
	for _, site := range append(l.m.CallSites(), c.Span) {
		way.WriteString("@" + strconv.Itoa(site.Start))
	}
	return way.String()
}

// maxDescribed bounds how deep describe looks.
const maxDescribed = 6

// describe returns text that is equal for arguments that are the same.
func (l *Library) describe(st *eval.State, values ...eval.Value) string {
	var text strings.Builder
	for _, v := range values {
		l.describeValue(&text, st, v, 0)
	}
	return text.String()
}

func (l *Library) describeValue(text *strings.Builder, st *eval.State, v eval.Value, depth int) {
	for _, v := range st.Alternatives(v) {
		l.m.Spend(1)
		switch v := st.Deref(v).(type) {
		case *eval.Scalar:
			text.WriteString(v.Show(l.Language))
		case *eval.Unknown:
			if v.Holds != nil && depth < maxDescribed {
				l.describeValue(text, st, v.Holds, depth+1)
				continue
			}
			text.WriteString(v.Text + v.Member)
			for _, s := range l.m.Sources(v.From) {
				text.WriteString("<" + s.Name + ">")
			}
		case eval.Ref:
			if depth >= maxDescribed {
				continue
			}
			o := st.Object(v)
			for _, field := range o.Fields {
				text.WriteString(field.Name + ":")
				l.describeValue(text, st, field.Value, depth+1)
			}
			for _, item := range append(slices.Clip(o.Items), o.Extra) {
				l.describeValue(text, st, item, depth+1)
			}
		}
		text.WriteByte(' ')
	}
}

// literalText returns the known text in some arguments, without the names of keys.
func (l *Library) literalText(st *eval.State, args []eval.Value) string {
	values := slices.Clone(args)
	for _, ref := range l.m.Reach(st, args...).Objects {
		o := st.Object(ref)
		values = append(values, o.Items...)
		for _, field := range o.Fields {
			values = append(values, field.Value)
		}
	}
	var text strings.Builder
	for _, v := range values {
		for _, v := range st.Alternatives(v) {
			if u, ok := v.(*eval.Unknown); ok {
				text.WriteString(u.Text + " ")
			} else if known, ok := eval.TextOf(v); ok {
				text.WriteString(known + " ")
			}
		}
	}
	return text.String()
}
