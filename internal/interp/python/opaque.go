package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python/names"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// opaqueKind is the payload of a library's object that is neither text nor a collection.
type opaqueKind string

const (
	dateKind = "a date"
	uuidKind = "a UUID"
)

// Uncalled is the payload of a library value that is certain to be a function.
const Uncalled opaqueKind = functionKind

func (opaqueKind) Contents() eval.Value { return nil }

func isOpaque(v eval.Value) bool {
	_, is := eval.PayloadOf[opaqueKind](v)
	return is
}

// newOpaque is a function that gives a new value of a kind.
func newOpaque(kind opaqueKind, from eval.OriginKind) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		results := stdlib.NewValueFrom(from)(l, c)
		results[0].Value.(*eval.Unknown).Payload = kind
		return results
	}
}

// dataAttributes are the public attributes of each kind that are no methods. A UUID has no others.
var dataAttributes = map[opaqueKind]string{
	dateKind: " year month day hour minute second microsecond ",
	uuidKind: " bytes bytes_le clock_seq clock_seq_hi_variant clock_seq_low fields hex int is_safe node time time_hi_version time_low time_mid urn variant version ",
}

func isDataAttribute(owner eval.Value, name string) bool {
	kind, _ := eval.PayloadOf[opaqueKind](owner)
	return strings.Contains(dataAttributes[kind], " "+name+" ")
}

// opaqueMember returns eval.NoSuchMember if an opaque value is certain to lack a member, and else nil.
func opaqueMember(l *stdlib.Library, owner eval.Value, name string) eval.Value {
	switch kind, _ := eval.PayloadOf[opaqueKind](owner); {
	case isLogger(owner) && !memoryOf(l.Machine).extendsLoggers && !extraLevels[name]:
		return noSuchMember(l, "logging.Logger", name)
	case kind == dateKind:
		return noSuchMember(l, "datetime.datetime", name)
	case kind == uuidKind && l.Version.Major == 3 && !isDataAttribute(owner, name) && !strings.HasPrefix(name, "_"):
		return eval.NoSuchMember
	}
	return nil
}

// extraLevels are the methods that packages add to every logger.
var extraLevels = stdlib.SetOf("trace verbose success notice spam")

// easilyUncalled are the standard functions that take no argument, and that read like their result.
var easilyUncalled = stdlib.SetOf("uuid.uuid1 uuid.uuid4 time.time datetime.datetime.now datetime.datetime.utcnow datetime.date.today")

// isUncalled reports whether a value is a function of the program, a method of a built-in value or easilyUncalled.
func isUncalled(st *eval.State, v eval.Value) bool {
	if function := closureOf(v); function != nil {
		return function.Func.Span.IsValid()
	}
	u, isUnknown := v.(*eval.Unknown)
	if !isUnknown || u.Owner == nil || u.Member == "" {
		return false
	}
	switch o := st.Object(u.Owner); {
	case u.Path != "" && o == nil:
		return easilyUncalled[u.Path]
	case o != nil && o.Path == hashPath:
		return strings.HasSuffix(u.Member, "digest")
	case o != nil:
		return o.Kind == eval.Dict && o.Class == nil && o.Path == "" && o.Extra == nil && names.AnyPython.HasMember("dict", u.Member) == eval.Yes
	case isOpaque(u.Owner):
		return u.Member == "isoformat" || u.Member == "timestamp"
	}
	return isCertainText(u.Owner) && names.AnyPython.HasMember("str", u.Member) == eval.Yes
}

// A hash is an object that holds the origins of what it has been given.
const (
	hashPath      = "hashlib.hash"
	hashedField   = "%hashed"
	hashFunctions = "new md5 sha1 sha224 sha256 sha384 sha512 sha3_256 sha3_512 blake2b blake2s"
)

var hashMembers = stdlib.SetOf("update digest hexdigest copy name digest_size block_size")

func newHash(l *stdlib.Library, c *eval.Call) eval.Results {
	hash := l.New(c.State, eval.Object{Kind: eval.Instance, Path: hashPath})
	call := *c
	call.Self = hash
	return updateHash(l, &call).Giving(hash)
}

func updateHash(l *stdlib.Library, c *eval.Call) eval.Results {
	return stdlib.Pure(l, c).Then(func(st *eval.State, hashed eval.Value) eval.Results {
		if hash, isObject := c.Self.(eval.Ref); isObject {
			st.SetField(hash, hashedField, hashed)
		}
		return st.Gives(eval.Null)
	})
}
