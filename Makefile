export CGO_ENABLED ?= 0

PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 freebsd/amd64
FUZZTIME ?= 1m
PROGRAMS ?= 10000

.PHONY: demo build test bench fuzz dist api generate check-generated

# Times built-in Java methods, interpreted and then compiled.
demo:
	go run ./cmd/jitdemo demo

build:
	go build -o bin/jitdemo ./cmd/jitdemo

# The tag has the compiler check its work after every pass. A test that needs a JDK or gcc skips without it.
test:
	go test -tags jitcheck ./...

# Needs a JDK, and gcc for the comparisons with cgo. Packages take turns, so that they do not disturb each other.
bench:
	CGO_ENABLED=1 go test -p 1 -run '^$$' -bench . -timeout 0 $$(go list ./... | grep -v /cmd/jitdemo)
	go test -run '^$$' -bench 'Hello|NewFromBundle' -benchtime 50x ./cmd/jitdemo
	go test -run '^$$' -bench Libraries -benchtime 10x ./cmd/jitdemo
	go test -run '^$$' -bench 'Programs|Peak|Compile' -benchtime 1x -timeout 0 ./cmd/jitdemo

# Compares PROGRAMS random programs without threads and with, runs damaged classes, and gives the soak and every fuzz target FUZZTIME.
fuzz:
	for threads in false true; do go run ./internal/dev/difftest -programs $(PROGRAMS) -threads=$$threads || exit 1; done
	go test -tags jitcheck,long -timeout 0 -run '^TestLong' ./jit ./examples/lua
	go test -tags jitcheck -timeout 0 -run 'Mutations|Soak' ./internal/dev/safety -mutations 10000 -soak $(FUZZTIME)
	for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -tags jitcheck -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package || exit 1; \
		done; \
	done

# Builds an archive of jitdemo, the documents and the licences of what it links for each platform, in dist.
dist:
	rm -rf dist
	install -D -m 644 "$$(go env GOROOT)/LICENSE" dist/licences/go/LICENSE
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/jitdemo | sort -u | \
		while read -r module folder; do install -D -m 644 "$$folder/LICENSE" "dist/licences/$$module/LICENSE" || exit 1; done
	for platform in $(PLATFORMS); do \
		name=jitdemo-$${platform%/*}-$${platform#*/}; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -trimpath -ldflags=-s -o dist/$$name/ ./cmd/jitdemo && \
		cp -R README.md CONTRIBUTING.md NOTICE docs dist/licences dist/$$name && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; \
	done
	rm -r dist/licences

# Records additions to the public API. It refuses to drop or change a line.
api:
	go test ./internal/dev/api -run TestPublicAPI -update

# Rebuilds the committed jars from their Java sources. Needs JDK 17's javac.
generate:
	go run ./internal/dev/genjars

# Fails if a committed jar is older than its sources. Needs only Go.
check-generated:
	go run ./internal/dev/genjars -check
