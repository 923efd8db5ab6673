package names

import (
	"slices"
	"testing"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func python(major, minor int) Python { return Of(stdlib.Version{Major: major, Minor: minor}) }

func TestNames(t *testing.T) {
	for what, holds := range map[string]bool{
		"2.7 has unicode":                     python(2, 7).HasBuiltin("unicode"),
		"no Python 3 has unicode":             !python(3, 0).HasBuiltin("unicode"),
		"an unknown version may have unicode": python(0, 0).HasBuiltin("unicode"),
		"anext came with 3.10":                python(3, 10).HasBuiltin("anext") && !python(3, 9).HasBuiltin("anext"),
		"distutils went with 3.12":            python(3, 11).HasModule("distutils") && !python(3, 12).HasModule("distutils"),
		"os has no env":                       python(3, 12).HasMember("os", "env") == eval.No,
		"datetime.UTC came with 3.11":         python(3, 11).HasMember("datetime", "UTC") == eval.Yes && python(3, 9).HasMember("datetime", "UTC") == eval.No,
		"a newer Python may have more":        python(3, 99).HasMember("os", "env") == eval.Maybe,
		"the C library decides nothing":       python(3, 9).HasMember("os", "memfd_create") == eval.Yes,
		"other modules may have anything":     python(3, 12).HasMember("boto3", "client") == eval.Maybe,
		"IOError is OSError":                  slices.Contains(ExceptionClasses("TimeoutError"), "IOError"),
		"SystemExit is no Exception":          slices.Equal(ExceptionClasses("SystemExit"), []string{"SystemExit", "BaseException"}),
		"message went with Python 2":          python(2, 7).ExceptionHas("Exception", "message") && !python(3, 0).ExceptionHas("Exception", "message"),
		"format_exc takes no exception":       python(3, 13).ErrorOf("traceback.format_exc", true) == "TypeError",
		"format_exception does from 3.10":     python(3, 10).ErrorOf("traceback.format_exception", true) == "" && python(3, 9).ErrorOf("traceback.format_exception", true) != "",
	} {
		if !holds {
			t.Errorf("the table denies that %s", what)
		}
	}
}
