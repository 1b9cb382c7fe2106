version: 2

builds:
  - main: ./cmd/websift
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/websift/websift/internal/cli.version={{.Tag}}"]
    mod_timestamp: "{{.CommitTimestamp}}"
    hooks:
      post: python3 python/backend/websift_wheel.py "{{.Path}}" {{.Os}} {{.Arch}} {{.Version}} dist/wheels

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*, examples/**/*, examples/*.*]

release:
  extra_files:
    - glob: dist/wheels/*.whl

checksum:
  extra_files:
    - glob: dist/wheels/*.whl
  name_template: checksums.txt
