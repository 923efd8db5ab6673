# A template can have any extension, and a finding can come from a handler, a Makefile or the
# configuration. So every change but one to prose or a picture lints the whole repository.
- id: crlint
  name: crlint
  description: Check CloudFormation and CDK custom resources. Built from source, with Go and a C compiler.
  entry: crlint
  language: golang
  exclude_types: [markdown, rst, image]
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: 3.0.0

- id: crlint-system
  name: crlint
  description: Check CloudFormation and CDK custom resources with the crlint that is on PATH.
  entry: crlint
  language: system
  exclude_types: [markdown, rst, image]
  pass_filenames: false
  require_serial: true
