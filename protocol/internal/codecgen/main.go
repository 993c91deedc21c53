// Codecgen writes codec_gen.go: for each struct of package protocol that has
// wire tags, the functions that read, check, write and copy it. It runs in that
// package's folder, from go generate.
//
// A field is declared by its Go type and its tags:
//
//	MaxHP float64 `wire:"max_hp" limit:"amountRange"`
//
// The wire tag is the key, and after a comma at most one option:
//
//	(none)       left out when the field is zero
//	required     always written, and an error to leave out
//	always       always written, because leaving it out does not mean zero
//	conditional  required if the struct's requires(key) says so
//	shared       read by readShared..., which may give several bots one value
//
// The limit tag names the range of a number or a vector, or the most bytes of
// a text. A string without one is a word, of at most MaxName bytes.
//
// A struct may have these methods, which the generated code calls:
//
//	setDefaults()            before reading: sets what absent keys mean
//	afterRead(*reader) error after reading: completes the value
//	validate() error         after reading and before writing: rules that span keys
//	absent() bool            needed if the struct is the value of an optional key
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"text/template"
)

const outputFile = "codec_gen.go"

//go:embed codec.tmpl
var codecTemplate string

func main() {
	source, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(outputFile, source, 0o666); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) ([]byte, error) {
	structs, err := parseStructs(dir)
	if err != nil {
		return nil, err
	}
	var source bytes.Buffer
	if err := template.Must(template.New("codec").Parse(codecTemplate)).Execute(&source, structs); err != nil {
		return nil, err
	}
	return format.Source(source.Bytes())
}
