package cdkgo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// coreProviderTimeout is the default timeout of a CustomResourceProvider, in seconds.
const coreProviderTimeout = "900"

// lambdaOf returns the one Function of a construct. Only handler fills it in.
func (b *builder) lambdaOf(c *construct) *model.Function {
	c = b.singleton(c)
	if b.functions[c] == nil {
		b.functions[c] = &model.Function{ID: c.name, Span: c.span}
	}
	return b.functions[c]
}

// singleton returns the SingletonFunction that came first in its stack with the same Uuid.
func (b *builder) singleton(c *construct) *construct {
	if uuid, ok := c.props.field("Uuid").text(); ok && c.class == singletonClass {
		return b.constructs[slices.IndexFunc(b.constructs, func(other *construct) bool {
			return other.class == singletonClass && b.stackOf(other) == b.stackOf(c) && other.props.field("Uuid").pattern() == uuid
		})]
	}
	return c
}

// handler describes a function, or the one inside a CustomResourceProvider.
func (b *builder) handler(c *construct) *model.Function {
	c = b.singleton(c)
	function := b.lambdaOf(c)
	if b.located[c] {
		return function
	}
	b.located[c] = true
	properties := b.overridden(mapOf(field("Properties", b.functionProperties(c))), c).Get("Properties")
	function.Runtime, function.Handler, function.Timeout = properties.Get("Runtime"), properties.Get("Handler"), properties.Get("Timeout")
	function.Environment = properties.Get("Environment").Get("Variables")
	layers := properties.Get("Layers")
	function.HasLayers = layers.Kind != model.Absent && (layers.Kind != model.List || layers.Open || len(layers.Items) > 0)
	function.Code = b.code(c, function)
	if slices.ContainsFunc(c.overrides, func(o override) bool { return len(o.path) > 1 && o.path[1] == "Code" }) {
		function.Code = model.Code{Span: c.span, Unseen: &model.Unseen{Reason: "its code is replaced by an override"}}
	}
	return function
}

// functionProperties returns the template properties of a function, apart from its code.
func (b *builder) functionProperties(c *construct) model.Value {
	props := c.props
	runtime, handler := b.runtime(props.field("Runtime")), b.value(props.field("Handler"))
	timeout, variables := b.duration(props.field("Timeout"), model.Number), props.field("Environment")
	orDefault := func(name, fallback string) string {
		if props.field(name).isUnset() {
			return fallback
		}
		return props.field(name).pattern()
	}
	switch c.class {
	case cfnFunctionClass:
		timeout, variables = b.value(props.field("Timeout")), variables.field("Variables")
	case nodeFunctionClass:
		if handler = patternValue(orDefault("Handler", "handler"), handler); !strings.Contains(handler.Text, ".") && handler.Kind == model.String {
			handler.Text = "index." + handler.Text
		}
		if runtime.Kind == model.Absent {
			runtime = patternValue("nodejs${}", runtime)
		}
	case pythonFunctionClass:
		module := strings.ReplaceAll(strings.TrimSuffix(orDefault("Index", "index.py"), ".py"), "/", ".")
		handler = patternValue(module+"."+orDefault("Handler", "handler"), handler)
	case goFunctionClass:
		handler, runtime = known("bootstrap"), patternValue(cmp.Or(runtime.Text, "provided.al2"), runtime)
	case coreProviderClass, coreProviderBaseClass:
		handler, runtime = known("index.handler"), b.runtime(props.field("Runtime").or(props.field("RuntimeName")))
		if timeout.Kind == model.Absent {
			timeout = model.Value{Kind: model.Number, Text: coreProviderTimeout}
		}
	}
	return mapOf(
		field("Runtime", runtime), field("Handler", handler), field("Timeout", timeout), field("Layers", b.value(props.field("Layers"))),
		field("Environment", mapOf(field("Variables", b.value(variables)))),
	)
}

// patternValue returns a string that may have gaps, at the place of another value.
func patternValue(pattern string, at model.Value) model.Value {
	if strings.Contains(pattern, "${") {
		return model.Value{Kind: model.Unknown, Text: pattern, Span: at.Span}
	}
	return model.Value{Kind: model.String, Text: pattern, Span: at.Span}
}

// runtime returns the name that Lambda knows a runtime by.
func (b *builder) runtime(d datum) model.Value {
	h, value := d.handle(), b.value(d)
	name, isConstant := strings.CutPrefix(h.call, "awslambda.Runtime_")
	switch {
	case h.call == "awslambda.NewRuntime":
		return b.value(h.arg(0))
	case h.call == "awslambda.Runtime_FROM_IMAGE":
		return model.Value{}
	case strings.HasSuffix(h.call, "NODEJS_LATEST"), strings.HasSuffix(h.call, "LatestNodeRuntime"):
		return patternValue("nodejs${}", value)
	case strings.HasSuffix(h.call, "LatestPythonRuntime"):
		return patternValue("python3.${}", value)
	case !isConstant && !strings.HasPrefix(value.Text, "NODEJS_"):
		return value
	}
	family, version, _ := strings.Cut(strings.ToLower(cmp.Or(name, value.Text)), "_")
	if family == "provided" && version != "" {
		family += "."
	}
	return patternValue(family+strings.ReplaceAll(version, "_", "."), value)
}
