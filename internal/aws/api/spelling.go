package api

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/table"
)

// A Misnomer is a name that an SDK does not have, as far as the table knows.
type Misnomer struct {
	Kind    string // "service", "operation", "waiter" or "paginator"
	Written string
	Near    string // the name that was most likely meant, as the SDK spells it; "" if there is none
}

func misnomer(kind, written string, names []string) *Misnomer {
	return &Misnomer{kind, written, Near(written, names)}
}

// The look-ups below hold a name to one SDK's exact spelling. Each returns neither result where it
// cannot judge, as for an operation of a service that is nil.

// ForBoto3 finds the service that boto3.client is given.
func ForBoto3(name string) (*Service, *Misnomer) {
	switch service := Find(name); {
	case service != nil && (service.Name == name || name == "runtime.sagemaker"):
		return service, nil
	case service != nil:
		return nil, &Misnomer{"service", name, service.Name}
	case isRetired(name):
		return nil, nil
	}
	return nil, misnomer("service", name, Names())
}

// isRetired reports a service that the CDK lists and botocore no longer does. Older SDKs have it.
func isRetired(name string) bool {
	return Find(name) == nil && slices.ContainsFunc(packages(), func(other string) bool { return fold(other) == fold(name) })
}

// packages returns the names of the packages of SDK v3 for Node, and in lower case those of the classes of v2.
func packages() []string { return archive.Table("_packages").Keys("") }

// ForNodePackage finds the service of the package "@aws-sdk/client-" + name.
func ForNodePackage(name string) (*Service, *Misnomer) {
	switch own, ok := table.Get[string](archive.Table("_packages"), name); {
	case ok && own == name:
		return Find(name), nil
	case ok:
		return nil, &Misnomer{"service", name, own}
	}
	return nil, packageMisnomer(name)
}

func packageMisnomer(name string) *Misnomer {
	wrong := misnomer("service", name, packages())
	if service := Find(name); service != nil { // it is another SDK's name
		at := slices.IndexFunc(packages(), func(other string) bool { return Find(other) == service })
		wrong.Near = packages()[at]
	}
	if own, ok := table.Get[string](archive.Table("_packages"), wrong.Near); ok {
		wrong.Near = own
	}
	return wrong
}

// ForNodeClass finds the service of a class of SDK v2 for Node, which has many classes that are no clients.
func ForNodeClass(name string) (*Service, *Misnomer) {
	if _, ok := table.Get[string](archive.Table("_packages"), strings.ToLower(name)); ok {
		return Find(name), nil
	}
	// Only a slip of the keys tells a misspelt client from such a class.
	if near := Near(fold(name), packages()); near != "" && len(name) > len("Config") && len(fold(near)) <= len(name)+2 {
		return nil, &Misnomer{"service", name, near}
	}
	return nil, nil
}

// Boto3Method finds the operation of a method of a boto3 client.
func (s *Service) Boto3Method(name string) (*Operation, *Misnomer) {
	if s == nil || strings.HasPrefix(name, "_") {
		return nil, nil
	}
	return s.spelt(name, func(o *Operation) string { return o.Method })
}

// NodeMethod finds the operation of a method of a client for Node.
func (s *Service) NodeMethod(name string) (*Operation, *Misnomer) {
	if s == nil || slices.Contains(inheritedNodeMethods, name) {
		return nil, nil
	}
	return s.spelt(name, func(o *Operation) string { return strings.ToLower(o.Name[:1]) + o.Name[1:] })
}

// inheritedNodeMethods are those that every client has, beside its operations.
var inheritedNodeMethods = []string{
	"makeRequest", "makeUnauthenticatedRequest", "setupRequestListeners", "addAllRequestListeners", "on", "emit", "toString", "hasOwnProperty",
}

// NodeCommand finds the operation of a command of SDK v3, given without its suffix.
func (s *Service) NodeCommand(name string) (*Operation, *Misnomer) {
	if s == nil {
		return nil, nil
	}
	return s.spelt(name, func(o *Operation) string { return o.Name })
}

func (s *Service) spelt(name string, spell func(*Operation) string) (*Operation, *Misnomer) {
	if operation := s.Operation(name); operation != nil && spell(operation) == name {
		return operation, nil
	}
	wrong := misnomer("operation", name, s.Methods())
	if wrong.Near != "" {
		wrong.Near = spell(s.Operation(wrong.Near))
	}
	return nil, wrong
}

// Boto3Paginator finds the operation that get_paginator is given.
func (s *Service) Boto3Paginator(name string) (*Operation, *Misnomer) {
	operation, wrong := s.Boto3Method(name)
	if operation != nil && !operation.Paginated {
		return nil, &Misnomer{Kind: "paginator", Written: name}
	}
	return operation, wrong
}

// Boto3Waiter finds the operation that a waiter of boto3 polls.
func (s *Service) Boto3Waiter(name string) (*Operation, *Misnomer) {
	if s == nil || s.boto3Name("waiter", name) == name {
		return s.Waiter(name), nil
	}
	return nil, misnomer("waiter", name, s.Waiters())
}

// NodeWaiter finds the operation that a waiter of SDK v3 polls, given the name after "waitUntil".
func (s *Service) NodeWaiter(name string) (*Operation, *Misnomer) {
	if operation := s.Waiter(name); s == nil || operation != nil {
		return operation, nil
	}
	wrong, words := misnomer("waiter", name, s.Waiters()), ""
	for _, word := range Words(wrong.Near) {
		words += strings.ToUpper(word[:1]) + word[1:]
	}
	wrong.Near = words
	return nil, wrong
}
