package cli

// ImportTarget says where an import writes its spec.
type ImportTarget struct {
	Spec string
	// Force allows files to be replaced.
	Force bool
	// The rest is for ImportGo, which finds what is not set. CRDs has paths with commas between them, and Header names
	// the file with the licence notice.
	CRDs, Header string
	// SkipTrial leaves out the migration of a copy of the module.
	SkipTrial bool
}
