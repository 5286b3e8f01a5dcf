kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      validations:
        - self.low <= self.high
        - self.parts.all(p, p.size > 0)
        # These are right.
        - '!has(self.name) || self.name != ""'
        - self.mode != 'Fixed' || self.count > 0
        - self.?note.orValue('') != 'x' && self.limit > 0
      properties:
        low: int32
        high: int32
        name: string
        note: string
        count: int32
        limit: {type: int32, default: 1}
        mode: {type: string, required: true}
        parts: {type: array, required: true, maxItems: 4, items: {properties: {size: int32}}}
      required: true
