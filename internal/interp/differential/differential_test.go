package differential

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestPrograms(t *testing.T) {
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			testLanguage(t, l)
		})
	}
}

func testLanguage(t *testing.T, l language) {
	s, dir := readSuite(t, l), t.TempDir()
	writeFile(t, filepath.Join(dir, "go.mod"), "module programs\n\ngo 1.26\n")
	programs := slices.Concat(s.handPicked, s.seeded)
	var ran, values, exact int
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			actual, err := decode(p.record)
			if err != nil {
				t.Fatalf("its real result is not recorded (%v): run TestRecords with -update", err)
			}
			exactHere, err := compare(p, p.write(t, dir), actual)
			ran, values, exact = ran+1, values+countValues(actual), exact+exactHere
			switch {
			case err != nil && s.failing[p.name]:
				t.Skipf("known to fail: %v", err)
			case err != nil:
				t.Errorf("%v\n\n%s", err, p.code)
			case s.failing[p.name]:
				t.Errorf("it passes now: take it off %s", l.file(".failing"))
			}
		})
	}
	for name := range s.failing {
		if !slices.ContainsFunc(programs, func(p program) bool { return p.name == name }) {
			t.Errorf("%s lists %s, which is not a program", l.file(".failing"), name)
		}
	}
	t.Logf("%d programs, of which %d are known to fail; %d of %d values are exact", ran, len(s.failing), exact, values)
	if ran == len(programs) && exact < s.floor {
		t.Errorf("%d values are exact, and %s asks for %d", exact, l.file(".txtar"), s.floor)
	}
}

// compare evaluates a program and counts its exact values. It is an error if the real result is
// not among the evaluated ones.
func compare(p program, path string, actual datum) (exact int, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the evaluator panics: %v", problem)
		}
	}()
	endings, err := evaluate(path)
	if err != nil {
		return 0, err
	}
	var evaluated oneOf
	gaveUp := false
	for _, end := range endings {
		evaluated, gaveUp = append(evaluated, end.value), gaveUp || end.gaveUp
	}
	switch {
	case evaluated.covers(actual):
		return countExact(evaluated, actual), nil
	case gaveUp && p.mayGiveUp:
		return 0, nil
	}
	return 0, fmt.Errorf("\n     real:  %s\nevaluated: %s\n  gave up: %v", p.record, evaluated, gaveUp)
}
