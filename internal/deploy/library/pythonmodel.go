package library

import (
	"embed"

	"github.com/crlint/crlint/internal/interp/python"
)

//go:embed pypi/*.py
var pypiFiles embed.FS

// PythonModels stand for the packages that are made for Lambda or for custom resources.
var PythonModels = python.NewModels(pypiFiles, "pypi")
