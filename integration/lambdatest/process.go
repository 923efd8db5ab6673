package lambdatest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"
)

const (
	// startLimit is far over Lambda's, as the machine may be busy.
	startLimit = time.Minute
	// freezeDelay is how long a runtime may take between posting a result and asking for the next
	// invocation, if it has nothing to wait for.
	freezeDelay = time.Second
)

// A run is an invocation that is under way. It ends when the runtime asks for the next one, which
// is when Lambda freezes the process. Node may post its result long before that.
type run struct {
	exchange *exchange
	id       string
	event    []byte

	once    sync.Once
	posted  chan struct{} // closed once end and payload are set
	end     End
	payload []byte
	over    chan struct{}
}

func newRun(x *exchange, id string, event []byte) *run {
	return &run{exchange: x, id: id, event: event, posted: make(chan struct{}), over: make(chan struct{})}
}

func (r *run) post(end End, payload []byte) {
	r.once.Do(func() {
		r.end, r.payload = end, payload
		close(r.posted)
	})
}

// admits reports whether a request from the function comes before it is frozen. Over loopback,
// one that was not waited for could win a race that it would lose over a real network.
func (r *run) admits() bool {
	select {
	case <-r.posted:
	default:
		return true
	}
	select {
	case <-r.over:
		return false
	case <-time.After(freezeDelay):
		return true
	}
}

// A process is a function's runtime client, with the stand-in for the API that it calls.
type process struct {
	function *deployedFunction
	cmd      *exec.Cmd
	api      *httptest.Server
	log      *os.File // is read as the process writes it

	asks      chan struct{} // the runtime wants an invocation
	runs      chan *run
	exited    chan struct{}
	isWaiting bool // it has asked, and has not been given one
}

func start(f *deployedFunction) (*process, error) {
	logPath := filepath.Join(f.root, fmt.Sprintf("log-%d", f.starts))
	output, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer output.Close() //nolint:errcheck // only the process writes to it
	p := &process{function: f, asks: make(chan struct{}, 1), runs: make(chan *run), exited: make(chan struct{})}
	if p.log, err = os.Open(logPath); err != nil {
		return nil, err
	}
	api := http.NewServeMux()
	api.HandleFunc("GET /2018-06-01/runtime/invocation/next", p.next)
	api.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/response", p.accept(Returned))
	api.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/error", p.accept(Threw))
	api.HandleFunc("POST /2018-06-01/runtime/init/error", p.accept(NotLoaded))
	p.api = httptest.NewServer(api)

	p.cmd = exec.Command(f.launch.argv[0], f.launch.argv[1:]...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = f.taskDir(), output, output
	p.cmd.Env = []string{"AWS_LAMBDA_RUNTIME_API=" + p.api.Listener.Addr().String()}
	for name, value := range f.environment() {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	if err := p.cmd.Start(); err != nil {
		p.api.Close()
		_ = p.log.Close()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // the invocation's End tells how it went
		close(p.exited)
	}()
	return p, nil
}

func (p *process) next(w http.ResponseWriter, request *http.Request) {
	p.asks <- struct{}{}
	select {
	case r := <-p.runs:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", r.id)
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(time.Now().Add(p.function.Timeout).UnixMilli(), 10))
		w.Header().Set("Lambda-Runtime-Invoked-Function-Arn", functionARN)
		w.Header().Set("Lambda-Runtime-Trace-Id", "Root=1-00000000-000000000000000000000000;Sampled=0")
		_, _ = w.Write(r.event)
	case <-p.exited:
	case <-request.Context().Done():
	}
}

func (p *process) accept(end End) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		payload, _ := io.ReadAll(request.Body)
		if r := p.function.current.Load(); r != nil && cmp.Or(request.PathValue("id"), r.id) == r.id {
			r.post(end, payload)
		}
		w.WriteHeader(http.StatusAccepted)
	}
}

// serve hands an invocation to the runtime, and waits for its end.
func (p *process) serve(r *run) (Invocation, error) {
	defer close(r.over)
	end := NotLoaded
	if !p.isWaiting && !p.wait(startLimit) {
		return Invocation{}, fmt.Errorf("the function has not loaded after %v:\n%s", startLimit, p.takeLog())
	}
	if p.isWaiting {
		p.isWaiting, end = false, Exited
		select {
		case p.runs <- r:
		case <-p.exited:
		}
		if !p.wait(p.function.Timeout) {
			end = TimedOut
		}
	}
	r.post(end, fmt.Appendf(nil, `{"errorMessage": "the function %s"}`, end))
	return Invocation{ID: r.id, End: r.end, Payload: r.payload}, nil
}

// wait reports whether the runtime asked for an invocation or exited within the limit.
func (p *process) wait(limit time.Duration) bool {
	select {
	case <-p.asks:
		p.isWaiting = true
	case <-p.exited:
	case <-time.After(limit):
		return false
	}
	return true
}

// takeLog returns what the process has printed since the last call.
func (p *process) takeLog() string {
	text, _ := io.ReadAll(p.log)
	return string(text)
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have exited
	<-p.exited
	p.api.Close()
	_ = p.log.Close()
}
