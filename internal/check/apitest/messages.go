package apitest

// The server's errors do not name the keyword that refused a value, so only their words tell minimum from maximum.
// This file has all the words of the server that the package relies on, and messages_test.go checks them against it.

// messageParts has a part of the server's message for each keyword that counts as a constraint.
var messageParts = map[string]string{
	"minimum": "should be greater than", "maximum": "should be less than", "multipleOf": "should be a multiple of",
	"minLength": "chars long", "maxLength": "Too long", "pattern": "should match", "enum": "Unsupported value",
	"minItems": "should have at least", "maxItems": "Too many",
	"minProperties": "should have at least", "maxProperties": "Too many",
}

const (
	// requiredMessagePart is in the message of a missing property.
	requiredMessagePart = "Required value"
	// unknownMessagePart is in the message of a field that the schema lacks.
	unknownMessagePart = "unknown field"
	// junctorMessagePart is in the message of a union that is not a CEL rule.
	junctorMessagePart = "validate"
	// beforeDetail stands between the path and the reason in the messages of most keywords.
	beforeDetail = " in body "
	// beforeRule stands before the text of a CEL rule that has no message.
	beforeRule = "failed rule: "
)
