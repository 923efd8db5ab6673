package timeout

var _ = Build
