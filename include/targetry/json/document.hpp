#pragma once

#include <targetry/base/parse.hpp>
#include <targetry/json/errors.hpp>

#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <set>
#include <system_error>

// From bytes to a JSON tree, and back.
namespace targetry::json {

using Json = nlohmann::ordered_json;

/// Larger documents are refused.
inline constexpr std::size_t max_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_depth = 32;
inline constexpr std::size_t max_values = 10'000;

/// Indented text that ends in a newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

namespace detail {

/// Finds what a tree cannot show: syntax errors, duplicate keys, and sizes past the limits.
class Scanner final : public Json::json_sax_t {
 public:
  Scanner(std::string_view text, Errors& errors) : text_(text), errors_(errors) {}

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_object(std::size_t) override { return open(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    path_ = member_of(level.path, name);
    if (!level.keys.insert(name).second)
      errors_.add(path_, Message("duplicate key ") << Quoted{name});
    return true;
  }

  bool parse_error(std::size_t end, const std::string&, const Json::exception& error) override {
    // Drop the library's error number and position, and the token, which can be of any length.
    std::string_view reason = error.what();
    take_until(reason, ' ');
    if (reason.starts_with("parse error")) reason.remove_prefix(reason.find(": ") + 2);
    reason = reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200));
    return refuse_at(end == 0 ? 0 : end - 1, reason);
  }

  bool refuse_at(std::size_t offset, std::string_view reason) {
    const std::string_view before = text_.substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    errors_.add("line " + std::to_string(std::count(before.begin(), before.end(), '\n') + 1) +
                    ", column " + std::to_string(before.size() - line_start + 1),
                reason);
    return false;
  }

 private:
  struct Level {
    std::string path;
    std::set<std::string> keys{};
    std::size_t items = 0;
  };

  bool value() {
    if (!levels_.empty() && levels_.back().keys.empty())
      path_ = item_of(levels_.back().path, levels_.back().items++);
    if (++values_ <= max_values) return true;
    errors_.add("", Message("more than the limit of ") << max_values << " values");
    return false;
  }

  bool open() {
    if (!value()) return false;
    levels_.push_back({path_});
    if (levels_.size() <= max_depth) return true;
    errors_.add("", Message("nested deeper than the limit of ") << max_depth << " levels");
    return false;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  std::string_view text_;
  Errors& errors_;
  std::vector<Level> levels_;
  std::string path_ = "$";
  std::size_t values_ = 0;
};

inline std::optional<Json> parse_document(std::string_view text, Errors& errors) {
  Scanner scanner(text, errors);
  constexpr bool allow_comments = true;
  if (text.size() > max_bytes)
    errors.add("", Message("larger than the limit of ") << max_bytes << " bytes");
  else if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos)
    // The parser would take it for the end of the text.
    scanner.refuse_at(nul, "a NUL byte, as in UTF-16; JSON must be saved as UTF-8");
  else if (Json::sax_parse(text, &scanner, Json::input_format_t::json, true, allow_comments))
    return Json::parse(text, nullptr, false, allow_comments);
  return std::nullopt;
}

/// Stops just past `max_bytes`.
inline Checked<std::string> file_text(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  std::string text(max_bytes + 1, '\0');
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (file && std::ferror(file.get()) == 0) return {std::move(text)};
  const std::string reason = std::generic_category().message(errno);
  return {.errors = {path + ": cannot read: " + reason}};
}

}  // namespace detail
}  // namespace targetry::json
