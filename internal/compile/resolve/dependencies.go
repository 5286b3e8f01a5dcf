package resolve

import (
	"cmp"
	"fmt"
	"go/version"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// The first releases that know the JSON option omitzero.
const (
	oldestGo           = "1.24"
	oldestAPIMachinery = "v0.34.0"
)

// controllerRuntimeLag is how far controller-runtime's minor version is behind that of the k8s.io modules it is for.
const controllerRuntimeLag = 12

// checkDependencies warns if the module that gets the Go packages is too old for them.
func (l *layout) checkDependencies() {
	out := l.api.Output
	if l.withoutModule {
		return
	}
	if len(l.packages) > 0 {
		l.checkOldest(l.moduleOf(l.packages[0].Dir))
	} else if l.api.NeedsValidation() {
		l.checkOldest(l.moduleOf(out.Validation.Dir))
	}
	// Nearly every webhook has hidden fields to validate. Only a later pass knows for sure.
	if l.api.NeedsValidation() || slices.ContainsFunc(l.api.Resources(), (*model.Resource).HasGeneratedWebhook) {
		l.checkCompanion(out.Validation, "k8s.io/apiextensions-apiserver", 0)
	}
	if out.Fake.Dir != "" {
		l.checkCompanion(out.Fake, "sigs.k8s.io/controller-runtime", controllerRuntimeLag)
	}
}

func (l *layout) moduleOf(dir string) *gomod.Module {
	// importPath reports a go.mod that cannot be read.
	module, _ := gomod.Find(filepath.Join(l.dir, filepath.FromSlash(dir)))
	return module
}

// checkCompanion warns if a package needs a library that go.mod lacks in the release that goes with its apimachinery.
// An older one may not compile, and `go mod tidy` would add the newest and upgrade all the rest with it.
func (l *layout) checkCompanion(pkg model.Location, library string, lag int) {
	module := l.moduleOf(pkg.Dir)
	machinery, _ := module.Version("k8s.io/apimachinery")
	minor, err := strconv.Atoi(strings.TrimPrefix(semver.MajorMinor(machinery), "v0."))
	if err != nil || semver.Compare(machinery, oldestAPIMachinery) < 0 {
		return
	}
	wanted := fmt.Sprintf("v0.%d", minor-lag)
	required, _ := module.Version(library)
	if release := semver.MajorMinor(required); release != "v0.0" && semver.Compare(release, wanted) < 0 {
		l.diags.Warnf(l.api.Output.ValidationPos, diag.OldDependency, "%s needs %s %s, and go.mod has %s",
			pkg.Dir, library, wanted, cmp.Or(required, "none")).
			WithHint("run `go get %s@%s`, and then `go mod tidy`", library, wanted)
	}
}

func (l *layout) checkOldest(module *gomod.Module) {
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
