.PHONY: generate check-generated

# Rebuilds the committed jars from their Java sources. Needs JDK 17's javac.
generate:
	go run ./internal/genjars

# Fails if a committed jar is older than its sources. Needs only Go.
check-generated:
	go run ./internal/genjars -check
