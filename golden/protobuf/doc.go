// Package protobuf tests the code and the .proto files that `output.protobuf` generates.
package protobuf
