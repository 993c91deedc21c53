package yamlfile

import (
	"regexp"
	"strconv"
	"strings"
)

// longestFlow is the most bytes of a list of scalars that is written on one line.
const longestFlow = 80

// Write returns n as YAML that parses to the same values. Comments are not kept.
func Write(n *Node) string {
	if line, fits := oneLine(n); fits {
		return line + "\n"
	}
	var out strings.Builder
	writeBlock(&out, n, "", "")
	return out.String()
}

// writeBlock writes a list or map with first before its first line and indent before the others.
func writeBlock(out *strings.Builder, n *Node, first, indent string) {
	for _, item := range n.Items {
		if line, fits := oneLine(item); fits {
			out.WriteString(first + "- " + line + "\n")
		} else {
			writeBlock(out, item, first+"- ", indent+"  ")
		}
		first = indent
	}
	for _, entry := range n.Entries {
		out.WriteString(first + scalarText(entry.Key, false) + ":")
		if line, fits := oneLine(entry.Value); fits {
			out.WriteString(" " + line + "\n")
		} else {
			out.WriteString("\n")
			writeBlock(out, entry.Value, indent+"  ", indent+"  ")
		}
		first = indent
	}
}

func oneLine(n *Node) (string, bool) {
	switch {
	case n.IsNull():
		return "null", true
	case n.Kind == Scalar:
		return scalarText(n.Text, n.Quoted), true
	case n.Kind == Map:
		return "{}", len(n.Entries) == 0
	}
	texts := make([]string, len(n.Items))
	for i, item := range n.Items {
		if item.Kind == List || item.Kind == Map {
			return "", false
		}
		texts[i], _ = oneLine(item)
	}
	line := "[" + strings.Join(texts, ", ") + "]"
	return line, len(line) <= longestFlow
}

// plainText is what needs no quotes anywhere, inside brackets too.
var plainText = regexp.MustCompile(`^([\pL\pN_(]|[-+.]\.?[0-9])([\pL\pN_.+*/()<>=' -]*[\pL\pN_.)'])?$`)

func scalarText(text string, quoted bool) string {
	if quoted || !plainText.MatchString(text) || strings.EqualFold(text, "null") || strings.Contains(text, "<<") {
		return strconv.Quote(text)
	}
	return text
}
