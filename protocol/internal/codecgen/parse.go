package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// declarations are a package's types, by name. They are read from its source,
// so that the generator also runs while the generated code does not compile.
type declarations map[string]*doc.Type

// parseStructs returns the structs in dir that have wire tags, sorted by name.
func parseStructs(dir string) ([]*wireStruct, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	pkg, err := doc.NewFromFiles(positions, files, "protocol", doc.AllDecls)
	if err != nil {
		return nil, err
	}
	declared := declarations{}
	for _, t := range pkg.Types {
		declared[t.Name] = t
	}
	var structs []*wireStruct
	for _, t := range pkg.Types {
		if s := declared.wireStruct(t.Name); s != nil {
			if err := s.checkTags(); err != nil {
				return nil, err
			}
			structs = append(structs, s)
		}
	}
	return structs, nil
}

// definition returns what follows a type's name in its declaration, or nil if it is not declared here.
func (d declarations) definition(name string) ast.Expr {
	if d[name] == nil {
		return nil
	}
	return d[name].Decl.Specs[0].(*ast.TypeSpec).Type
}

// wireStruct returns nil unless name is a struct with wire tags.
func (d declarations) wireStruct(name string) *wireStruct {
	syntax, ok := d.definition(name).(*ast.StructType)
	if !ok || !slices.ContainsFunc(syntax.Fields.List, func(f *ast.Field) bool { return tag(f, "wire") != "" }) {
		return nil
	}
	s := &wireStruct{Name: name, Has: map[string]bool{}}
	for _, method := range d[name].Methods {
		s.Has[method.Name] = method.Level == 0 // not promoted from an embedded struct
	}
	for _, f := range syntax.Fields.List {
		if len(f.Names) == 0 {
			s.Fields = append(s.Fields, d.wireStruct(types.ExprString(f.Type)).Fields...)
		} else {
			s.Fields = append(s.Fields, d.field(f))
		}
	}
	return s
}

func (d declarations) field(syntax *ast.Field) field {
	f := field{Name: syntax.Names[0].Name, limit: tag(syntax, "limit")}
	f.Key, f.option, _ = strings.Cut(tag(syntax, "wire"), ",")
	valueType := syntax.Type
	switch wrapper := valueType.(type) {
	case *ast.IndexExpr:
		f.Optional = true
		valueType = wrapper.Index
	case *ast.ArrayType:
		f.List = true
		valueType = wrapper.Elt
	}
	f.Form = types.ExprString(valueType)
	f.Struct = d.wireStruct(f.Form)
	if underlying, ok := d.definition(f.Form).(*ast.Ident); ok {
		f.Form = underlying.Name
	}
	if form, ok := formOfType[f.Form]; ok {
		f.Form = form
	}
	if f.Form == "Word" && f.limit != "" {
		f.Form = "Text"
	}
	return f
}

func tag(f *ast.Field, name string) string {
	if f.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get(name)
}

func (s *wireStruct) checkTags() error {
	for _, f := range s.Fields {
		if f.Key == "" || !slices.Contains([]string{"", "required", "always", "conditional", "shared"}, f.option) {
			return fmt.Errorf("%s.%s needs a wire tag with a key and at most one known option", s.Name, f.Name)
		}
	}
	return nil
}
