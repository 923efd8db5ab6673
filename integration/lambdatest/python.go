package lambdatest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pythonRuntimeLibraries are boto3 and the runtime client with what they need.
var pythonRuntimeLibraries = []string{
	"boto3", "botocore", "s3transfer", "jmespath", "dateutil", "six", "tzdata", "urllib3",
	"awslambdaric", "runtime_client", "simplejson", "snapshot_restore_py",
}

func sitePackages(t testing.TB) string { return tool(t, "venv", "lib", "python3.13", "site-packages") }

func preparePython(t testing.TB, f *deployedFunction) (launch, error) {
	libraries, launcher := filepath.Join(f.root, "libraries"), filepath.Join(f.root, "launch.py")
	err := linkLibraries(sitePackages(t), libraries, func(name string) bool {
		module, _, _ := strings.Cut(name, ".")
		return slices.Contains(pythonRuntimeLibraries, module) || f.Inline && module == "cfnresponse" || f.mayImport(module)
	})
	return launch{
		argv: []string{tool(t, "conda", "python3.13", "bin", "python"), "-P", "-u", launcher, f.Handler},
		env:  map[string]string{"PYTHONPATH": f.taskDir() + string(filepath.ListSeparator) + libraries},
	}, errors.Join(err, copyLauncher("launch.py", launcher))
}
