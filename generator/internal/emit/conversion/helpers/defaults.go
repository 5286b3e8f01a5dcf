package helpers

// zzUndefaulted is the key of the note that an object lacked defaults of its own version, and must come back so.
const zzUndefaulted = "!"

// noteUndefaulted writes that note. An object with managedFields needs none: see fillDefaults.
func (r *zzRequest) noteUndefaulted(data *zzStash) {
	if len(r.meta.ManagedFields) > 0 {
		return
	}
	for _, field := range r.kind.versions[r.from].defaults {
		zzVisitAbsent(nil, r.source(), field.path, func(zzPath, map[string]any) {
			zzPlace{stash: data, step: zzWrittenStep(r.from)}.put(zzUndefaulted, true)
		})
	}
}

// fillDefaults sets the defaults that the API server leaves out on a read: it knows only those of the stored version.
// A field that an apply is removing must stay absent, or the server would keep its old value.
func (r *zzRequest) fillDefaults(data *zzStash, target map[string]any) {
	isNoted := data.Lost[zzWrittenStep(r.to)][zzUndefaulted] != nil
	if r.lacksMetadata() || isNoted && len(r.meta.ManagedFields) == 0 {
		return
	}
	version := r.kind.versions[r.to]
	for _, field := range version.defaults {
		zzVisitAbsent(nil, target, field.path, func(path zzPath, parent map[string]any) {
			if _, labelled, _ := version.lookup(target, path); !r.isApplied(labelled) {
				parent[path.name()] = zzDecode([]byte(field.value))
			}
		})
	}
}

// zzVisitAbsent calls visit for each object in a value that lacks the field that the rest of a pattern leads to.
func zzVisitAbsent(path zzPath, value any, rest zzPath, visit func(path zzPath, parent map[string]any)) {
	if len(rest) == 0 {
		return
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			zzVisitAbsent(path.index(i), item, rest[1:], visit)
		}
	case map[string]any:
		if rest[0] == zzEach {
			for name, entry := range value {
				zzVisitAbsent(path.field(name), entry, rest[1:], visit)
			}
		} else if inner, isThere := value[zzFieldName(rest[0])]; isThere {
			zzVisitAbsent(path.child(rest[0]), inner, rest[1:], visit)
		} else if len(rest) == 1 {
			visit(path.child(rest[0]), value)
		}
	}
}
