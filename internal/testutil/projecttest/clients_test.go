package projecttest

// Tests compile generated code with this module's go.mod, which therefore needs what generated clients import.
import (
	_ "k8s.io/client-go/discovery/fake"
	_ "k8s.io/client-go/gentype"
	_ "k8s.io/client-go/listers"
	_ "k8s.io/client-go/tools/cache"
)
