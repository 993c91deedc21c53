version: 2
project_name: squadmate

before:
  hooks: [go run ./internal/build/notices NOTICES.txt ./cmd/bot]

builds:
  - main: ./cmd/bot
    binary: bot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # With the v, as `go install` would report it.
    ldflags: ["-s -w -X github.com/squadmate/squadmate/internal/build.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files: [README.md, LICENSE, NOTICES.txt]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

release:
  draft: true
  github:
    owner: squadmate
    name: squadmate
