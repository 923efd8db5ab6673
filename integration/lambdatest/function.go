package lambdatest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A Function is a Lambda function.
type Function struct {
	Runtime     string // every Python runs as 3.13, and every Node before 24 as 22
	Handler     string
	Dir         string // its code; TypeScript and Go are built first
	Timeout     time.Duration
	Environment map[string]string
	// Inline code has only the runtime's libraries and the response module. Other code can import
	// any library that is installed, as if it were packaged, except those that it Lacks.
	Inline bool
	Lacks  []string
	// HasLayers gives inline code those libraries too.
	HasLayers bool
}

// A launch says how to start a function's process.
type launch struct {
	argv []string
	env  map[string]string
}

type deployedFunction struct {
	Function
	launch      launch
	root        string // holds task, the code as it is deployed
	network     *network
	process     *process // nil when it is cold
	starts      int
	invocations int
	// isBehindFramework is set if its result is its answer.
	isBehindFramework bool
	// current is the invocation that is under way, for the network to see.
	current atomic.Pointer[run]
}

func deployFunction(t testing.TB, function Function, aws http.Handler) (*deployedFunction, error) {
	function.Timeout = cmp.Or(function.Timeout, 30*time.Second)
	f := &deployedFunction{Function: function, root: t.TempDir()}
	if err := os.CopyFS(f.taskDir(), os.DirFS(f.Dir)); err != nil {
		return nil, err
	}
	var err error
	switch {
	case strings.HasPrefix(f.Runtime, "python3"):
		f.launch, err = preparePython(t, f)
	case strings.HasPrefix(f.Runtime, "nodejs"):
		f.launch, err = prepareNode(t, f)
	case strings.HasPrefix(f.Runtime, "provided"), f.Runtime == "go1.x":
		f.launch, err = prepareGo(t, f)
	default:
		err = &UnrunnableError{fmt.Sprintf("the runtime %q is not installed", f.Runtime)}
	}
	if err != nil {
		return nil, err
	}
	f.network = newNetwork(t, f, aws)
	t.Cleanup(f.stop)
	return f, nil
}

// mayImport reports whether the function has a library that is no part of its runtime.
func (f Function) mayImport(library string) bool {
	return (!f.Inline || f.HasLayers) && !slices.Contains(f.Lacks, library)
}

func (f *deployedFunction) taskDir() string { return filepath.Join(f.root, "task") }

func (f *deployedFunction) logStream() string {
	return fmt.Sprintf("2026/01/01/[$LATEST]the-log-stream-%d", f.starts)
}

// environment takes nothing from the test's own, which may hold credentials or name a proxy.
func (f *deployedFunction) environment() map[string]string {
	env := map[string]string{}
	maps.Copy(env, f.launch.env)
	maps.Copy(env, f.Environment)
	maps.Copy(env, f.network.environment())
	maps.Copy(env, map[string]string{
		"AWS_REGION": Region, "AWS_DEFAULT_REGION": Region, "AWS_EXECUTION_ENV": "AWS_Lambda_" + f.Runtime,
		"AWS_ACCESS_KEY_ID": "testing", "AWS_SECRET_ACCESS_KEY": "testing", "AWS_SESSION_TOKEN": "testing",
		"AWS_LAMBDA_FUNCTION_NAME": functionName, "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST", "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "128",
		"AWS_LAMBDA_LOG_GROUP_NAME": "/aws/lambda/" + functionName, "AWS_LAMBDA_LOG_STREAM_NAME": f.logStream(),
		"AWS_LAMBDA_INITIALIZATION_TYPE": "on-demand", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_XRAY_SDK_ENABLED": "false", // or it would send traces to a daemon
		"LAMBDA_TASK_ROOT":     f.taskDir(), "LAMBDA_RUNTIME_DIR": f.root, "_HANDLER": f.Handler,
		"HOME": f.root, "TMPDIR": f.root, "PATH": filepath.Join(f.root, "no-programs"), "LANG": "C.UTF-8", "TZ": ":UTC",
	})
	return env
}

func (f *deployedFunction) invoke(x *exchange, event []byte) (Invocation, error) {
	f.invocations++
	r := newRun(x, fmt.Sprintf("the-invocation-%d", f.invocations), event)
	f.current.Store(r)
	defer f.current.Store(nil)
	if f.process == nil {
		f.starts++
		var err error
		if f.process, err = start(f); err != nil {
			return Invocation{}, err
		}
	}
	invocation, err := f.process.serve(r)
	invocation.LogStream = f.logStream()
	x.record(func(o *Outcome) {
		o.Log += f.process.takeLog()
		if !f.isFramework() {
			o.Invocation = invocation
		}
	})
	hasAnswered := f.isBehindFramework || len(x.result().Responses) > 0
	// Lambda would freeze what Node left undone, and let it go on in some later invocation.
	mayHaveWorkLeft := strings.HasPrefix(f.Runtime, "nodejs") && invocation.End == Returned && !hasAnswered
	if !f.process.isWaiting || mayHaveWorkLeft {
		f.stop()
	}
	return invocation, err
}

func (f *deployedFunction) isFramework() bool { return f.network.callee != nil }

func (f *deployedFunction) stop() {
	if f.process != nil {
		f.process.stop()
		f.process = nil
	}
}
