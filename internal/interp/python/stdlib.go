package python

import (
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// computingModules are the standard modules that neither reach outside nor call back later.
const computingModules = `__future__ abc argparse array ast base64 binascii bisect builtins bz2 calendar cgi cmath codecs collections
	colorsys configparser contextlib contextvars copy crypt csv dataclasses datetime decimal difflib distutils email encodings
	enum errno faulthandler fcntl filecmp fileinput fnmatch fractions functools gc getopt getpass gettext glob graphlib grp
	gzip hashlib heapq hmac html http inspect io ipaddress itertools json keyword linecache locale logging lzma marshal math
	mimetypes mmap numbers operator optparse os pathlib pickle pkgutil platform plistlib posixpath pprint pwd queue quopri
	random re reprlib resource secrets shlex shutil signal site sqlite3 ssl stat statistics string struct sys sysconfig tarfile
	tempfile textwrap time timeit token tokenize tomllib traceback types typing unicodedata urllib uuid warnings weakref xml
	zipfile zipimport zlib zoneinfo StringIO cStringIO urlparse ConfigParser`

var standardModules = sync.OnceValue(func() stdlib.Set {
	return stdlib.SetOf(computingModules + ` asyncio atexit cmd code compileall concurrent ctypes dbm dis doctest ensurepip ftplib
		imaplib imp importlib multiprocessing pdb pipes poplib pty py_compile pydoc runpy sched select selectors shelve smtplib socket
		socketserver subprocess syslog telnetlib termios threading trace tracemalloc tty unittest uu venv wave webbrowser wsgiref
		xmlrpc _thread urllib2 httplib compression annotationlib copyreg cProfile profile pstats netrc mailbox zipapp stringprep`)
})

// IsStandardModule reports whether the standard library has a top-level module.
func IsStandardModule(name string) bool { return standardModules()[name] }

// exceptionBases gives the bases of built-in exceptions, where there is more than Exception.
var exceptionBases = map[string][]string{
	"KeyError": {"LookupError"}, "IndexError": {"LookupError"}, "NotImplementedError": {"RuntimeError"},
	"TimeoutError": {"OSError"}, "FileNotFoundError": {"OSError"}, "PermissionError": {"OSError"},
	"ConnectionError": {"OSError"}, "IOError": {"OSError"}, "ModuleNotFoundError": {"ImportError"},
}

// Language returns Python with its standard library.
var Language = sync.OnceValue(newLanguage)

func newLanguage() *stdlib.Language {
	computing := stdlib.SetOf(`abs aiter all anext any ascii bin breakpoint bytearray chr complex dir divmod filter float format
		hash help hex id input issubclass iter max memoryview min next object oct open ord pow repr reversed round slice sorted
		sum zip unicode basestring long raw_input NotImplemented Ellipsis __file__ __doc__ __package__ __debug__ __builtins__`)
	pureModules := stdlib.SetOf(computingModules + " jmespath dateutil six yaml")
	builtins := stdlib.SetOf("eval exec compile globals locals vars __import__ delattr super")
	for name := range computing {
		builtins[name] = true
	}
	return &stdlib.Language{
		Semantics: semantics{},
		// The program is always imported, never run as a script.
		Constants: map[string]eval.Value{"__name__": eval.String("handler")},
		AsResult:  func(_ *stdlib.Library, _ *eval.Call, v eval.Value) eval.Value { return v },
		Deliver: func(_ *stdlib.Library, c *eval.Call, perform func(*eval.Call) eval.Results) eval.Results {
			return perform(c)
		},
		Globals:       builtins,
		Functions:     stdlib.JoinTables(stdlib.Intrinsics(), builtinFunctions(), moduleFunctions()),
		StringMethods: stringMethods(),
		ListMethods: stdlib.Table{"copy": stdlib.ShallowCopy, "index": stdlib.Pure, "count": stdlib.Pure}.
			With("", "difference issubset issuperset", compareSets).
			With("", "append add", stdlib.AppendItems).
			With("", "extend update", stdlib.Extend).
			With("", "pop insert remove discard sort reverse clear", stdlib.Shuffle),
		DictMethods: stdlib.Table{
			"get": stdlib.GetOrDefault, "pop": stdlib.RemoveKey, "update": stdlib.Extend, "copy": stdlib.ShallowCopy, "setdefault": setDefault,
			"keys": stdlib.Listing(stdlib.KeyOf), "values": stdlib.Listing(stdlib.ValueOf), "has_key": stdlib.Contains,
		}.With("", "items iteritems", stdlib.Listing(stdlib.EntryOf)),
		Member: member,
		IsPure: func(path string) bool {
			return computing[stdlib.RootOf(path)] || pureModules[stdlib.RootOf(path)]
		},
		Family: func(path string) stdlib.Behaviour {
			if strings.HasPrefix(path, "random.") || strings.HasPrefix(path, "secrets.") {
				return stdlib.Draws(eval.Random)
			}
			return nil
		},
	}
}

func builtinFunctions() stdlib.Table {
	descriptor := func(kind eval.DescriptorKind) stdlib.Behaviour {
		return func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(&eval.Descriptor{Kind: kind, Func: c.Arg(0)})
		}
	}
	return stdlib.Table{
		string(ir.Format):    percentFormat,
		string(ir.EnterWith): stdlib.Splitting(enterWith),
		string(ir.ExitWith):  stdlib.Splitting(exitWith),
		"print":              stdlib.Ignore,
		"str":                stdlib.Splitting(stdlib.ToText),
		"int":                stdlib.Splitting(toInt),
		"bool":               stdlib.ToBool,
		"bytes":              stdlib.Identity,
		"len":                stdlib.AsMethod(stdlib.Length),
		"enumerate":          stdlib.AsMethod(stdlib.Listing(stdlib.EntryOf)),
		"dict":               newDict,
		"getattr":            stdlib.Splitting(GetAttribute),
		"hasattr":            stdlib.Pure,
		"callable":           isCallable,
		"type":               stdlib.Splitting(typeOf),
		"staticmethod":       descriptor(eval.StaticMethod),
		"classmethod":        descriptor(eval.ClassMethod),
		"isinstance": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.InstanceOf(c.State, l.OrNothing(c.Arg(0)), c.Arg(1))
		},
		"setattr": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.SetMember(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), l.OrNothing(c.Arg(2)))
		},
		"map": mapItems,
	}.
		With("", "all any", quantify).
		With("", "range xrange", newRange).
		With("", "list tuple set frozenset", stdlib.ToList).
		With("", "property functools.cached_property", descriptor(eval.Getter)).
		With("", "exit quit sys.exit", raiseSystemExit).
		With("", `BaseException Exception ArithmeticError AssertionError AttributeError BufferError EOFError EnvironmentError
			FileExistsError FileNotFoundError IOError ImportError IndexError KeyError KeyboardInterrupt LookupError MemoryError
			ModuleNotFoundError NameError NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError
			StopIteration StopAsyncIteration SyntaxError SystemError SystemExit TimeoutError TypeError UnboundLocalError UnicodeError
			UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError ConnectionError ConnectionResetError
			ConnectionRefusedError ConnectionAbortedError BrokenPipeError IsADirectoryError NotADirectoryError InterruptedError
			BlockingIOError ChildProcessError ProcessLookupError ReferenceError FloatingPointError IndentationError GeneratorExit
			ExceptionGroup StandardError Warning UserWarning DeprecationWarning RuntimeWarning FutureWarning ResourceWarning`, newException)
}

func stringMethods() stdlib.Table {
	return stdlib.Table{
		"upper":      stdlib.Transform(strings.ToUpper),
		"strip":      stdlib.Transform(strings.TrimSpace),
		"startswith": stdlib.TestText(strings.HasPrefix),
		"endswith":   stdlib.TestText(strings.HasSuffix),
		"find":       stdlib.FindText,
		"split":      stdlib.SplitText,
		"replace":    stdlib.ReplaceText(-1),
		"format":     braceFormat,
		"join":       func(l *stdlib.Library, c *eval.Call) eval.Results { return l.Join(c, c.Arg(0), c.Self) },

		"removeprefix": stdlib.TransformWith(strings.TrimPrefix),
		"removesuffix": stdlib.TransformWith(strings.TrimSuffix),
	}.
		With("", "lower casefold", stdlib.Transform(strings.ToLower)).
		With("", "capitalize", stdlib.Transform(capitalize)).
		With("", "title", titleCase).
		With("", "encode decode", stdlib.Receiver).
		With("", "lstrip rstrip zfill ljust rjust strftime isoformat hexdigest", stdlib.PureText).
		With("", "rsplit partition rpartition splitlines read json", stdlib.Pure)
}

func titleCase(l *stdlib.Library, c *eval.Call) eval.Results {
	if text, ok := eval.TextOf(c.Self); ok && len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })) == 1 {
		return stdlib.Transform(capitalize)(l, c)
	}
	return stdlib.PureText(l, c)
}

func member(l *stdlib.Library, _ *eval.State, owner eval.Value, name string) eval.Value {
	switch owner := owner.(type) {
	case *eval.Scalar:
		// Members of an Enum are modelled by their values.
		if name == "value" {
			return owner
		}
	case *eval.Exception:
		if name == "message" && l.Version.Major == 3 {
			return eval.NoSuchMember
		}
	case *eval.Unknown:
		switch {
		case owner.Path == "os" && name == "environ":
			return l.Environment
		case owner.Path == "os" && name == "env":
			return eval.NoSuchMember
		case owner.Path == "typing" && name == "TYPE_CHECKING":
			return eval.False
		case owner.Path == "sys" && name == "path", owner.Path == "site":
			l.ImportPathChanged = true
		}
	}
	return nil
}
