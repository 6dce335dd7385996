// Writes the files that follow from the field tables: generate-schemas ROOT

#include <targetry/json.hpp>

#include <fstream>
#include <iostream>

namespace {

namespace tg = targetry;
using tg::json::Json;

std::string values_of(const Json& field) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  if (field.contains("enum")) {
    std::string names;
    for (const Json& name : field["enum"])
      names += (names.empty() ? "`" : ", `") + text(name) + '`';
    return names;
  }
  if (!field.contains("type")) return "string or object";
  if (field.contains("maximum")) return field["minimum"].dump() + " to " + field["maximum"].dump();
  if (field.contains("maxLength")) return "up to " + field["maxLength"].dump() + " bytes";
  if (field.contains("maxItems")) return "up to " + field["maxItems"].dump() + " items";
  return field.contains("pattern") ? "version string" : text(field["type"]);
}

std::string rows_of(const Json& object, const std::string& prefix) {
  std::string rows;
  for (const auto& [name, field] : object["properties"].items()) {
    if (!field.contains("description") || name == "target") continue;
    if (field.contains("properties")) {
      rows += rows_of(field, prefix + name + '.');
      continue;
    }
    const std::string cells[] = {
        std::string("`").append(prefix).append(name) + '`', values_of(field),
        field.contains("default") ? '`' + field["default"].dump() + '`' : "",
        field["description"].get<std::string>()};
    for (const std::string& cell : cells) rows.append("| ").append(cell).append(" ");
    rows += "|\n";
  }
  return rows;
}

std::string section(const std::string& title, const Json& object) {
  return "\n## " + title + "\n\n| Field | Values | Default | Meaning |\n|---|---|---|---|\n" +
         rows_of(object, "");
}

std::string field_reference() {
  std::string page =
      "# Fields\n\n"
      "A field has one name in C++, in [JSON](json.md) and in `--set`. A job holds a `target` and\n"
      "the properties of the first table; each other table is one `kind` of target.\n\n"
      "This page is generated from the field tables by the build target `update-schemas`.\n";
  page += section("Job", tg::json::job_schema());
  const Json targets = tg::json::target_schema();
  for (const Json& kind : targets["allOf"])
    page += section('`' + kind["then"]["properties"]["kind"]["const"].get<std::string>() + '`',
                    kind["then"]);
  return page;
}

}  // namespace

int main(int argc, char** argv) {
  const auto write = [&](const char* name, const std::string& text) {
    return static_cast<bool>(std::ofstream(std::string(argv[1]) + name) << text << std::flush);
  };
  if (argc == 2 &&
      write("/schemas/target.schema.json", tg::json::dump(tg::json::target_schema())) &&
      write("/schemas/job.schema.json", tg::json::dump(tg::json::job_schema())) &&
      write("/docs/fields.md", field_reference()))
    return 0;
  std::cerr << "usage: generate-schemas ROOT, where ROOT/schemas and ROOT/docs can be written\n";
  return 1;
}
