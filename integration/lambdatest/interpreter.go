package lambdatest

import "testing"

// Python returns the path of an interpreter that has the packages of .ci/requirements.txt.
func Python(t testing.TB) string { return tool(t, "venv", "bin", "python") }
