package source

import (
	"strings"
	"testing"
)

func TestDeclaredEncodingOfPython(t *testing.T) {
	for _, test := range []struct{ name, raw, want string }{
		{"a.py", "# coding: shift_jis\nx = '\x95\\'", "'表'"},
		{"a.py", "#!/usr/bin/python\n# -*- coding: cp932 -*-\nx = '\x95\\'", "'表'"},
		{"a.py", "# coding=latin-1\nx = '\xe9'", "'é'"},
		{"a.py", "\n\n# coding: latin-1\nx = '\xe9'", "'\xe9'"},
		{"a.py", "# coding: unheard-of\nx = '\xe9'", "'\xe9'"},
		{"a.yaml", "# coding: latin-1\nx: '\xe9'", "'\xe9'"},
	} {
		if got := NewFile(test.name, []byte(test.raw)).Content; !strings.HasSuffix(got, test.want) {
			t.Errorf("%q is read as %q", test.raw, got)
		}
	}
}
