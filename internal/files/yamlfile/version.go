package yamlfile

// CheckVersion checks that root is a map whose "version" is from 1 to newest.
// A file that gives none is version 1. Call it before [Decode], since a newer
// file's unknown keys are not the user's mistakes.
func CheckVersion(root *Node, newest int) error {
	switch {
	case root.IsNull():
		return root.Errorf("the file is empty")
	case root.Kind != Map:
		return root.Errorf(`the file must hold keys and values, such as "version: %d", not %s`, newest, root.Describe())
	}
	given := root.Get("version")
	if given == nil {
		return nil
	}
	version, ok := parseNumber(given.Text)
	switch {
	case !ok || version < 1 || version != float64(int32(version)):
		return given.Errorf("version must be a whole number such as %d, not %s", newest, given.Describe())
	case int(version) > newest:
		return given.Errorf("the file is version %d, but this program reads up to version %d; upgrade it", int(version), newest)
	}
	return nil
}
