package resolve

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const defaultManifests = "config/apiserver/apiserver.yaml"

// locateAPIServer reads `output.apiserver`.
func (l *layout) locateAPIServer(output spec.Block) {
	entry, block := output.Get("apiserver"), spec.Block(nil)
	if entry.Node == nil {
		return
	}
	server := model.APIServer{Pos: entry.Pos}
	if len(l.api.Groups) == 0 {
		l.diags.Errorf(server.Pos, diag.Conflict, "an aggregated server needs the Go types of kinds, and the spec has none").
			WithHint("declare a kind, or make a spec from your CRDs with `kindsmith import crd`")
		return
	}
	if entry.Node.Kind == yamldoc.Mapping {
		block = spec.Read(entry.Node, spec.APIServer, new(diag.List))
		entry = block.Get("path")
	}
	label, _, _ := strings.Cut(l.api.Groups[0].Name, ".")
	server.Namespace, server.Service = label+"-system", label+"-apiserver"
	if node := block.Get("service").Node; node != nil {
		server.Namespace, server.Service, _ = strings.Cut(node.Text, "/")
		if len(validation.IsDNS1123Label(server.Namespace))+len(validation.IsDNS1123Label(server.Service)) > 0 {
			l.diags.Errorf(node.Pos, diag.InvalidValue, "%q does not name a Service", node.Text).
				WithHint("write namespace/name")
		}
	}
	if server.Manifests = l.relativePath(block.Get("manifests"), defaultManifests); !isYAMLFile(server.Manifests) {
		server.Manifests = path.Join(server.Manifests, path.Base(defaultManifests))
	}
	if dir := l.relativePath(entry, ""); dir != "" {
		server.Location = l.claim(dir, "the API server", entry.Pos)
		l.claim(server.Below(fixed.Aggregated).Dir, "the code of the API server", entry.Pos)
		l.api.Output.APIServer = server
	}
}

// impliedConversion returns the conversion block of a kind that states none, or nil. An aggregated server converts as
// the generated webhook does, so a kind that only such a server has is checked as one with that webhook.
func impliedConversion(output model.Output, resource *model.Resource) jsonval.Object {
	if output.APIServer.Dir == "" || !output.Sets[0].NotWritten || len(resource.Versions) < 2 {
		return nil
	}
	return webhookAt(output.APIServer.Namespace, output.APIServer.Service)
}
