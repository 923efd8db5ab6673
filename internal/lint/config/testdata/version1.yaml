# Every key of version 1. Later releases must go on reading this file.
version: 1
format: sarif
output: out/crlint.sarif
fail-on: never
min-severity: warning
enable: [missing-service-timeout, physical-id-churn]
disable:
  - physical-id-churn
baseline: .crlint-baseline.json
strict: true
exclude:
  - legacy/
  - "**/*.generated.yaml"
severity:
  missing-service-timeout: error
handlers:
  Writer: src/writer
