package resolve

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// readConditions reads `known`, and gives its constants to the kind or named type in which it is written.
func readConditions(index *schemaIndex, diags *diag.List) {
	for _, parsed := range index.schemas {
		s, entry := parsed.schema, parsed.block.Get("known")
		if entry.Node == nil || s.Underlying().Broken {
			continue
		}
		item := s.Element()
		if s.GoShape() != model.List || item == nil || item.GoID() != model.MetaV1+".Condition" || item.Pointer {
			diags.Errorf(entry.Pos, diag.Conflict, "`known` is for a list of conditions").
				WithHint("give this `type: conditions`")
			continue
		}
		s.Known = []model.KnownCondition{}
		for _, pair := range entry.Node.Pairs {
			known := model.KnownCondition{
				Pos: pair.Pos, Type: pair.Key, Description: pair.Value.Get("description").String(),
				Reasons: locatedItems(pair.Value.Get("reasons")),
			}
			checkCondition(known, diags)
			s.Known = append(s.Known, known)
		}
	}
	index.eachType(func(typ *model.Type) {
		if !typ.Inline() {
			declareConditions(typ, typ.Schema)
		}
	})
}

// checkCondition reports a type or a reason that no stored condition can have.
func checkCondition(known model.KnownCondition, diags *diag.List) {
	if len(validation.IsQualifiedName(known.Type)) > 0 {
		diags.Errorf(known.Pos, diag.InvalidName, "%q cannot be the type of a condition", known.Type).
			WithHint("write one word, such as Ready or example.com/Ready")
	}
	for _, reason := range known.Reasons {
		condition := metav1.Condition{
			Type: "Ready", Status: metav1.ConditionTrue, Reason: reason.Value, LastTransitionTime: metav1.Now(),
		}
		if len(metav1validation.ValidateCondition(condition, nil)) > 0 {
			diags.Errorf(reason.Pos, diag.InvalidName, "%q cannot be the reason of a condition", reason.Value).
				WithHint("write one word in CamelCase, such as FetchFailed")
		}
	}
}

func declareConditions(holder *model.Type, within *model.Schema) {
	add := func(constants *[]model.Constant, prefix, value, description string, pos diag.Pos) {
		if !slices.ContainsFunc(*constants, func(c model.Constant) bool { return c.Value == value }) {
			name := naming.Constant(holder.Name+prefix, value)
			*constants = append(*constants, model.Constant{Name: name, Description: description, Pos: pos, Value: value})
		}
	}
	within.Walk(func(s *model.Schema) {
		for _, known := range s.Known {
			add(&holder.Conditions, "Condition", known.Type, known.Description, known.Pos)
			for _, reason := range known.Reasons {
				add(&holder.Reasons, "Reason", reason.Value, "", reason.Pos)
			}
		}
		if s.Type != nil && s.Type.Inline() && !s.Type.Package.External {
			declareConditions(holder, s.Base)
		}
	})
}
