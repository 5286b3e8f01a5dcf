package server

import (
	"maps"
	"slices"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	celast "github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// asEnforcedBy returns a schema without the parts that a release drops or ignores.
func asEnforcedBy(target release.Release, schema *openapi.Schema) *openapi.Schema {
	if schema == nil || !target.IsOld() {
		return schema
	}
	return schema.Transform(func(s *openapi.Schema) {
		if !target.Has(release.Formats[s.Format]) {
			s.Format = ""
		}
		if !target.Has(release.OptionalOldSelf) {
			s.Rules = slices.Clone(s.Rules)
			for i := range s.Rules {
				s.Rules[i].OptionalOldSelf = nil
			}
		}
	})
}

// asEstimatedBy returns a schema in which the built-in estimator sees the sizes that a release assumes.
func asEstimatedBy(target release.Release, schema *openapi.Schema) *openapi.Schema {
	schema = asEnforcedBy(target, schema).Transform(func(s *openapi.Schema) {
		if s.IntOrString && !target.Has(release.IntOrStringLength) {
			s.MaxLength = nil
		}
		if s.EmbeddedResource && !target.Has(release.NameLength) {
			unboundNames(s)
		}
	})
	if !target.Has(release.NameLength) {
		unboundNames(schema)
	}
	return schema
}

// unboundNames declares the fields that every object has, which keeps the built-in estimator from bounding them.
// Older servers read their constraints only if all four are declared.
func unboundNames(object *openapi.Schema) {
	declared := []openapi.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "generateName"}}
	if !slices.ContainsFunc(declared, func(path openapi.Path) bool { return object.Property(path...) == nil }) {
		return
	}
	text := &openapi.Schema{Type: "string"}
	object.Properties = maps.Clone(object.Properties)
	names := map[string]*openapi.Schema{"name": text, "generateName": text}
	metadata := &openapi.Schema{Type: "object", Properties: names}
	for name, bare := range map[string]*openapi.Schema{"apiVersion": text, "kind": text, "metadata": metadata} {
		object.SetProperty(name, bare)
	}
}

var environments = func() map[release.Release]func() *environment.EnvSet {
	all := map[release.Release]func() *environment.EnvSet{}
	for target := release.Oldest; target <= release.BuiltIn; target++ {
		all[target] = sync.OnceValue(func() *environment.EnvSet { return newEnvironment(target) })
	}
	return all
}()

func environmentOf(target release.Release) *environment.EnvSet { return environments[target]() }

// PrepareFor is Prepare for ValidateRules.
func PrepareFor(target release.Release) { environmentOf(target) }

// newEnvironment has the libraries of the release before, as a server does so that it can be rolled back.
func newEnvironment(target release.Release) *environment.EnvSet {
	base := environment.MustBaseEnvSet(utilversion.MajorMinor(1, uint(target)-1))
	var options []celgo.EnvOption
	if !target.Has(release.LibraryEqualityCost) {
		equality := checker.OverloadCostEstimate(overloads.Equals, unboundedOnLibraryTypes)
		options = append(options, celgo.CostEstimatorOptions(equality))
	}
	if !target.Has(release.OptionalLists) {
		options = append(options, celgo.ASTValidators(undeclared{"first", "last", "unwrapOpt", "optional.unwrap"}))
	}
	if !target.Has(release.DynSize) {
		options = append(options, sizelessDyn()...)
	}
	if !target.Has(release.ComprehensionSize) {
		options = append(options, celgo.ASTValidators(chainedComprehensions{}))
	}
	if options == nil {
		return base
	}
	extended, err := base.Extend(environment.VersionedOptions{
		IntroducedVersion: utilversion.MajorMinor(1, 0),
		EnvOptions:        options,
	})
	if err != nil {
		panic(err) // The options are fixed, and a test builds every environment.
	}
	return extended
}

// sizelessDyn gives dyn() a name that the built-in estimator does not look through.
func sizelessDyn() []celgo.EnvOption {
	const name = "@dyn"
	rename := func(helper celgo.MacroExprFactory, _ celast.Expr, args []celast.Expr) (celast.Expr, *celgo.Error) {
		return helper.NewCall(name, args...), nil
	}
	return []celgo.EnvOption{
		celgo.Macros(celgo.GlobalMacro("dyn", 1, rename)),
		celgo.Function(name, celgo.Overload(name, []*celgo.Type{celgo.TypeParamType("T")}, celgo.DynType,
			celgo.UnaryBinding(func(value ref.Val) ref.Val { return value }))),
	}
}

// undeclared refuses functions that the built-in libraries declare for every release.
type undeclared []string

func (undeclared) Name() string { return "kindsmith.undeclared" }

func (u undeclared) Validate(_ *celgo.Env, _ celgo.ValidatorConfig, checked *celast.AST, issues *celgo.Issues) {
	for _, call := range celast.MatchDescendants(celast.NavigateAST(checked), celast.KindMatcher(celast.CallKind)) {
		if name := call.AsCall().FunctionName(); slices.Contains(u, name) {
			issues.ReportErrorAtID(call.ID(), "undeclared reference to '%s'", name)
		}
	}
}

// chainedComprehensions refuses an iteration over the result of another. An estimator that knows no size for that
// result finds any such rule over budget.
type chainedComprehensions struct{}

func (chainedComprehensions) Name() string { return "kindsmith.chainedComprehensions" }

func (chainedComprehensions) Validate(_ *celgo.Env, _ celgo.ValidatorConfig, ast *celast.AST, issues *celgo.Issues) {
	isLoop := celast.KindMatcher(celast.ComprehensionKind)
	for _, loop := range celast.MatchDescendants(celast.NavigateAST(ast), isLoop) {
		if loop.AsComprehension().IterRange().Kind() == celast.ComprehensionKind {
			issues.ReportErrorAtID(loop.ID(), "the cost of iterating over the result of map or filter has no bound")
		}
	}
}

func unboundedOnLibraryTypes(
	_ checker.CostEstimator, _ *checker.AstNode, args []checker.AstNode,
) *checker.CallEstimate {
	typ := args[0].Type()
	isOpaque := typ.Kind() == types.OpaqueKind && typ.TypeName() != "optional_type"
	if isOpaque || slices.Contains(libraryObjects, typ.TypeName()) {
		return &checker.CallEstimate{CostEstimate: checker.UnknownCostEstimate()}
	}
	return nil
}

var libraryObjects = []string{"kubernetes.Quantity", "kubernetes.URL"}
