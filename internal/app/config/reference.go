package config

import (
	"cmp"
	"fmt"
	"go/doc/comment"
	"reflect"
	"strings"
)

// meaning returns the variable's help, followed by its valid values.
func (v variable) meaning() string {
	help := v.Tag.Get("help")
	switch {
	case len(v.choices()) > 0:
		return fmt.Sprintf("%s One of %s.", help, strings.Join(v.choices(), ", "))
	case v.Tag.Get("min") != "":
		return fmt.Sprintf("%s From %s to %s.", help, v.Tag.Get("min"), v.Tag.Get("max"))
	case v.Tag.Get("max") != "":
		return fmt.Sprintf("%s At most %s bytes.", help, v.Tag.Get("max"))
	}
	return help
}

// Help describes the variables of groups such as Bots{}, for a terminal.
func Help(groups ...any) string {
	var text strings.Builder
	printer := comment.Printer{TextPrefix: "      ", TextWidth: 74}
	for _, group := range groups {
		for _, v := range variablesOf(reflect.TypeOf(group)) {
			fmt.Fprintf(&text, "  %s (default: %s)\n", v.name(), cmp.Or(v.Tag.Get("envDefault"), v.Tag.Get("unset")))
			paragraph := &comment.Paragraph{Text: []comment.Text{comment.Plain(v.meaning())}}
			text.Write(printer.Text(&comment.Doc{Content: []comment.Block{paragraph}}))
		}
	}
	return text.String()
}

// Table describes every variable in Markdown.
func Table() string {
	var text strings.Builder
	text.WriteString("| Variable | Default | Meaning |\n|---|---|---|\n")
	for _, v := range allVariables() {
		byDefault := cmp.Or(v.Tag.Get("unset"), "`"+v.Tag.Get("envDefault")+"`")
		fmt.Fprintf(&text, "| `%s` | %s | %s |\n", v.name(), byDefault, strings.ReplaceAll(v.meaning(), "<", `\<`))
	}
	return text.String()
}
