module github.com/squadmate/squadmate/bench

go 1.26.0

require (
	codeberg.org/anaseto/gruid v0.28.0
	github.com/squadmate/squadmate v0.0.0
	gonum.org/v1/gonum v0.18.0
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/squadmate/squadmate => ..
