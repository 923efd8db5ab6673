//go:build ignore

// Package models is evaluated in place of parts of the standard library. The comment of each
// function lists the paths that it stands for. A function cannot use another, but can use the library.
package models

import (
	"slices"
	"sort"
	"strings"
)

type (
	sequence     func(yield func(any) bool)
	pairSequence func(yield func(any, any) bool)
)

// slices.Index
func index(s []any, wanted any) int {
	return slices.IndexFunc(s, func(v any) bool { return v == wanted })
}

// slices.IndexFunc
func indexFunc(s []any, test func(any) bool) int {
	for i, v := range s {
		if test(v) {
			return i
		}
	}
	return -1
}

// slices.ContainsFunc
func containsFunc(s []any, test func(any) bool) bool {
	for _, v := range s {
		if test(v) {
			return true
		}
	}
	return false
}

// slices.DeleteFunc
func deleteFunc(s []any, test func(any) bool) (kept []any) {
	for _, v := range s {
		if !test(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// slices.Delete
func deleteRange(s []any, from, to int) []any { return append(s[:from], s[to:]...) }

// slices.Insert
func insert(s []any, at int, more ...any) []any { return slices.Concat(s[:at], more, s[at:]) }

// slices.Concat
func concat(lists ...[]any) (all []any) {
	for _, s := range lists {
		all = append(all, s...)
	}
	return all
}

// slices.Clip slices.Grow
func unchanged(s []any) []any { return s }

// slices.Compact
func compact(s []any) (kept []any) {
	var last any
	for _, v := range s {
		if kept == nil || v != last {
			kept = append(kept, v)
		}
		last = v
	}
	return kept
}

// slices.Values
func values(s []any) sequence {
	return func(yield func(any) bool) {
		for _, v := range s {
			yield(v)
		}
	}
}

// slices.All maps.All
func all(s map[any]any) pairSequence {
	return func(yield func(any, any) bool) {
		for k, v := range s {
			yield(k, v)
		}
	}
}

// slices.Backward
func backward(s []any) pairSequence {
	return func(yield func(any, any) bool) {
		for i := len(s) - 1; i >= 0; i-- {
			yield(i, s[i])
		}
	}
}

// slices.Chunk
func chunk(s []any, size int) sequence {
	return func(yield func(any) bool) {
		for i := 0; i < len(s); i += size {
			yield(s[i:min(i+size, len(s))])
		}
	}
}

// slices.Collect
func collect(items sequence) []any { return slices.AppendSeq([]any{}, items) }

// slices.AppendSeq
func appendSeq(s []any, items sequence) []any {
	for v := range items {
		s = append(s, v)
	}
	return s
}

// slices.Sorted
func sorted(items sequence) []any {
	s := slices.Collect(items)
	slices.Sort(s)
	return s
}

// sort.Slice sort.SliceStable
func sortSlice(s []any, less func(i, j int) bool) {
	for i := range s {
		for j := i; j > 0 && less(j, j-1); j-- {
			s[j], s[j-1] = s[j-1], s[j]
		}
	}
}

// slices.SortFunc slices.SortStableFunc
func sortFunc(s []any, compare func(a, b any) int) {
	sort.Slice(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

// strings.SplitSeq
func splitSeq(text, separator string) sequence { return slices.Values(strings.Split(text, separator)) }

// strings.FieldsSeq
func fieldsSeq(text string) sequence { return slices.Values(strings.Fields(text)) }

// maps.Keys
func keys(m map[any]any) sequence {
	return func(yield func(any) bool) {
		for k := range m {
			yield(k)
		}
	}
}

// maps.Values
func mapValues(m map[any]any) sequence {
	return func(yield func(any) bool) {
		for _, v := range m {
			yield(v)
		}
	}
}

// maps.Collect
func collectMap(pairs pairSequence) map[any]any {
	m := map[any]any{}
	for k, v := range pairs {
		m[k] = v
	}
	return m
}

// maps.Insert
func insertPairs(m map[any]any, pairs pairSequence) {
	for k, v := range pairs {
		m[k] = v
	}
}

// maps.DeleteFunc
func deletePairs(m map[any]any, test func(any, any) bool) {
	for k, v := range m {
		if test(k, v) {
			delete(m, k)
		}
	}
}

// min
func least(found float64, others ...float64) float64 {
	for _, n := range others {
		if n < found {
			found = n
		}
	}
	return found
}

// max
func greatest(found float64, others ...float64) float64 {
	for _, n := range others {
		if n > found {
			found = n
		}
	}
	return found
}

// cell is any of the types of sync/atomic.
type cell struct{ v any }

// sync/atomic.Bool.Load sync/atomic.Value.Load sync/atomic.Pointer.Load
func load(c *cell) any { return c.v }

// sync/atomic.Bool.Store sync/atomic.Int32.Store sync/atomic.Int64.Store sync/atomic.Value.Store sync/atomic.Pointer.Store
// sync/atomic.Bool.Swap sync/atomic.Int32.Swap sync/atomic.Int64.Swap sync/atomic.Value.Swap sync/atomic.Pointer.Swap
// sync/atomic.Uint32.Store sync/atomic.Uint64.Store sync/atomic.Uint32.Swap sync/atomic.Uint64.Swap
func swap(c *cell, v any) (old any) {
	old, c.v = c.v, v
	return old
}

// sync/atomic.Bool.CompareAndSwap sync/atomic.Int32.CompareAndSwap sync/atomic.Int64.CompareAndSwap
// sync/atomic.Value.CompareAndSwap sync/atomic.Pointer.CompareAndSwap sync/atomic.Uint32.CompareAndSwap sync/atomic.Uint64.CompareAndSwap
func compareAndSwap(c *cell, old, v any) bool {
	if c.v != old {
		return false
	}
	c.v = v
	return true
}

// sync/atomic.LoadInt32 sync/atomic.LoadInt64 sync/atomic.LoadUint32 sync/atomic.LoadUint64
func loadAt(p *int) int { return *p }

// sync/atomic.StoreInt32 sync/atomic.StoreInt64 sync/atomic.StoreUint32 sync/atomic.StoreUint64
// sync/atomic.SwapInt32 sync/atomic.SwapInt64 sync/atomic.SwapUint32 sync/atomic.SwapUint64
func swapAt(p *int, v int) (old int) {
	old, *p = *p, v
	return old
}

// sync/atomic.CompareAndSwapInt32 sync/atomic.CompareAndSwapInt64 sync/atomic.CompareAndSwapUint32 sync/atomic.CompareAndSwapUint64
func compareAndSwapAt(p *int, old, v int) bool {
	if *p != old {
		return false
	}
	*p = v
	return true
}

// sync/atomic.AddInt32 sync/atomic.AddInt64 sync/atomic.AddUint32 sync/atomic.AddUint64
func addAt(p *int, n int) int {
	*p += n
	return *p
}

// sync/atomic.Int32.Add sync/atomic.Int64.Add sync/atomic.Uint32.Add sync/atomic.Uint64.Add
func add(c *struct{ v int }, n int) int {
	c.v += n
	return c.v
}

// sync/atomic.Int32.Load sync/atomic.Int64.Load sync/atomic.Uint32.Load sync/atomic.Uint64.Load
func loadNumber(c *struct{ v int }) int { return c.v + 0 }

type syncMap struct{ m map[any]any }

// sync.Map.Store
func storeKey(s *syncMap, key, v any) {
	if s.m == nil {
		s.m = map[any]any{}
	}
	s.m[key] = v
}

// sync.Map.Load
func loadKey(s *syncMap, key any) (any, bool) {
	v, ok := s.m[key]
	return v, ok
}

// sync.Map.LoadOrStore
func loadOrStore(s *syncMap, key, v any) (any, bool) {
	if old, ok := s.m[key]; ok {
		return old, true
	}
	s.Store(key, v)
	return v, false
}

// sync.Map.Delete
func deleteKey(s *syncMap, key any) { delete(s.m, key) }

// sync.Map.Range
func rangeKeys(s *syncMap, visit func(key, v any) bool) {
	for k, v := range s.m {
		if !visit(k, v) {
			return
		}
	}
}
