package brain

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/internal/params"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Reference returns a Markdown page of everything that a brain file can name:
// each condition, action, scheme setting and tuning number, with its default.
func (r *Registry) Reference() string {
	var page markdown
	page.WriteString("# Brain reference\n\nEverything that a [brain file](brains.md) can name. " +
		"`bot show --reference` prints this page, with your own parts if you have added any.\n")
	for scheme := noScheme; scheme < len(r.schemes); scheme++ {
		if scheme == noScheme {
			page.WriteString("\n## Always available\n")
		} else {
			r.schemes[scheme].describe(&page)
		}
		r.describeConditions(&page, scheme)
		r.describeActions(&page, scheme)
	}
	page.WriteString("\n## Tuning\n")
	page.fields("Number", tuningFields("", reflect.ValueOf(brainfile.DefaultTuning())))
	return page.String()
}

func (s registeredScheme) describe(page *markdown) {
	fmt.Fprintf(page, "\n## Scheme `%s`\n\n%s\n", s.Name, s.Doc)
	if s.New != nil {
		page.fields("Setting", params.Describe(s.New()))
	}
	if s.plan != nil {
		fmt.Fprintf(page, "\nListing it adds this to the brain:\n\n```yaml\n%s\n```\n", strings.Trim(s.Plan, "\n"))
	}
}

func (r *Registry) describeConditions(page *markdown, scheme int) {
	var tests, measures [][]string
	for _, c := range r.conditions {
		row := []string{code(c.part.Name), c.part.Doc}
		switch {
		case c.scheme != scheme:
		case c.part.Test != nil:
			tests = append(tests, row)
		default:
			measures = append(measures, row)
		}
	}
	page.table([]string{"Condition", "Meaning"}, tests)
	page.table([]string{"Measure", "Meaning"}, measures)
}

func (r *Registry) describeActions(page *markdown, scheme int) {
	var rows [][]string
	for _, a := range r.actions {
		if a.scheme != scheme {
			continue
		}
		lines := mapped(params.Describe(a.part.New()), func(f yamlfile.Field) string {
			return fmt.Sprintf("%s (%s): %s", code(strings.TrimSpace(f.Name+": "+f.Default)), allowed(f), f.Help)
		})
		rows = append(rows, []string{code(a.part.Name), a.part.Doc, strings.Join(lines, "<br>")})
	}
	page.table([]string{"Action", "Meaning", "Parameters and their defaults"}, rows)
}

// tuningFields is yamlfile.Fields, and also goes into maps and lists of structs.
func tuningFields(prefix string, value reflect.Value) (fields []yamlfile.Field) {
	for _, field := range params.Fields(value.Type()) {
		inner := value.FieldByIndex(field.Index)
		described := params.DescribeField(field, inner)
		for i := range described {
			described[i].Name = prefix + described[i].Name
		}
		switch {
		case len(described) == 0:
		case inner.Kind() == reflect.Struct && strings.Contains(described[0].Name[len(prefix):], "."):
			key, _, _ := strings.Cut(described[0].Name[len(prefix):], ".")
			fields = append(fields, tuningFields(prefix+key+".", inner)...)
		case inner.Kind() == reflect.Map && inner.Type().Elem().Kind() == reflect.Struct:
			fields = append(fields, mapFields(described[0], inner)...)
		case inner.Kind() == reflect.Slice && inner.Type().Elem().Kind() == reflect.Struct:
			fields = append(fields, listFields(described[0], inner)...)
		default:
			fields = append(fields, described...)
		}
	}
	return fields
}

func mapFields(whole yamlfile.Field, entries reflect.Value) []yamlfile.Field {
	var defaults []string
	for key, entry := range entries.Seq2() {
		defaults = append(defaults, fmt.Sprintf("%v: %s", key, inBraces(entry)))
	}
	slices.Sort(defaults)
	whole.Default = "{" + strings.Join(defaults, ", ") + "}"
	return append([]yamlfile.Field{whole}, itemFields(whole.Name+".NAME.", entries)...)
}

func listFields(whole yamlfile.Field, items reflect.Value) []yamlfile.Field {
	var defaults []string
	for _, item := range items.Seq2() {
		defaults = append(defaults, inBraces(item))
	}
	whole.Default = "[" + strings.Join(defaults, ", ") + "]"
	return append([]yamlfile.Field{whole}, itemFields(whole.Name+"[].", items)...)
}

// itemFields describes the keys of one new item of a map or a list of structs.
func itemFields(prefix string, collection reflect.Value) []yamlfile.Field {
	blank := reflect.New(collection.Type().Elem())
	if defaulter, ok := blank.Interface().(yamlfile.Defaulter); ok {
		defaulter.SetDefaults()
	}
	return tuningFields(prefix, blank.Elem())
}

// inBraces writes a struct as a brain file would.
func inBraces(value reflect.Value) string {
	pairs := mapped(tuningFields("", value), func(f yamlfile.Field) string { return f.Name + ": " + f.Default })
	return "{" + strings.Join(pairs, ", ") + "}"
}

func allowed(f yamlfile.Field) string {
	return strings.TrimSuffix(f.Type+", "+f.String(), ", ")
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

type markdown struct{ strings.Builder }

func (m *markdown) fields(what string, fields []yamlfile.Field) {
	m.table([]string{what, "Default", "Allowed", "Meaning"}, mapped(fields, func(f yamlfile.Field) []string {
		return []string{code(f.Name), code(f.Default), allowed(f), f.Help}
	}))
}

var cellText = strings.NewReplacer("|", `\|`, "\n", " ")

func (m *markdown) table(heading []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(m, "\n| %s |\n|%s\n", strings.Join(heading, " | "), strings.Repeat("---|", len(heading)))
	for _, row := range rows {
		fmt.Fprintf(m, "| %s |\n", strings.Join(mapped(row, cellText.Replace), " | "))
	}
}
