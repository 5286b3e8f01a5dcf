// Package protobuf reads and writes protobuf's wire format for the generated API packages.
//
// Each form of value has three functions, such as SizeString, WriteString and ReadString. Generated code has three
// more for each struct, which call these for its fields. A list, a map or a pointer takes the function for its
// elements as an argument:
//
//	b = protobuf.WriteList(b, 734, &in.Hosts, protobuf.WriteString)
//
// A value that is null in JSON has the size 0, and nothing is written for it.
//
// A repeated field cannot tell an empty list from an absent one, and cannot hold another list or a null. So each list
// and map is a message of its own:
//
//	message List { repeated T items = 1;        repeated uint32 nulls = 2; } // the indexes of the null items
//	message Map  { map<string, T> entries = 1;  repeated string nulls = 2; } // the keys of the null values
package protobuf

// The field numbers that are the same in every API.
const (
	// TopLevel stands for the outermost message, which has no tag and no length.
	TopLevel = 0
	// Metadata holds the metadata of an object or a list.
	Metadata = 1
	// Items holds the objects of a list.
	Items = 2
	// UnknownFields holds, as one JSON object, the fields that a schema preserves and does not name.
	UnknownFields = 15
	// FirstProperty is the lowest number that any other property can have.
	FirstProperty = 16

	elements, nulls = 1, 2
	key, value      = 1, 2
)

// Protobuf's wire types.
const (
	varintType    = 0
	fixed64Type   = 1
	delimitedType = 2
	fixed32Type   = 5
)
