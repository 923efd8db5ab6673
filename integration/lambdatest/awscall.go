package lambdatest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A protocol is the wire format of an AWS call.
type protocol string

const (
	jsonProtocol  protocol = "json"
	cborProtocol  protocol = "smithy-rpc-v2-cbor"
	queryProtocol protocol = "query"
	ec2Protocol   protocol = "ec2"
	restJSON      protocol = "rest-json"
	restXML       protocol = "rest-xml"
)

// An awsCall is a request whose operation is known.
type awsCall struct {
	service   *service
	operation *operation
	protocol  protocol
	body      []byte
}

var credentialScope = regexp.MustCompile(`^AWS4-.* Credential=[^,]*/([^/]+)/aws4_request`)

// signingName returns the service that a request is signed for, or "".
func signingName(request *http.Request) string {
	if scope := credentialScope.FindStringSubmatch(request.Header.Get("Authorization")); scope != nil {
		return scope[1]
	}
	return ""
}

func identify(models string, request *http.Request, body []byte) (awsCall, error) {
	services, err := catalogOf(models)
	if err != nil {
		return awsCall{}, err
	}
	for _, load := range services[signingName(request)] {
		s, err := load()
		if err != nil {
			return awsCall{}, err
		}
		if name, format := s.operationOf(request, body); s.Operations[name] != nil {
			return awsCall{s, s.Operations[name], format, body}, nil
		}
	}
	return awsCall{}, fmt.Errorf("botocore knows no such operation of %s", signingName(request))
}

// operationOf goes by the request, as the SDKs differ in the protocol that they pick for a service.
func (s *service) operationOf(request *http.Request, body []byte) (string, protocol) {
	own := protocol(s.Metadata.Protocol)
	switch target := request.Header.Get("X-Amz-Target"); {
	case own == restJSON || own == restXML:
		return s.route(request), own
	case target != "":
		return target[strings.LastIndexByte(target, '.')+1:], jsonProtocol
	case request.Header.Get("Smithy-Protocol") != "":
		return path.Base(request.URL.Path), cborProtocol
	}
	form, _ := url.ParseQuery(string(body))
	if own == ec2Protocol {
		return form.Get("Action"), ec2Protocol
	}
	return form.Get("Action"), queryProtocol
}

// route finds the REST operation that fits a request most closely.
func (s *service) route(request *http.Request) string {
	best, bestScore := "", 0
	for _, name := range slices.Sorted(maps.Keys(s.Operations)) {
		op := s.Operations[name]
		if score := s.fit(op, request); score > bestScore || score == bestScore && best != "" && s.Operations[best].Deprecated {
			best, bestScore = name, score
		}
	}
	return best
}

// fit counts the parts of a request that an operation asks for. It is 0 if one is missing.
func (s *service) fit(op *operation, request *http.Request) int {
	pattern, fixedQuery, _ := strings.Cut(op.HTTP.RequestURI, "?")
	score := fitPath(pattern, request.URL.EscapedPath())
	if op.HTTP.Method != request.Method || score == 0 {
		return 0
	}
	query := request.URL.Query()
	fixed, _ := url.ParseQuery(fixedQuery)
	var present []bool
	for name := range fixed {
		present = append(present, query.Has(name) && query.Get(name) == fixed.Get(name))
	}
	input := cmp.Or(s.Shapes[op.Input.Shape], &shape{})
	for _, name := range input.Required {
		switch m := input.Members[name]; m.Location {
		case "querystring":
			present = append(present, query.Has(m.LocationName))
		case "header":
			present = append(present, request.Header.Get(m.LocationName) != "")
		}
	}
	if slices.Contains(present, false) {
		return 0
	}
	return score + len(present)
}

// fitPath is 0 unless a path fits a pattern such as /{Bucket}/{Key+}, and grows with its fixed parts.
func fitPath(pattern, path string) int {
	split := func(path string) []string { return strings.FieldsFunc(path, func(r rune) bool { return r == '/' }) }
	wanted, parts, score := split(pattern), split(path), 1
	for i, want := range wanted {
		switch {
		case i >= len(parts):
			return 0
		case strings.HasSuffix(want, "+}"):
			return score
		case want == parts[i]:
			score++
		case !strings.HasPrefix(want, "{"):
			return 0
		}
	}
	if len(parts) > len(wanted) {
		return 0
	}
	return score
}

func (c awsCall) writeError(w http.ResponseWriter, code string) {
	const message = "the test failed it"
	fields := fmt.Sprintf("<Code>%s</Code><Message>%s</Message>", code, message)
	var body string
	switch {
	case c.protocol == jsonProtocol || c.protocol == restJSON:
		w.Header().Set("X-Amzn-ErrorType", code)
		body = fmt.Sprintf(`{"__type": %q, "message": %q}`, code, message)
	case c.protocol == cborProtocol:
		body = "\xa1\x66__type\x78" + string([]byte{byte(len(code))}) + code // a map of one string
	case c.protocol == ec2Protocol:
		body = "<Response><Errors><Error>" + fields + "</Error></Errors></Response>"
	case c.service.name == "s3":
		body = "<Error>" + fields + "</Error>"
	default:
		body = "<ErrorResponse><Error>" + fields + "</Error></ErrorResponse>"
	}
	c.write(w, http.StatusBadRequest, body)
}

func (c awsCall) write(w http.ResponseWriter, status int, body string) {
	switch c.protocol {
	case cborProtocol:
		w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
		w.Header().Set("Content-Type", "application/cbor")
	case jsonProtocol, restJSON:
		w.Header().Set("Content-Type", "application/json")
	default:
		w.Header().Set("Content-Type", "text/xml")
	}
	w.WriteHeader(status)
	_, _ = fmt.Fprint(w, body)
}
