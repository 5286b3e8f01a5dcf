package protobuf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// maxDepth is how deeply objects, lists and maps may nest. encoding/json has the same limit.
const maxDepth = 10000

// Reader stands at one field of a message. After an error it reads no more fields, so only its end needs a check.
type Reader struct {
	data []byte
	err  error

	// Field is the number of the field.
	Field    int
	wireType uint64
	// number is the value of a scalar, and content says where a message or text is.
	number  uint64
	content Cursor
}

// Cursor is the part of a message that is still to be read.
type Cursor struct{ pos, end, depth int }

// Unmarshal reads a message into out, which keeps no reference to data.
func Unmarshal[T any](data []byte, out *T, read func(*Reader, *T)) error {
	r := Reader{data: data, wireType: delimitedType, content: Cursor{end: len(data)}}
	read(&r, out)
	return r.err
}

// Message returns a cursor for the fields inside this field.
func (r *Reader) Message() Cursor {
	r.expect(delimitedType)
	if r.content.depth > maxDepth {
		r.fail(errors.New("the message is nested too deeply"))
	}
	return r.content
}

// Next moves to the next field of a message, and reports whether there is one.
func (r *Reader) Next(c *Cursor) bool {
	if c.pos == c.end || r.err != nil {
		return false
	}
	tag := r.varint(c)
	r.Field, r.wireType = int(tag>>3), tag&7
	switch r.wireType {
	case varintType:
		r.number = r.varint(c)
	case delimitedType:
		r.take(c, r.varint(c))
	case fixed64Type:
		r.take(c, 8)
	case fixed32Type:
		r.take(c, 4)
	default:
		r.fail(fmt.Errorf("the wire type %d is not supported", r.wireType))
	}
	if tag>>32 != 0 {
		r.fail(errors.New("the field number is too large"))
	}
	return r.err == nil
}

func (r *Reader) varint(c *Cursor) uint64 {
	number, size := binary.Uvarint(r.data[c.pos:c.end])
	if size <= 0 {
		r.fail(errors.New("a number is cut off or too long"))
		return 0
	}
	c.pos += size
	return number
}

// take makes the next bytes of a message the content of the field.
func (r *Reader) take(c *Cursor, size uint64) {
	if size > uint64(c.end-c.pos) {
		r.fail(io.ErrUnexpectedEOF)
		return
	}
	r.content = Cursor{c.pos, c.pos + int(size), c.depth + 1}
	c.pos = r.content.end
}

// Skip passes over a field that the type does not have. No property has a low number, so such a field is from another
// generator, and skipping it would drop the object's data.
func (r *Reader) Skip() {
	if r.Field < FirstProperty {
		r.fail(errors.New("the message was written with other field numbers"))
	}
}

// Retyped reports that the field holds a property in an encoding that the property no longer has.
func (r *Reader) Retyped(property string) {
	r.fail(fmt.Errorf("%q was written as another type", property))
}

func (r *Reader) expect(wireType uint64) bool {
	if r.wireType != wireType {
		r.fail(errWireType)
	}
	return r.err == nil
}

var errWireType = errors.New("the value has the wrong wire type")

// bytes returns the content of the field, which is part of the input.
func (r *Reader) bytes(wireType uint64) []byte {
	if !r.expect(wireType) {
		return nil
	}
	return r.data[r.content.pos:r.content.end]
}

// fail keeps the first error. err may be nil.
func (r *Reader) fail(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("reading protobuf field %d: %w", r.Field, err)
	}
}
