package library

import (
	"math"
	"time"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// A watcher is the library as an eval.Library. It sees each call on its way to the tables, and notes
// what is of no concern to a language: what is logged, how long a pause is, what a result holds.
type watcher struct{ l *Library }

func (w watcher) Builtin(st *eval.State, name string) eval.Value { return w.l.Builtin(st, name) }

func (w watcher) Member(st *eval.State, owner eval.Value, name string) eval.Value {
	return w.l.Member(st, owner, name)
}

func (w watcher) Call(c *eval.Call) eval.Results {
	l, name := w.l, c.Callee.Member
	if name == "" {
		name = c.Callee.Path
	}
	l.noteLogging(c)
	l.notePause(c)
	if editors[name] {
		l.noteEdited(l.OriginsOf(c.State, unknownOnly(c.Self), unknownOnly(c.Arg(0))))
	}
	var held eval.Origins
	if keepers[name] && l.parts.all != nil {
		held = l.heldBy(c)
	}
	path := c.Callee.Path
	notePython := l.watchPython(c)
	results := l.Call(c)
	for i, r := range results {
		u, isUnknown := r.Value.(*eval.Unknown)
		switch {
		case !isUnknown || r.Exit != eval.Normal:
			continue
		case fileListers[path]:
			u = withOrigins(u, u.From.Union(l.files(c)))
		case fileTests[name]: // telling files from folders leaves all the files
			u = withOrigins(u, l.Without(u.From, origin.Entry))
		case path == "JSON.stringify" && l.Reach(r.State, c.Arg(1)).Functions != nil: // a replacer can leave out anything
			u = withOrigins(u, l.Without(u.From, origin.Content))
		default:
			u = withOrigins(u, u.From.Union(held))
		}
		results[i].Value = notePython(u)
	}
	return results
}

var (
	// keepers are the functions and methods whose result holds all that they are given.
	keepers = stdlib.SetOf(`format join dumps pformat repr str strip rstrip lstrip decode split splitlines list sorted b64encode b64decode
		stringify inspect toString String trim concat Sprintf Sprint Sprintln Join TrimSpace`)
	// editors can remove a member of unknown data, or are how a program finds those that it must convert.
	editors = stdlib.SetOf("pop isinstance hasattr type " + string(ir.Remove))
	// fileListers give one entry for each file in a directory.
	fileListers = stdlib.SetOf("os.listdir os.walk os.scandir glob.glob glob.iglob fs.readdirSync")
	fileTests   = stdlib.SetOf("isdir isfile is_dir is_file isDirectory isFile IsDir")
)

// files returns the origin of what a call lists of a directory.
func (l *Library) files(c *eval.Call) eval.Origins {
	return l.follow(whole{Label: source.Label{Span: c.Span, Message: "an entry for each file that " + c.Callee.Path + " finds"}, unbounded: []string{""}})
}

func unknownOnly(v eval.Value) eval.Value {
	if _, isUnknown := v.(*eval.Unknown); isUnknown {
		return v
	}
	return nil
}

// withOrigins returns the same value with other origins.
func withOrigins(u *eval.Unknown, from eval.Origins) *eval.Unknown {
	if from == u.From {
		return u
	}
	other := *u
	other.From = from
	return &other
}

// heldBy returns the content of a call's inputs. A text made of one entry for each in a listing holds the listing.
func (l *Library) heldBy(c *eval.Call) eval.Origins {
	inputs := append(c.Arguments(), c.Self)
	from := l.OriginsOf(c.State, inputs...)
	held := l.Only(from, origin.Content)
	if !from.Has(origin.Content | origin.Entry) {
		return held
	}
	l.noteOverwritten(c.State, inputs)
	for _, input := range inputs {
		for _, w := range l.unboundedIn(c.State, input) {
			held = held.Union(l.originOfPart(part{w, w.unbounded[0]}))
		}
	}
	return held
}

// pauses gives, for each function that waits, which argument says for how long, and in what unit.
var pauses = map[string]struct {
	position int
	unit     time.Duration
}{
	"time.sleep": {0, time.Second}, "asyncio.sleep": {0, time.Second}, "time.Sleep": {0, time.Nanosecond},
	"setTimeout": {1, time.Millisecond}, "timers/promises.setTimeout": {0, time.Millisecond},
}

// notePause marks a path that waits, before it responds, for as long as the function may run.
func (l *Library) notePause(c *eval.Call) {
	pause, isPause := pauses[c.Callee.Path]
	if !isPause || l.Function.Timeout == 0 {
		return
	}
	length, isKnown := eval.NumberOf(c.Arg(pause.position))
	seconds := length * pause.unit.Seconds()
	if !isKnown || seconds < float64(l.Function.Timeout) {
		return
	}
	sleep := &Sleep{Seconds: int(min(math.Round(seconds), math.MaxInt32)), Span: c.Span}
	elapse := func(st *eval.State) {
		if !st.Is(Responded) {
			st.Marks, l.Log.Oversleep = st.Marks|Overslept, sleep
		}
	}
	callback := c.Arg(0)
	if !eval.IsFunction(callback) {
		elapse(c.State)
		return
	}
	// A timer is waited for only if it fires.
	c.Args = append([]eval.Value{&eval.Native{Call: func(c *eval.Call) eval.Results {
		elapse(c.State)
		return l.Apply(callback, c)
	}}}, c.Args[1:]...)
}
