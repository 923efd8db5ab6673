package library

import (
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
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

var standardModules = sync.OnceValue(func() set {
	return setOf(computingModules + ` asyncio atexit cmd code compileall concurrent ctypes dbm dis doctest ensurepip ftplib
		imaplib imp importlib multiprocessing pdb pipes poplib pty py_compile pydoc runpy sched select selectors shelve smtplib socket
		socketserver subprocess syslog telnetlib termios threading trace tracemalloc tty unittest uu venv wave webbrowser wsgiref
		xmlrpc _thread urllib2 httplib compression annotationlib copyreg cProfile profile pstats netrc mailbox zipapp stringprep`)
})

// IsPythonModule reports whether the standard library has a top-level module.
func IsPythonModule(name string) bool { return standardModules()[name] }

// exceptionBases gives the bases of built-in exceptions, where there is more than Exception.
var exceptionBases = map[string][]string{
	"KeyError": {"LookupError"}, "IndexError": {"LookupError"}, "NotImplementedError": {"RuntimeError"},
	"TimeoutError": {"OSError"}, "FileNotFoundError": {"OSError"}, "PermissionError": {"OSError"},
	"ConnectionError": {"OSError"}, "IOError": {"OSError"}, "ModuleNotFoundError": {"ImportError"},
}

func newPython() *language {
	computing := setOf(`abs aiter all anext any ascii bin breakpoint bytearray chr complex dir divmod filter float format
		hash help hex id input issubclass iter max memoryview min next object oct open ord pow repr reversed round slice sorted
		sum zip unicode basestring long raw_input NotImplemented Ellipsis __file__ __doc__ __package__ __debug__ __builtins__`)
	pureModules := setOf(computingModules + " boto3 botocore s3transfer jmespath dateutil urllib3 six yaml requests connection context")
	builtins := setOf("eval exec compile globals locals vars __import__ delattr super")
	for name := range computing {
		builtins[name] = true
	}
	return &language{
		builtins:    builtins,
		functions:   joinTables(intrinsics(), pythonBuiltins(), pythonModules(), boto3(), pythonHTTP(), crhelper()),
		stringFuncs: pythonStringMethods(),
		listFuncs: table{"copy": shallowCopy, "index": pure, "count": pure}.
			with("", "difference issubset issuperset", compareSets).
			with("", "append add", appendItems).
			with("", "extend update", extend).
			with("", "pop insert remove discard sort reverse clear", shuffle),
		dictFuncs: table{
			"get": getOrDefault, "pop": removeKey, "update": extend, "copy": shallowCopy, "setdefault": setDefault,
			"keys": listing(keyOf), "values": listing(valueOf), "has_key": contains,
		}.with("", "items iteritems", listing(entryOf)),
		member: pythonMember,
		isPure: func(path string) bool {
			return computing[rootOf(path)] || pureModules[rootOf(path)]
		},
		family: func(path string) behaviour {
			switch {
			case strings.HasPrefix(path, awsPrefix):
				return awsMethod
			case strings.HasPrefix(path, vendoredRequests):
				return callVendoredRequests
			case strings.HasPrefix(path, "random."), strings.HasPrefix(path, "secrets."):
				return draws(eval.Random)
			}
			return nil
		},
	}
}

func pythonBuiltins() table {
	descriptor := func(kind eval.DescriptorKind) behaviour {
		return func(_ *Library, c *eval.Call) eval.Results {
			return c.Return(&eval.Descriptor{Kind: kind, Func: c.Arg(0)})
		}
	}
	return table{
		string(ir.Format):    percentFormat,
		string(ir.EnterWith): splitting(enterWith),
		string(ir.ExitWith):  splitting(exitWith),
		"print":              ignore,
		"str":                splitting(toText),
		"int":                splitting(toNumber),
		"bool":               toBool,
		"bytes":              identity,
		"len":                asMethod(length),
		"enumerate":          asMethod(listing(entryOf)),
		"dict":               newDict,
		"getattr":            splitting(getAttribute),
		"hasattr":            pure,
		"callable":           isCallable,
		"type":               splitting(typeOfPython),
		"staticmethod":       descriptor(eval.StaticMethod),
		"classmethod":        descriptor(eval.ClassMethod),
		"isinstance": func(l *Library, c *eval.Call) eval.Results {
			return l.m.InstanceOf(c.State, l.orNothing(c.Arg(0)), c.Arg(1))
		},
		"setattr": func(l *Library, c *eval.Call) eval.Results {
			return l.m.SetMember(c.State, l.orNothing(c.Arg(0)), l.orNothing(c.Arg(1)), l.orNothing(c.Arg(2)))
		},
		"map": mapInPython,
	}.
		with("", "all any", quantify).
		with("", "range xrange", newRange).
		with("", "list tuple set frozenset", toList).
		with("", "property functools.cached_property", descriptor(eval.Getter)).
		with("", "exit quit sys.exit", raiseSystemExit).
		with("", `BaseException Exception ArithmeticError AssertionError AttributeError BufferError EOFError EnvironmentError
			FileExistsError FileNotFoundError IOError ImportError IndexError KeyError KeyboardInterrupt LookupError MemoryError
			ModuleNotFoundError NameError NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError
			StopIteration StopAsyncIteration SyntaxError SystemError SystemExit TimeoutError TypeError UnboundLocalError UnicodeError
			UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError ConnectionError ConnectionResetError
			ConnectionRefusedError ConnectionAbortedError BrokenPipeError IsADirectoryError NotADirectoryError InterruptedError
			BlockingIOError ChildProcessError ProcessLookupError ReferenceError FloatingPointError IndentationError GeneratorExit
			ExceptionGroup StandardError Warning UserWarning DeprecationWarning RuntimeWarning FutureWarning ResourceWarning`, newException)
}

func pythonStringMethods() table {
	return table{
		"upper":      transform(strings.ToUpper),
		"strip":      transform(strings.TrimSpace),
		"startswith": testText(strings.HasPrefix),
		"endswith":   testText(strings.HasSuffix),
		"find":       findText,
		"split":      splitText,
		"replace":    replaceText(-1),
		"format":     braceFormat,
		"join":       func(l *Library, c *eval.Call) eval.Results { return l.join(c, c.Arg(0), c.Self) },

		"removeprefix": transformWith(strings.TrimPrefix),
		"removesuffix": transformWith(strings.TrimSuffix),
	}.
		with("", "lower casefold", transform(strings.ToLower)).
		with("", "capitalize", transform(capitalize)).
		with("", "title", titleCase).
		with("", "encode decode", receiver).
		with("", "lstrip rstrip zfill ljust rjust strftime isoformat hexdigest", pureText).
		with("", "rsplit partition rpartition splitlines read json", pure)
}

func titleCase(l *Library, c *eval.Call) eval.Results {
	if text, ok := eval.TextOf(c.Self); ok && len(splitWords(strings.ToLower(text))) == 1 {
		return transform(capitalize)(l, c)
	}
	return pureText(l, c)
}

func pythonMember(l *Library, _ *eval.State, owner eval.Value, name string) eval.Value {
	switch owner := owner.(type) {
	case *eval.Scalar:
		// Members of an Enum are modelled by their values.
		if name == "value" {
			return owner
		}
	case *eval.Exception:
		if name == "message" && l.Python3 {
			return eval.NoSuchMember
		}
	case *eval.Unknown:
		switch {
		case owner.Path == "cfnresponse":
			return l.responseModuleMember(name)
		case owner.Path == "os" && name == "environ":
			return l.environment
		case owner.Path == "os" && name == "env":
			return eval.NoSuchMember
		case owner.Path == "typing" && name == "TYPE_CHECKING":
			return eval.False
		case owner.Path == "sys" && name == "path", owner.Path == "site":
			l.pathChanged = true
		}
	}
	return nil
}
