package js_test

import (
	"testing"

	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/source"
)

func TestTypeScriptThatTheGrammarLacks(t *testing.T) {
	for _, code := range []string{
		"export type * from './types';",
		"export type * as types from './types';",
		"abstract class A { public abstract async create(id: string): Promise<void>; }",
		"let events: import('aws-lambda').CloudFormationCustomResourceEvent[];",
		"interface Box<in out T, out U> { item: T }",
		"export * from './data.js' with { type: 'json' };",
	} {
		if _, err := js.LowerFor(js.Target{}, "index.ts", source.NewFile("/index.ts", []byte(code)).Text()); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}
