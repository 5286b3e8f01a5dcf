package resolve

import (
	"go/version"
	"path/filepath"

	"golang.org/x/mod/semver"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// The first releases that know the JSON option omitzero.
const (
	oldestGo           = "1.24"
	oldestAPIMachinery = "v0.34.0"
)

// checkDependencies warns if the module that gets the Go packages is too old for them.
func (l *layout) checkDependencies() {
	if l.withoutModule || len(l.packages) == 0 {
		return
	}
	// importPath reports a go.mod that cannot be read.
	module, _ := gomod.Find(filepath.Join(l.dir, filepath.FromSlash(l.packages[0].Dir)))
	if stated := module.GoVersion(); stated != "" && version.Compare("go"+stated, "go"+oldestGo) < 0 {
		l.diags.Warnf(l.patternPos, diag.OldDependency, "go.mod says go %s, and generated code needs %s", stated, oldestGo).
			WithHint("run `go get go@%s`", oldestGo)
	}
	required, _ := module.Version("k8s.io/apimachinery")
	// A module that replaces the dependency requires v0.0.0.
	if semver.MajorMinor(required) != "v0.0" && required != "" && semver.Compare(required, oldestAPIMachinery) < 0 {
		l.diags.Warnf(l.patternPos, diag.OldDependency,
			"go.mod has k8s.io/apimachinery %s, and generated code needs %s", required, oldestAPIMachinery).
			WithHint("run `go get k8s.io/apimachinery@%s`", oldestAPIMachinery)
	}
}
