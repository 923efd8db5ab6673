package template

import (
	"encoding/json"
	"strconv"

	"github.com/awslabs/goformation/v7/cloudformation/lambda"
	"github.com/awslabs/goformation/v7/cloudformation/serverless"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/model"
)

// These are goformation's functions without their methods, which decode a whole resource and
// reject it for one intrinsic function or one property that is newer than the library.
type (
	lambdaProperties lambda.Function
	samProperties    serverless.Function
)

// decode reads one resolved property into goformation's types, and reports whether it fits them.
func decode[T lambdaProperties | samProperties](name string, value model.Value) (properties T, ok bool) {
	raw, err := json.Marshal(map[string]jsonValue{name: {value}})
	ok = err == nil && json.Unmarshal(raw, &properties) == nil
	return properties, ok
}

// typed returns a scalar setting of a function. A value that does not fit the property is Unknown.
func (r *Resource) typed(name string) model.Value {
	value := unlessMarker(r.resolved(name))
	if n, isInt := value.Int(); isInt && name == "Timeout" {
		value.Kind, value.Text = model.Number, strconv.Itoa(n) // CloudFormation accepts "30"
	}
	fits := true
	switch {
	case value.Kind == model.Absent || value.Kind == model.Unknown || value.Kind == model.Choice:
	case r.Type == aws.SAMFunctionType:
		_, fits = decode[samProperties](name, value)
	default:
		_, fits = decode[lambdaProperties](name, value)
	}
	if !fits {
		return derived(value.Span, value)
	}
	return value
}

// A jsonValue marshals a value, with a text that has gaps for each part that is not known.
type jsonValue struct{ model.Value }

// MarshalJSON implements json.Marshaler.
func (v jsonValue) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case model.Number, model.Bool:
		return []byte(v.Text), nil
	case model.List:
		items := make([]jsonValue, len(v.Items))
		for i, item := range v.Items {
			items[i] = jsonValue{item}
		}
		return json.Marshal(items)
	case model.Map:
		fields := make(map[string]jsonValue, len(v.Fields))
		for _, field := range v.Fields {
			fields[field.Name] = jsonValue{field.Value}
		}
		return json.Marshal(fields)
	default:
		return json.Marshal(textOf(v.Value))
	}
}
