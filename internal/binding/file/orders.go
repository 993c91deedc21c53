package file

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

// ChatWords splits text in lower case, without the punctuation that people put around words.
func ChatWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",:;!?()@", r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(strings.TrimPrefix(word, "/"), ".")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func (b *Binding) readOrders(errs *yamlfile.Errors) {
	b.OrderPhrases = map[string]protocol.OrderWord{"come": protocol.OrderGoto}
	for _, order := range protocol.OrderWords() {
		b.OrderPhrases[string(order)] = order
	}
	b.LongestOrder = 1
	given := map[string]bool{}
	for _, typed := range slices.Sorted(maps.Keys(b.Orders)) {
		node := b.root.Get("orders").Get(typed)
		phrase := strings.Join(ChatWords(typed), " ")
		order := word(node, "an order", protocol.OrderWords(), errs)
		if phrase == "" {
			errs.Add(node.Errorf("%q is only punctuation, which chat leaves out", typed))
		} else if given[phrase] && b.OrderPhrases[phrase] != order {
			errs.Add(node.Errorf("%q is typed like another word here, since letter case and punctuation do not count", typed))
		}
		b.OrderPhrases[phrase] = order
		b.LongestOrder = max(b.LongestOrder, len(ChatWords(typed)))
		given[phrase] = true
	}
}
