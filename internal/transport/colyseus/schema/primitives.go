package schema

import "github.com/squadmate/squadmate/internal/formula/tree"

// readPrimitive is the Encoding of a number, a text or a boolean.
type readPrimitive func(*Reader) any

func numberShape(read func(*Reader) float64) *tree.Shape {
	return &tree.Shape{Kind: tree.Number, Encoding: readPrimitive(func(r *Reader) any { return sharedNumber(read(r)) })}
}

func unsignedShape(width int) *tree.Shape {
	return numberShape(func(r *Reader) float64 { return float64(r.unsigned(width)) })
}

func signedShape(width int) *tree.Shape {
	return numberShape(func(r *Reader) float64 { return float64(r.signed(width)) })
}

var primitives = map[string]*tree.Shape{
	"string":  {Kind: tree.Text, Encoding: readPrimitive(func(r *Reader) any { return sharedText(r.textBytes()) })},
	"boolean": {Kind: tree.Bool, Encoding: readPrimitive(func(r *Reader) any { return r.Byte() != 0 })},
	"number":  numberShape((*Reader).Number),
	"float32": numberShape(func(r *Reader) float64 { return r.float(4) }),
	"float64": numberShape(func(r *Reader) float64 { return r.float(8) }),
	"int8":    signedShape(1), "uint8": unsignedShape(1),
	"int16": signedShape(2), "uint16": unsignedShape(2),
	"int32": signedShape(4), "uint32": unsignedShape(4),
	"int64": signedShape(8), "uint64": unsignedShape(8),
	"bigint64": signedShape(8), "biguint64": unsignedShape(8),
}

var collections = map[string]tree.Kind{"map": tree.Map, "array": tree.Array, "set": tree.Set, "collection": tree.Set, "stream": tree.Set}
