package discover

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// appSettings is the file that makes a directory a CDK app.
const appSettings = "cdk.json"

// An App is a directory with a cdk.json.
type App struct {
	Dir      string
	Command  string // what the CDK runs to synthesize it; it may be ""
	Output   string // where it writes its assembly
	Language Language
}

// Settings returns the path of the app's cdk.json.
func (a App) Settings() string { return filepath.Join(a.Dir, appSettings) }

// A Language is what a CDK app is written in, by the name that users know.
type Language string

// The languages of the CDK.
const (
	UnknownLanguage Language = ""
	Node            Language = "TypeScript or JavaScript"
	Python          Language = "Python"
	Go              Language = "Go"
	JVM             Language = "Java or another JVM language"
	DotNet          Language = "C# or another .NET language"
)

// toolchains tell a language by a program in the app's command or, failing that, by a file beside
// cdk.json. Node is last: apps in every language use npm to install and start the CDK's own command.
var toolchains = []struct {
	language        Language
	programs, files []string
}{
	{JVM, strings.Fields("mvn mvnw gradle gradlew java kotlin sbt scala scala-cli groovy clojure lein jbang"),
		strings.Fields("pom.xml build.gradle build.gradle.kts build.sbt")},
	{DotNet, []string{"dotnet"}, strings.Fields("*.sln *.slnx *.csproj *.fsproj *.vbproj")},
	{Go, []string{"go"}, []string{"go.mod"}},
	{Python, strings.Fields("python py uv poetry pipenv pdm hatch"), strings.Fields("app.py requirements.txt pyproject.toml setup.py")},
	{Node, strings.Fields("node ts-node ts-node-esm tsx tsc bun deno esno esr vite-node"), strings.Fields("package.json tsconfig.json")},
}

// AppIn describes the CDK app in a directory that has a cdk.json.
func AppIn(store *source.Store, dir string) App {
	app := App{Dir: dir, Output: filepath.Join(dir, "cdk.out")}
	var settings struct{ App, Output string }
	if file, err := store.Read(app.Settings(), source.MaxTemplateSize); err == nil {
		_ = json.Unmarshal([]byte(file.Content), &settings) // a broken cdk.json leaves the defaults
	}
	if output := paths.Abs(dir, settings.Output); output != dir && paths.Within(dir, output) {
		app.Output = output
	}
	app.Command = settings.App
	if app.Language = languageOfCommand(app.Command); app.Language == UnknownLanguage {
		app.Language = languageOfFiles(store, dir)
	}
	return app
}

func languageOfCommand(command string) Language {
	var programs []string
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\"';&|()", r) }) {
		name := word[strings.LastIndexAny(word, `/\`)+1:]
		for _, extension := range []string{".exe", ".cmd", ".bat"} {
			name = strings.TrimSuffix(name, extension)
		}
		programs = append(programs, strings.TrimRight(name, "0123456789.")) // python3.12
	}
	// In "mvn package && node app.js" the last step is the app, and the first builds a handler.
	for _, program := range slices.Backward(programs) {
		for _, toolchain := range toolchains {
			if slices.Contains(toolchain.programs, program) {
				return toolchain.language
			}
		}
	}
	return UnknownLanguage
}

func languageOfFiles(store *source.Store, dir string) Language {
	entries, _ := store.ReadDir(dir) // the search reports a directory that it cannot list
	for _, toolchain := range toolchains {
		for _, entry := range entries {
			if slices.Contains(toolchain.files, entry.Name()) || slices.Contains(toolchain.files, "*"+filepath.Ext(entry.Name())) {
				return toolchain.language
			}
		}
	}
	return UnknownLanguage
}

func (s *search) addApp(app App) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.Apps, app) {
		s.Apps = append(s.Apps, app)
	}
}
