package cli

// ImportTarget says where an import writes its spec.
type ImportTarget struct {
	Spec string
	// Force allows files to be replaced.
	Force bool
}
