package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const maxSize = 1 << 20

// Load reads the file at an absolute path. Its error is a *source.Error.
func Load(store *source.Store, path string, ruleIDs []string) (*Config, error) {
	file, err := store.Read(path, maxSize)
	if err != nil {
		return nil, &source.Error{Path: path, Line: 1, Message: err.Error()}
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(file.Content), &document); err != nil {
		return nil, syntaxError(path, err)
	}
	p := &parser{config: Default(), ruleIDs: ruleIDs}
	p.config.Path = path
	if len(document.Content) > 0 {
		if err := p.mapping(document.Content[0], p.setting); err != nil {
			return nil, &source.Error{Path: path, Line: p.line, Message: err.Error()}
		}
	}
	return p.config, nil
}

func syntaxError(path string, err error) *source.Error {
	if loadErr, ok := errors.AsType[*yaml.LoadError](err); ok {
		return &source.Error{Path: path, Line: max(loadErr.Mark.Line, 1), Message: loadErr.Message}
	}
	return &source.Error{Path: path, Line: 1, Message: err.Error()}
}

type parser struct {
	config  *Config
	ruleIDs []string
	line    int // of the node that is being read
}

// keys returns the reader of each top-level key.
func (p *parser) keys() map[string]func(*yaml.Node) error {
	c := p.config
	return map[string]func(*yaml.Node) error{
		"version":      func(n *yaml.Node) error { return scalar(p, n, new(int), parseVersion) },
		"format":       func(n *yaml.Node) error { return scalar(p, n, &c.Format, parseFormat) },
		"output":       func(n *yaml.Node) error { return scalar(p, n, &c.Output, p.outputPath) },
		"fail-on":      func(n *yaml.Node) error { return scalar(p, n, &c.FailOn, ParseFailOn) },
		"min-severity": func(n *yaml.Node) error { return scalar(p, n, &c.MinSeverity, diag.ParseSeverity) },
		"baseline":     func(n *yaml.Node) error { return scalar(p, n, &c.Baseline, p.path) },
		"strict":       func(n *yaml.Node) error { return scalar(p, n, &c.Strict, parseBool) },
		"quiet":        func(n *yaml.Node) error { return scalar(p, n, &c.Quiet, parseBool) },
		"enable":       func(n *yaml.Node) error { return p.list(n, &c.Enable, p.rule) },
		"disable":      func(n *yaml.Node) error { return p.list(n, &c.Disable, p.rule) },
		"exclude":      func(n *yaml.Node) error { return p.list(n, &c.Exclude, parseGlob) },
		"severity":     func(n *yaml.Node) error { return table(p, n, &c.Severity, p.rule, diag.ParseSeverity) },
		"handlers":     func(n *yaml.Node) error { return table(p, n, &c.Handlers, parseName, p.path) },

		"accept-unanalysed": func(n *yaml.Node) error { return table(p, n, &c.AcceptUnanalysed, parseName, parseReason) },
	}
}

func (p *parser) setting(key string, value *yaml.Node) error {
	if slices.Contains([]string{"fix", "dry-run", "write-baseline", "config", "verbose"}, key) {
		return fmt.Errorf("%s is not a setting: pass --%s on the command line", key, key)
	}
	keys := p.keys()
	if err := suggest.Check("key", key, slices.Sorted(maps.Keys(keys))); err != nil {
		return err
	}
	if err := keys[key](value); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// enter notes the line of a node for errors, and follows an alias.
func (p *parser) enter(node *yaml.Node) *yaml.Node {
	p.line = node.Line
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (p *parser) mapping(node *yaml.Node, entry func(key string, value *yaml.Node) error) error {
	if node = p.enter(node); node.Kind != yaml.MappingNode && !isNull(node) {
		return errors.New("expected keys with values")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := p.enter(pair[0]).Value
		if seen[key] {
			return fmt.Errorf("%q is set twice", key)
		}
		seen[key] = true
		if err := entry(key, pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func scalar[T any](p *parser, node *yaml.Node, into *T, parse func(string) (T, error)) (err error) {
	if node = p.enter(node); node.Kind != yaml.ScalarNode || isNull(node) {
		return errors.New("expected a single value")
	}
	*into, err = parse(node.Value)
	return err
}

// list reads a sequence. A single value stands for a list of one.
func (p *parser) list(node *yaml.Node, into *[]string, parse func(string) (string, error)) error {
	items := []*yaml.Node{node}
	if node = p.enter(node); node.Kind == yaml.SequenceNode || isNull(node) {
		items = node.Content
	} else if node.Kind == yaml.MappingNode {
		return errors.New("expected a list")
	}
	*into = make([]string, len(items))
	for i, item := range items {
		if err := scalar(p, item, &(*into)[i], parse); err != nil {
			return err
		}
	}
	return nil
}

func table[T any](p *parser, node *yaml.Node, into *map[string]T, parseKey func(string) (string, error), parseValue func(string) (T, error)) error {
	*into = map[string]T{}
	return p.mapping(node, func(key string, node *yaml.Node) error {
		key, err := parseKey(key)
		if err != nil {
			return err
		}
		var value T
		err = scalar(p, node, &value, parseValue)
		(*into)[key] = value
		return err
	})
}

func (p *parser) rule(id string) (string, error) { return id, suggest.Check("rule", id, p.ruleIDs) }

func (p *parser) path(path string) (string, error) {
	path, err := parseName(path)
	return paths.Abs(filepath.Dir(p.config.Path), filepath.FromSlash(path)), err
}

// outputPath keeps a checked-out configuration from overwriting files outside its project, or git's own.
func (p *parser) outputPath(name string) (string, error) {
	path, err := p.path(name)
	if err != nil {
		return "", err
	}
	dir, target := paths.Real(filepath.Dir(p.config.Path)), paths.Real(path)
	if !paths.Within(dir, target) || paths.Within(filepath.Join(dir, ".git"), target) {
		return "", fmt.Errorf("%q is outside the project: pass --output to write there", name)
	}
	return path, nil
}

func parseName(text string) (string, error) {
	if text == "" {
		return "", errors.New("the value is empty")
	}
	return text, nil
}

func parseReason(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give a reason")
	}
	return text, nil
}

func parseGlob(glob string) (string, error) {
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return "", fmt.Errorf("%q is not a valid glob", glob)
	}
	return glob, nil
}

func parseBool(text string) (bool, error) {
	if text = strings.ToLower(text); text != "true" && text != "false" {
		return false, fmt.Errorf("%q is not true or false", text)
	}
	return text == "true", nil
}

func parseVersion(text string) (int, error) {
	if text != strconv.Itoa(Version) {
		return 0, fmt.Errorf("this crlint reads version %d, not %s: upgrade crlint", Version, text)
	}
	return Version, nil
}
