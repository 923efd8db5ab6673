package library

import (
	"path"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
)

func newGo() *language {
	return &language{
		builtins:  setOf("cap min max copy print println close clear complex real imag"),
		functions: joinTables(intrinsics(), goBuiltins(), goStrings(), goSystem(), goJSON(), goHTTP(), lambdaGo()),
		stringFuncs: table{}.
			with("", "String Format Error Sum Sum64 Sum32 Bytes Get Encode", pure).
			with("", "Close Lock Unlock RLock RUnlock Done Wait Set Add", ignore),
		dictFuncs: table{"Encode": pure, "Get": getOrDefault}.with("", "Set Add", func(l *Library, c *eval.Call) eval.Results {
			return l.m.SetMember(c.State, c.Self, l.orNothing(c.Arg(0)), l.orNothing(c.Arg(1)))
		}),
		member: goMember,
		isPure: isStandardGo,
		family: func(path string) behaviour {
			switch {
			case strings.HasPrefix(path, awsPrefix):
				return awsMethod
			case strings.HasPrefix(path, "github.com/aws/aws-sdk-go"), strings.HasPrefix(path, "github.com/aws/smithy-go"):
				return goSDK
			case strings.HasPrefix(path, "go.uber.org/zap"), strings.HasPrefix(path, "github.com/rs/zerolog"), strings.HasPrefix(path, "github.com/sirupsen/logrus"):
				return logOrExit
			case strings.HasPrefix(path, "math/rand"):
				return draws(eval.Random)
			}
			return nil
		},
	}
}

// isStandardGo reports whether a path is in a standard package that only computes.
func isStandardGo(name string) bool {
	pkg, _, _ := strings.Cut(name, ".")
	switch top, _, _ := strings.Cut(pkg, "/"); top {
	case "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "embed", "encoding", "errors", "flag", "fmt",
		"hash", "html", "io", "iter", "log", "maps", "math", "mime", "os", "path", "reflect", "regexp", "runtime", "slices", "sort",
		"strconv", "strings", "sync", "text", "time", "unicode", "cap", "min", "max", "copy", "print", "println", "close", "clear":
		return true
	}
	return pkg == "net/url" || pkg == "net/netip" || pkg == "net/http"
}

// goResults shapes a value and an error as the caller expects them.
func (l *Library) goResults(c *eval.Call, v, err eval.Value) eval.Value {
	if c.Site == nil {
		return v
	}
	results := []eval.Value{v}
	for len(results) < c.Site.Results {
		results = append(results, l.m.Unknown(eval.Unknown{From: l.m.OriginsOf(c.State, v), Traits: eval.NoError}))
	}
	if c.Site.Fails {
		results[len(results)-1] = err
	}
	if len(results) == 1 {
		return results[0]
	}
	return l.m.NewList(c.State, results...)
}

func goBuiltins() table {
	return table{
		"len": asMethod(length),
		"append": asMethod(func(l *Library, c *eval.Call) eval.Results {
			list := l.m.NewList(c.State)
			l.m.Extend(c.State, list, c.Self)
			c.Self = list
			return appendItems(l, c)
		}),
		"errors.New":      newGoError,
		"fmt.Errorf":      newGoError,
		"errors.Join":     joinErrors,
		"errors.Unwrap":   identity,
		"slices.Contains": asMethod(contains),
		"maps.Keys":       asMethod(listing(keyOf)),
		"maps.Values":     asMethod(listing(valueOf)),
		"maps.Copy":       asMethod(extend),
		"cmp.Or":          firstNonZero,
		"sync.Once.Do":    func(l *Library, c *eval.Call) eval.Results { return l.m.Invoke(c.State, c.Span, c.Arg(0)) },
	}.
		with("", "maps.Clone slices.Clone slices.Sorted slices.Collect slices.Values", asMethod(shallowCopy)).
		with("github.com/pkg/errors.", "New Errorf", newGoError).
		with("github.com/pkg/errors.", "Wrap Wrapf WithStack WithMessage WithMessagef Cause", func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.orNothing(c.Arg(0)))
		}).
		with("errors.", "Is As", splitting(testError))
}

func goStrings() table {
	join := func(l *Library, c *eval.Call) eval.Results {
		return l.join(c, l.m.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More}), eval.String("/")).
			Then(func(st *eval.State, joined eval.Value) eval.Results {
				if text, ok := eval.TextOf(joined); ok && text != "" {
					// An empty first element is skipped; it does not make the path absolute.
					if first, _ := eval.TextOf(c.Arg(0)); first == "" {
						text = strings.TrimLeft(text, "/")
					}
					return l.computed(c.On(st), eval.String(path.Clean(text)))
				}
				return st.Gives(joined)
			})
	}
	t := table{
		"fmt.Sprintf": func(l *Library, c *eval.Call) eval.Results {
			if len(c.Args) == 0 {
				return pureText(l, c)
			}
			l.m.Coerce(c.State, c.Arg(1), eval.ReadAsText, c.Span)
			return c.Return(l.printf(c.State, c.Args[0], c.Arguments()[1:]))
		},
		"fmt.Sprint": func(l *Library, c *eval.Call) eval.Results {
			l.m.Coerce(c.State, c.Arg(0), eval.ReadAsText, c.Span)
			return c.Return(l.m.Concat(c.State, c.Arguments()...))
		},
		"strings.ToLower":    asMethod(transform(strings.ToLower)),
		"strings.ToUpper":    asMethod(transform(strings.ToUpper)),
		"strings.TrimSpace":  asMethod(transform(strings.TrimSpace)),
		"strings.TrimPrefix": asMethod(transformWith(strings.TrimPrefix)),
		"strings.TrimSuffix": asMethod(transformWith(strings.TrimSuffix)),
		"strings.Trim":       asMethod(transformWith(strings.Trim)),
		"strings.HasPrefix":  asMethod(testText(strings.HasPrefix)),
		"strings.HasSuffix":  asMethod(testText(strings.HasSuffix)),
		"strings.Contains":   asMethod(testText(strings.Contains)),
		"strings.EqualFold":  asMethod(testText(strings.EqualFold)),
		"strings.Index":      asMethod(findText),
		"strings.Split":      asMethod(splitText),
		"strings.ReplaceAll": asMethod(replaceText(-1)),
		"strings.Join":       func(l *Library, c *eval.Call) eval.Results { return l.join(c, c.Arg(0), l.orNothing(c.Arg(1))) },
	}.
		with("strconv.", "Itoa FormatBool", splitting(toText)).
		with("strconv.", "Atoi", splitting(toNumber)).
		with("", "strings.NewReader bytes.NewReader bytes.NewBuffer bytes.NewBufferString io.NopCloser io/ioutil.NopCloser", identity)
	for _, pkg := range []string{"path.", "path/filepath."} {
		t[pkg+"Join"] = join
		t[pkg+"Dir"] = asMethod(transform(path.Dir))
		t[pkg+"Base"] = asMethod(transform(path.Base))
		t[pkg+"Clean"] = asMethod(transform(path.Clean))
	}
	return t.with("path/filepath.", "FromSlash ToSlash", identity)
}

func goSystem() table {
	return table{
		"os.Getenv": func(l *Library, c *eval.Call) eval.Results {
			return l.get(c, l.environment, l.orNothing(c.Arg(0)), func(*eval.State) eval.Value { return eval.String("") })
		},
		"os.LookupEnv": func(l *Library, c *eval.Call) eval.Results {
			c.Args = []eval.Value{l.environment, c.Arg(0)}
			return lookUp(l, c)
		},
		"crypto/rand.Read": func(l *Library, c *eval.Call) eval.Results {
			random := l.m.Data(l.m.Origin(eval.Source{Kind: eval.Random, Name: c.Callee.Path, Span: c.Span}))
			c.State.Store(c.Arg(0), random)
			return ignore(l, c)
		},
		"io.Copy": writeTo,
	}.
		with("", "io.WriteString fmt.Fprint fmt.Fprintf fmt.Fprintln", writeTo).
		with("", `crypto/sha256.New crypto/sha1.New crypto/sha512.New crypto/md5.New hash/fnv.New32a hash/fnv.New64a
			hash/crc32.NewIEEE`, func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.m.New(c.State, eval.Object{Kind: eval.Instance, Path: "hash.Hash"}))
		}).
		with("", `hash.Hash.Write bytes.Buffer.Write bytes.Buffer.WriteString bytes.Buffer.WriteByte
			strings.Builder.Write strings.Builder.WriteString strings.Builder.WriteByte strings.Builder.WriteRune`,
			func(l *Library, c *eval.Call) eval.Results {
				c.Args = append([]eval.Value{c.Self}, c.Args...)
				return writeTo(l, c)
			}).
		with("log.", "Print Printf Println", ignore).
		with("fmt.", "Print Printf Println", ignore).
		with("log/slog.", "Debug Info Warn Error", ignore).
		with("", "os.Exit log.Fatal log.Fatalf log.Fatalln", exit).
		with("log.", "Panic Panicf Panicln", func(l *Library, c *eval.Call) eval.Results {
			c.State.Blame(c.Span, nil, c.Callee.Path+" panics")
			return c.State.Throws(&eval.Exception{})
		}).
		with("time.", "Now Since", draws(eval.Clock)).
		with("", "os.ReadFile os.Open io/ioutil.ReadFile io/fs.ReadFile os.Stat", draws(eval.FileContent)).
		with("github.com/google/uuid.", "New NewString NewRandom NewUUID NewV7", draws(eval.Random)).
		with("github.com/google/uuid.", "NewSHA1 NewMD5 Must MustParse", pure).
		with("", `crypto/rand.Text crypto/rand.Int github.com/rs/xid.New github.com/segmentio/ksuid.New github.com/oklog/ulid/v2.Make
			github.com/satori/go.uuid.NewV4 github.com/gofrs/uuid.NewV4`, draws(eval.Random)).
		with("os/exec.", "Command CommandContext", gives("os/exec.Cmd")).
		with("os/exec.Cmd.", "Run Output CombinedOutput Start", func(l *Library, c *eval.Call) eval.Results {
			c.Args = []eval.Value{c.Self}
			return l.deliver(c, func(c *eval.Call) eval.Results { return subprocess(l, c) })
		})
}

// writeTo makes a writer, such as a hash or a buffer, depend on what is written to it.
func writeTo(l *Library, c *eval.Call) eval.Results {
	switch writer := c.Arg(0).(type) {
	case eval.Ref:
		l.m.Extend(c.State, writer, l.m.Data(l.inputs(c)))
	case eval.Pointer:
		c.State.Store(writer, l.m.Data(l.inputs(c)))
	}
	return ignore(l, c)
}

func goMember(l *Library, _ *eval.State, owner eval.Value, name string) eval.Value {
	switch pathOf(owner) {
	case "net/http":
		if method, ok := strings.CutPrefix(name, "Method"); ok {
			return eval.String(strings.ToUpper(method))
		}
		if name == "DefaultClient" {
			return l.m.Symbol("net/http.Client")
		}
	case cfnPackage:
		if text, ok := cfnConstants[name]; ok {
			return eval.String(text)
		}
	case lambdaContextPackage:
		if name == "LogStreamName" {
			return l.logStream()
		}
	}
	return nil
}

// newGoError is the Go counterpart of raising: what follows is an error path.
func newGoError(l *Library, c *eval.Call) eval.Results {
	if l.serving && !c.State.Faulted() {
		c.State.Blame(c.Span, nil, "an error is returned")
	}
	return c.Return(&eval.Exception{})
}

func joinErrors(l *Library, c *eval.Call) eval.Results {
	if !c.State.Faulted() {
		return c.Return(eval.Null)
	}
	return c.Return(l.m.Either(c.State, append(c.Arguments(), eval.Null)...))
}

func testError(l *Library, c *eval.Call) eval.Results {
	if eval.IsNothing(c.Arg(0)) {
		return c.Return(eval.False)
	}
	c.State.Store(c.Arg(1), l.m.Data(l.inputs(c)))
	return c.Return(l.m.Data(eval.Origins{}))
}

func firstNonZero(l *Library, c *eval.Call) eval.Results {
	if len(c.Args) <= 1 {
		return identity(l, c)
	}
	return l.m.Truth(c.State, c.Args[0]).Then(func(st *eval.State, isSet eval.Value) eval.Results {
		if isSet.(*eval.Scalar).IsTruthy() {
			return st.Gives(st.Resolve(c.Args[0]))
		}
		rest := c.On(st)
		rest.Args = c.Args[1:]
		return firstNonZero(l, rest)
	})
}

func goHTTP() table {
	newRequest := func(first int) behaviour {
		return func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.shaped(c, l.m.New(c.State, eval.Object{Kind: eval.Instance, Path: "net/http.Request", Fields: []eval.Field{
				{Name: "Method", Value: l.orNothing(c.Arg(first))},
				{Name: "URL", Value: l.orNothing(c.Arg(first + 1))},
				{Name: "Body", Value: l.orNothing(c.Arg(first + 2))},
				{Name: "Header", Value: l.m.Data(eval.Origins{})},
			}})))
		}
	}
	byVerb := func(l *Library, c *eval.Call) eval.Results {
		method := eval.String(strings.TrimSuffix(c.Callee.Member, "Form"))
		return l.deliver(c, func(c *eval.Call) eval.Results { return l.send(c, httpRequest{method, c.Arg(0), c.Arg(2), c.Args}) })
	}
	return table{
		"net/url.Parse":                  parseURL,
		"net/http.NewRequest":            newRequest(0),
		"net/http.NewRequestWithContext": newRequest(1),
		"net/http.Request.WithContext":   receiver,
		"net/http.Client.Do": splitting(func(l *Library, c *eval.Call) eval.Results {
			part := func(name string) eval.Value { return l.option(c.State, c.Arg(0), name) }
			request := httpRequest{method: part("Method"), url: part("URL"), body: part("Body")}
			return l.deliver(c, func(c *eval.Call) eval.Results { return l.send(c, request) })
		}),
	}.with("net/http.", "Get Head Post PostForm Client.Get Client.Head Client.Post Client.PostForm", byVerb)
}
