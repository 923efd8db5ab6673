package lambdatest

import (
	"bufio"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"
)

// A Moto is a moto server on loopback: an imitation of AWS that keeps state. It can be a Provider's AWS.
type Moto struct {
	http.Handler
	url string
}

// serveMoto lets the system choose the port, and serves until its input is closed.
const serveMoto = `
import logging, sys
from moto.server import ThreadedMotoServer
logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
`

// StartMoto starts a server that lasts until the test ends.
func StartMoto(t testing.TB) *Moto {
	t.Helper()
	server := exec.CommandContext(t.Context(), tool(t, "moto", "bin", "python"), "-c", serveMoto)
	server.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "HOME=" + t.TempDir()}
	if _, err := server.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test kills it
	port, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("moto did not start: %v", err)
	}
	address := &url.URL{Scheme: "http", Host: "127.0.0.1:" + strings.TrimSpace(port)}
	return &Moto{httputil.NewSingleHostReverseProxy(address), address.String()}
}

// Reset empties the account.
func (m *Moto) Reset(t testing.TB) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, m.url+"/moto-api/reset", nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := response.Body.Close(); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("resetting moto: %s, %v", response.Status, err)
	}
}
