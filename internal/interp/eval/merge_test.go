package eval

import (
	"testing"
)

func TestForksDoNotShareWrites(t *testing.T) {
	m, st := New(Config{}), NewState()
	var refs []Ref
	for i := range 5000 {
		refs = append(refs, m.NewDict(st, Field{"n", Number(float64(i))}))
	}
	other := st.Fork()
	st.SetField(refs[17], "n", String("changed"))
	other.SetField(refs[4999], "n", nil)
	if n, _ := NumberOf(other.Field(refs[17], "n")); n != 17 || st.Field(refs[4999], "n") == nil || other.Field(refs[4999], "n") != nil {
		t.Error("a write to one path shows in the other")
	}
}

func TestMergedValuesStayInStep(t *testing.T) {
	m, st := New(Config{}), NewState()
	condition, answer := m.Data(Origins{}), m.NewDict(st)
	merged := m.Merge(m.Truth(st, condition).Then(func(st *State, held Value) Results {
		st.SetField(answer, "status", held)
		st.SetField(answer, "id", held)
		return st.Gives(nil)
	}))
	if len(merged) != 1 {
		t.Fatalf("%d paths are left after the merge", len(merged))
	}
	paths := m.Split(merged[0].State, merged[0].State.Field(answer, "status"))
	if len(paths) != 2 {
		t.Fatalf("the status has %d values", len(paths))
	}
	for _, path := range paths {
		again := m.Truth(path.State, condition)
		if path.State.Field(answer, "id") != path.Value || len(again) != 1 || again[0].Value != path.Value {
			t.Errorf("with status %v, the id or the condition is not known to agree", path.Value)
		}
	}
}

func TestMarksKeepPathsApart(t *testing.T) {
	m, st := New(Config{}), NewState()
	responded := st.Fork()
	responded.Marks |= Marks(1)
	if merged := m.Merge(Results{{State: st}, {State: responded}, {State: st.Fork()}}); len(merged) != 2 {
		t.Errorf("got %d paths, want one that responded and one that did not", len(merged))
	}
}
