package helpers

// On a read, the API server fills in the defaults of the stored version only, so those of the others are filled in here.
// But a field that an apply is removing must stay absent, or the server would keep its old value. The object's
// managedFields show which those are. Where it has lost them too, a note says that it came without its defaults.

// zzUndefaulted is the key of that note.
const zzUndefaulted = "!"

func zzHasUndefaulted(data *zzStash) bool {
	for step, entries := range data.Lost {
		if zzIsWrittenStep(step) && entries[zzUndefaulted] != nil {
			return true
		}
	}
	return false
}

func (r *zzRequest) noteUndefaulted(data *zzStash, pruned bool) {
	if !r.isBare() {
		return
	}
	lacks := pruned || r.lacksMetadata()
	for _, field := range r.kind.versions[r.from].defaults {
		zzVisitAbsent(nil, r.source(), field.path, func(zzPath, map[string]any) { lacks = true })
	}
	if lacks {
		zzPlace{stash: data, step: zzWrittenStep(r.from)}.put(zzUndefaulted, true)
	}
}

func (r *zzRequest) fillDefaults(target map[string]any, undefaulted bool) {
	if r.lacksMetadata() || r.isBare() && undefaulted {
		return
	}
	version := r.kind.versions[r.to]
	for _, field := range version.defaults {
		// An apply may have taken this field from the source, and nothing is left to show it.
		if origin, _ := r.kind.follow(field.path, r.to, r.from); r.isBare() && origin != nil {
			continue
		}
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
