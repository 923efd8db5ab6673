package library

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An edit is a change that the program makes in place to what it has looked up.
type edit struct {
	lookups     eval.Origins
	description string
}

func editsInPlace(method string) bool {
	return slices.Contains([]string{"append", "extend", "insert", "remove", "pop", "clear", "update", "push", "unshift", "shift", "splice"}, method)
}

func (l *Library) noteEdit(st *eval.State, from eval.Origins, how ...eval.Value) {
	if !from.Has(origin.Lookup) {
		return
	}
	if e := (edit{l.Only(from, origin.Lookup), l.describe(st, how...)}); !slices.Contains(l.Log.edits, e) {
		l.Log.edits = append(l.Log.edits, e)
	}
}

// editedAt tells apart calls that write back a setting that was read. The whole setting is not
// known, so the way to the call and the edits that the request has made so far stand for it.
func (l *Library) editedAt(c *eval.Call, from eval.Origins) string {
	if !from.Has(origin.Lookup) {
		return ""
	}
	var way strings.Builder
	for _, site := range append(l.CallSites(), c.Span) {
		way.WriteString("@" + strconv.Itoa(site.Start))
	}
	for _, e := range l.Log.edits {
		if from.Union(e.lookups) == from {
			way.WriteString("+" + e.description)
		}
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
		l.Spend(1)
		switch v := st.Deref(v).(type) {
		case *eval.Scalar:
			text.WriteString(l.Semantics.Show(v))
		case *eval.Unknown:
			if v.Payload != nil && v.Payload.Contents() != nil && depth < maxDescribed {
				l.describeValue(text, st, v.Payload.Contents(), depth+1)
				continue
			}
			text.WriteString(v.Text + v.Member)
			for _, s := range l.Sources(v.From) {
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
