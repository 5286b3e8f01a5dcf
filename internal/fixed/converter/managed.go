package converter

import (
	"bytes"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// manager is an entry of managedFields.
type manager struct {
	metav1.ManagedFieldsEntry
	// version is nil if the kind does not have the entry's.
	version *Version
	fields  *fieldpath.Set
}

func (a *admission) entriesOf(object map[string]any) []map[string]any {
	items, _ := metadataOf(object)["managedFields"].([]any)
	entries := make([]map[string]any, len(items))
	for i, item := range items {
		entries[i], _ = item.(map[string]any)
	}
	return entries
}

func (a *admission) versionOf(entry map[string]any) *Version {
	apiVersion, _ := entry["apiVersion"].(string)
	return a.kind.version(strings.TrimPrefix(apiVersion, a.table.Group+"/"))
}

// changesApplyVersion reports whether the write is an apply by a manager that last applied another version. Only
// such an apply can remove a hidden field. A review does not say which verb it is for, but no other write moves the
// manager's entry to the request's version.
func (a *admission) changesApplyVersion() bool {
	appliedIn := func(object map[string]any) *Version {
		for _, entry := range a.entriesOf(object) {
			if entry["manager"] == a.FieldManager && isBlank(entry["subresource"]) &&
				entry["operation"] == string(metav1.ManagedFieldsOperationApply) {
				return a.versionOf(entry)
			}
		}
		return nil
	}
	before := appliedIn(a.Old)
	return before != nil && before != a.version && appliedIn(a.Object) == a.version
}

// managedFields returns those of the admitted object, or absent.
func (a *admission) managedFields(annotationChanged bool) any {
	given := fieldOf(metadataOf(a.Object), "managedFields")
	isRetired := func(entry map[string]any) bool { return a.versionOf(entry) != nil && a.versionOf(entry).Retired }
	if !annotationChanged && !slices.ContainsFunc(a.entriesOf(a.Object), isRetired) {
		return given
	}
	managers, unchanged := a.managersOf(a.Object), a.managersOf(a.Object)
	if a.Old != nil && !a.bringsAnnotation {
		managers = a.withHiddenFields(managers)
	}
	var merged []manager
	for _, m := range managers {
		if m.version != nil && m.version.Retired {
			m = a.movedToServedVersion(m)
		}
		// Whoever sent the annotation does not own it, or no other manager could remove a field from it.
		m.fields = filterFields(m.fields, func(path fieldpath.Path) bool {
			return len(path) != 3 || path[:2].String() != ".metadata.annotations" || path[2].FieldName == nil ||
				!a.table.ownsAnnotation(*path[2].FieldName)
		})
		merged = addManager(merged, m)
	}
	// An empty list would tell the API server to leave managedFields as they are.
	if result := encodeManagers(merged); len(result) > 0 && !equal(result, encodeManagers(unchanged)) {
		return result
	}
	return given
}

func (a *admission) managersOf(object map[string]any) (managers []manager) {
	for _, entry := range a.entriesOf(object) {
		m := manager{version: a.versionOf(entry), fields: fieldpath.NewSet()}
		if recode(entry, &m.ManagedFieldsEntry) == nil &&
			m.fields.FromJSON(strings.NewReader(encode(entry["fieldsV1"]))) == nil {
			managers = append(managers, m)
		}
	}
	return managers
}

func encodeManagers(managers []manager) (entries []any) {
	for _, m := range managers {
		var entry map[string]any
		var fields bytes.Buffer
		if !m.fields.Empty() && recode(m.ManagedFieldsEntry, &entry) == nil && m.fields.ToJSONStream(&fields) == nil {
			entry["fieldsV1"] = decode(fields.String())
			entries = append(entries, entry)
		}
	}
	return entries
}

// addManager adds an entry, or its fields to the one that the API server takes for the same manager.
func addManager(managers []manager, m manager) []manager {
	for i, known := range managers {
		if known.Manager == m.Manager && known.Operation == m.Operation && known.Subresource == m.Subresource &&
			(known.APIVersion == m.APIVersion || m.Operation == metav1.ManagedFieldsOperationApply) {
			managers[i].fields = known.fields.Union(m.fields)
			return managers
		}
	}
	return append(managers, m)
}

func filterFields(fields *fieldpath.Set, keep func(fieldpath.Path) bool) *fieldpath.Set {
	kept := fieldpath.NewSet()
	fields.Iterate(func(path fieldpath.Path) {
		if keep(path) {
			kept.Insert(path)
		}
	})
	return kept
}

// withHiddenFields gives each hidden field that admission has put back to its owners again. To the API server, which
// saw the request without the annotation, the write had removed it.
func (a *admission) withHiddenFields(managers []manager) []manager {
	for _, m := range a.managersOf(a.Old) {
		if m.version == nil || m.version == a.version {
			continue
		}
		m.fields = filterFields(m.fields, func(owned fieldpath.Path) bool {
			path := m.version.pathOf(owned)
			value := m.version.lookup(a.after.views[m.version], path)
			return value != absent && equal(value, m.version.lookup(a.before.views[m.version], path))
		})
		managers = addManager(managers, m)
	}
	return managers
}

// pathOf returns a path of managedFields as the annotation writes it.
func (v *Version) pathOf(owned fieldpath.Path) (path Path) {
	for _, element := range owned {
		switch list := v.list(path); {
		case element.FieldName != nil:
			path = path.field(*element.FieldName)
		case element.Key != nil && list != nil:
			item := map[string]any{}
			for _, key := range *element.Key {
				item[key.Name] = key.Value.Unstructured()
			}
			path = path.child(list.label(item))
		case element.Value != nil:
			path = path.child(label((*element.Value).Unstructured()))
		default:
			path = path.child(element.String())
		}
	}
	return path
}

// movedToServedVersion rewrites the entry of a version that is no longer served, so that the version can be removed.
// An apply converts the object to every version that an entry names. Of the served versions, the first that has most
// of the entry's fields takes it.
func (a *admission) movedToServedVersion(m manager) manager {
	best := m
	for _, version := range slices.Backward(a.kind.Versions) {
		if version.Retired {
			continue
		}
		moved := manager{m.ManagedFieldsEntry, version, fieldpath.NewSet()}
		moved.APIVersion = a.table.Group + "/" + version.Name
		m.fields.Iterate(func(path fieldpath.Path) { moved.fields.Insert(a.kind.followOwned(path, m.version, version)) })
		if best.version.Retired || moved.fields.Size() > best.fields.Size() {
			best = moved
		}
	}
	return best
}

// followOwned is Follow for a path of managedFields. What is owned within a value that changes its type becomes that
// whole value.
func (k *Kind) followOwned(owned fieldpath.Path, from, to *Version) (result fieldpath.Path) {
	var path Path
	for i, element := range owned {
		if path = path.child(indexSegment(i)); element.FieldName != nil {
			path = path.parent().field(*element.FieldName)
		}
	}
	for _, s := range k.route(from, to) {
		there := s.locate(Struct(k.Name), path)
		if there.path == nil && there.retyped {
			there = s.locate(Struct(k.Name), path[:there.saved])
		}
		if path = there.path; path == nil {
			return nil
		}
	}
	for i, segment := range path {
		at := indexOf(segment)
		if !strings.HasPrefix(segment, "[") || at < 0 {
			name := fieldName(segment)
			result = append(result, fieldpath.PathElement{FieldName: &name})
			continue
		}
		element := owned[at]
		if element.Key != nil {
			keys := slices.Clone(*element.Key)
			for j, key := range keys {
				if moved := k.Follow(k.Follow(path[:i+1], to.Name, from.Name).field(key.Name), from.Name, to.Name); moved != nil {
					keys[j].Name = moved.name()
				}
			}
			keys.Sort()
			element.Key = &keys
		}
		result = append(result, element)
	}
	return result
}
