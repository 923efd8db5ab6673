package lifecycle

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// A long path keeps its start, which says how it began, and its end.
const firstSteps, lastSteps = 3, 7

// describeSteps tells a path in words. Calls that returned with no fault are left out.
func (r *run) describeSteps(request *Request, steps []eval.Step) []source.Label {
	start := source.Label{Span: r.life.Entry, Message: "CloudFormation sends " + string(request.Type)}
	if request == r.life.Import {
		start.Message = "the runtime loads the code"
	}
	labels := []source.Label{start}
	for _, step := range withoutDetours(steps) {
		label := source.Label{Span: step.Span, Message: describeStep(step)}
		if label.Span.IsValid() && label.Message != "" && label != labels[len(labels)-1] {
			labels = append(labels, label)
		}
	}
	if len(labels) > firstSteps+lastSteps {
		labels = slices.Delete(labels, firstSteps, len(labels)-lastSteps)
	}
	return labels
}

func withoutDetours(steps []eval.Step) []eval.Step {
	var kept []eval.Step
	for _, step := range steps {
		if last := len(kept) - 1; step.Kind == eval.Returned && last >= 0 && kept[last].Kind == eval.Entered && kept[last].Name == step.Name {
			kept = kept[:last]
		} else {
			kept = append(kept, step)
		}
	}
	return kept
}

func describeStep(step eval.Step) string {
	switch step.Kind {
	case eval.TookBranch:
		return quote(step.Span) + " holds"
	case eval.SkippedBranch:
		return quote(step.Span) + " does not hold"
	case eval.SkippedLoop:
		return quote(step.Span) + " is empty"
	case eval.Entered:
		return step.Name + " is called"
	case eval.Faulted:
		return DescribeFault(step.Fault)
	case eval.Caught:
		return "the error is caught"
	case eval.Returned:
		if step.Name == "" {
			return ""
		}
		return step.Name + " returns"
	default:
		return step.Name
	}
}

// DescribeFault says in a clause what went wrong.
func DescribeFault(fault *eval.Fault) string {
	if fault.Kind == eval.CallFailed || fault.Kind == eval.ForeignFailed {
		return strings.TrimSpace(fault.What + " fails")
	}
	return fault.What
}

// quote returns a short piece of code for use in a sentence.
func quote(span source.Span) string {
	const longest = 60
	if span.End-span.Start > 4*longest {
		return "the condition"
	}
	text := strings.TrimSuffix(strings.Join(strings.Fields(span.Text()), " "), ":")
	if text == "" || len(text) > longest {
		return "the condition"
	}
	return "`" + text + "`"
}
