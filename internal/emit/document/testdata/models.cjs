const { PythonFileGenerator, PYTHON_PYDANTIC_PRESET } = require("@asyncapi/modelina");
const document = require("./openapi.json");

// Modelina names a class after the title of its schema.
for (const [name, schema] of Object.entries(document.components.schemas)) {
  schema.title = name.split(".").slice(-2).join("_");
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    if (property.enum) property.title = `${schema.title}_${key}`;
  }
}
new PythonFileGenerator({ presets: [PYTHON_PYDANTIC_PRESET] })
  .generateToFiles(document, "models", { packageName: "models" }, true);
