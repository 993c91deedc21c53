// Package protocol holds the messages that a bot and a game exchange, and
// their MessagePack and JSON codecs. docs/protocol.md describes the wire.
//
// Lengths are metres, durations seconds and angles radians. An optional key is
// absent when its field has the zero value, unless zero is itself a meaningful
// value; those fields are an [Optional].
//
// Later releases may add fields, so name them in struct literals.
package protocol

// A field is declared once, by its tags; internal/codecgen explains them.
//go:generate go run ./internal/codecgen
