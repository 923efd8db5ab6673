package assembly

import (
	"net/url"
	"strconv"
	"strings"
)

// A trace is the call stack at which a construct was made, innermost first. A line that starts
// with "..." stands for a run of frames in libraries: "...new KeyPair in cdk-ec2-key-pair...".
type trace []string

// A frame is a place on the machine that synthesized the app.
type frame struct {
	function     string
	file         string // with forward slashes
	line, column int
}

// parseFrame reads "name (file:line:column)", where the name, the brackets and the column are optional.
func parseFrame(text string) (frame, bool) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "at ")
	var f frame
	if name, rest, ok := strings.Cut(text, " ("); ok && strings.HasSuffix(rest, ")") {
		f.function, text = name, strings.TrimSuffix(rest, ")")
	}
	for range 2 {
		colon := strings.LastIndex(text, ":")
		if n, err := strconv.Atoi(text[colon+1:]); err == nil && colon > 0 {
			text, f.line, f.column = text[:colon], n, f.line
		}
	}
	if location, err := url.Parse(text); err == nil && location.Scheme == "file" {
		text = location.Path
	}
	f.file = strings.ReplaceAll(text, `\`, "/")
	return f, f.line > 0 && !strings.HasPrefix(text, "...")
}

// library returns the package that the frame is in, or "" for the app's own code.
func (f frame) library() string {
	for _, dir := range []string{"/node_modules/", "/site-packages/", "/dist-packages/", "/pkg/mod/"} {
		if i := strings.LastIndex(f.file, dir); i >= 0 {
			name, _, _ := strings.Cut(f.file[i+len(dir):], "/")
			return name
		}
	}
	if strings.HasPrefix(f.file, "node:") || strings.HasPrefix(f.file, "internal/") || strings.Contains(f.file, "/jsii-runtime") || strings.Contains(f.file, "/jsii-kernel") {
		return "jsii"
	}
	return ""
}

// ownFrames returns the frames in the app's own code.
func (t trace) ownFrames() []frame {
	var frames []frame
	for _, text := range t {
		if f, ok := parseFrame(text); ok && f.library() == "" {
			frames = append(frames, f)
		}
	}
	return frames
}

// A call is the last step from the app's own code into a library.
type call struct {
	function string // "new CustomResource"
	library  string // "aws-cdk-lib"
}

// entry returns what the app's own code called to get the construct, if the trace reaches that far.
func (t trace) entry() (call, bool) {
	var last call
	for _, text := range t {
		text = strings.TrimSpace(text)
		if collapsed, ok := strings.CutPrefix(text, "..."); ok {
			for step := range strings.SplitSeq(strings.TrimSuffix(collapsed, "..."), ", ") {
				if function, library, named := strings.Cut(step, " in "); named && !isRuntime(library) {
					last = call{function, library}
				}
			}
		} else if f, ok := parseFrame(text); ok && f.library() == "" {
			// The published CDK numbers its classes: new CustomResource2.
			last.function = strings.TrimRight(last.function, "0123456789")
			return last, last.library != ""
		} else if ok && !isRuntime(f.library()) {
			last = call{f.function, f.library()}
		}
	}
	return call{}, false
}

func isRuntime(library string) bool {
	return strings.HasPrefix(library, "jsii") || library == "node internals" || library == "aws_cdk" || library == "constructs" || library == "typeguard"
}

func (c call) isCDK() bool {
	return c.library == "aws-cdk-lib" || c.library == "@aws-cdk" || strings.HasPrefix(c.library, "@aws-cdk/")
}
