package crds

import (
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// checkSets reports the sets that Helm, kustomize or the cluster could not use as the spec means them.
func checkSets(api *model.API, diags *diag.List) {
	sets := api.Output.Sets
	webhookFiles := map[string]diag.Pos{}
	for _, set := range sets {
		if set.Helm != nil && set.IsInChart("crds") {
			diags.Errorf(set.Pos, diag.OutputPath, "Helm renders no templates in a chart's crds directory").
				WithHint("move the set to %s, or remove `helm`", companionSet(set).Path)
		}
		if set.Webhook == nil {
			continue
		}
		if newWriter(set).services() == nil {
			diags.Errorf(set.Webhook.Pos, diag.Conflict, "no CRD of this set calls a Service").
				WithHint("give a kind `conversion: {service: namespace/name}`, or remove `webhook`")
		}
		if other, taken := webhookFiles[set.Path]; taken {
			diags.Errorf(set.Webhook.Pos, diag.OutputPath,
				"this `webhook` and the one at %s would both write %s", other, webhookFileName).
				WithHint("give each set its own `path`")
		}
		webhookFiles[set.Path] = set.Webhook.Pos
	}
	hasRoles := slices.ContainsFunc(sets, func(set model.CRDSet) bool { return set.Roles })
	for _, resource := range api.Resources() {
		if builtInRoles[resource.Access].readers != nil && !hasRoles {
			diags.Warnf(resource.Pos("access"), diag.InertKeyword, "`access` has no effect, as no set of CRDs has roles").
				WithHint("write `roles: true` on a set under `output.crd`")
		}
	}
	file, set := api.Output.Kustomization, sets[api.Output.KustomizedSet]
	if file.Value != "" && !pathname.Contains(path.Dir(file.Value), set.Path) {
		diags.Errorf(file.Pos, diag.OutputPath, "kustomize reads no files outside %s", path.Dir(file.Value)).
			WithHint("name a directory that holds %s, such as %s", set.Path, path.Dir(set.Path))
	}
}
