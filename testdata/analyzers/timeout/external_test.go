package timeout_test

import "example.com/cases/timeout"

var _ = timeout.Build
