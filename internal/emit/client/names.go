package client

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// The names that a kind takes in each client package, with %[1]s for its name and %[2]s for its plural, and those that
// the package has anyway. Unexported names follow from these.
var packageNames = []struct{ perKind, fixed string }{
	{"%[1]sInterface %[1]sExpansion %[2]sGetter %[2]s", "New NewForConfig NewForConfigOrDie NewForConfigAndClient"},
	{"%[1]sLister %[1]sNamespaceLister New%[1]sLister", ""},
	{
		"%[1]sInformer Typed%[1]sInformer %[1]sIndexInformer %[1]sHandlerFuncs %[1]sDetailedHandlerFuncs " +
			"%[1]sFilteringHandler %[1]sIndexers Deleted%[1]s NewFiltered%[1]sInformer New%[1]sInformer",
		"Interface New",
	},
}

// scope is the names of one package, with what takes each.
type scope struct {
	owners map[string]string
	diags  *diag.List
}

func (s scope) add(owner string, pos diag.Pos, hint string, names ...string) {
	for _, name := range names {
		if other, taken := s.owners[name]; taken {
			s.diags.Errorf(pos, diag.NameClash, "%s and %s would both be %s in the client packages", owner, other, name).
				WithHint("%s", hint)
			return
		}
		s.owners[name] = owner
	}
}

const renameHint = "add `go: {name: …}` here; the CRD stays as it is"

// checkNames reports the names that would clash.
func (s *Set) checkNames(diags *diag.List) {
	settings := s.api.Output.Client
	newScope := func(fixed ...string) scope {
		names := scope{map[string]string{}, diags}
		names.add("a generated name", diag.Pos{}, "", fixed...)
		return names
	}
	groups := newScope("Start", "Shutdown", "WaitForCacheSync", "ForResource", "InformerFor", "InformerName")
	dirs := newScope(s.Interfaces.Dir)
	for _, group := range s.Groups {
		pkg := group.Versions[0].pkg
		owner := "the group " + pkg.Group
		if settings.Clientset && !naming.IsExported(group.GoName) {
			diags.Errorf(pkg.Pos, diag.InvalidName, "%q is not a Go name for %s", group.GoName, owner).
				WithHint("fix its +groupGoName")
		} else if settings.Clientset {
			hint := "add `go: {markers: [+groupGoName=" + naming.Exported(pkg.Group) + "]}` to its document"
			groups.add(owner, pkg.Pos, hint, group.GoName)
		}
		dirs.add(owner, pkg.Pos, "give its versions a directory of their own, with `go: {package}`", group.Informers.Dir)
	}
	for _, version := range s.Versions() {
		for i, written := range []bool{settings.Clientset, settings.Listers, settings.Informers} {
			names := newScope(append(strings.Fields(packageNames[i].fixed), version.Client+"Interface")...)
			for _, kind := range version.Kinds {
				if written {
					own := fmt.Sprintf(packageNames[i].perKind+"%.0[2]s", kind.Name, kind.Plural)
					names.add("the kind "+kind.Kind, kind.Type.Pos, renameHint, strings.Fields(own)...)
				}
			}
		}
	}
	if settings.ApplyConfiguration {
		s.checkApplyNames(newScope)
	}
}

func (s *Set) checkApplyNames(newScope func(...string) scope) {
	configured, dirs := s.configured(), newScope()
	for _, pkg := range s.api.Packages {
		names := newScope()
		for _, typ := range pkg.Types {
			kind, isConfigured := configured[typ]
			if !isConfigured {
				continue
			}
			own, hint := []string{typ.Name, typ.Name + applySuffix}, renameHint
			if typ.Inline() {
				hint = strings.Replace(hint, "name:", "typeName:", 1)
			}
			if kind != nil {
				own = append(own, "Extract"+typ.Name, "Extract"+typ.Name+"From")
				for _, subresource := range kind.Subresources {
					own = append(own, "Extract"+typ.Name+naming.Exported(subresource))
				}
			}
			names.add("the type "+typ.Name, typ.Pos, hint, own...)
			if keepsJSON(typ) {
				members := newScope("ExtractedJSON")
				for _, field := range typ.Schema.Go().Fields {
					members.add("the property "+field.Name, field.Pos, renameHint, field.GoName)
				}
			}
		}
		if len(names.owners) > 0 {
			dirs.add("the package "+pkg.Dir, pkg.Pos, "move one with `go: {package}`", s.applyLocation(pkg).Dir)
		}
	}
}
