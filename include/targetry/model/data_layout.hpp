#pragma once

#include <targetry/base/message.hpp>
#include <targetry/base/parse.hpp>

namespace targetry {

/// Answers questions about a datalayout string without LLVM. Alignments are in bytes.
class DataLayout {
 public:
  /// LLVM's defaults, as for an empty string.
  constexpr DataLayout() = default;

  /// For constants: a malformed string does not compile. At run time, call `parse`.
  consteval explicit DataLayout(std::string_view text) {
    // No constant can point at a local, and of all errors that show a name, this is the shortest.
    const char datalayout_string_is_malformed = 0;
    if (!read(text).empty()) not_constant_ = &datalayout_string_is_malformed;
  }

  static constexpr Result<DataLayout> parse(std::string_view text) {
    Result<DataLayout> result;
    result.error = result.value.read(text);
    return result;
  }

  constexpr bool big_endian() const { return big_endian_; }
  constexpr unsigned pointer_bits(unsigned space = 0) const { return pointer(space).bits; }
  constexpr unsigned index_bits(unsigned space = 0) const { return pointer(space).index_bits; }
  constexpr unsigned pointer_alignment(unsigned space = 0) const { return pointer(space).abi / 8; }
  constexpr unsigned aggregate_alignment() const { return aggregate_ == 0 ? 1 : aggregate_ / 8; }
  /// 0 if the layout does not say.
  constexpr unsigned stack_alignment() const { return stack_ / 8; }
  constexpr unsigned alloca_space() const { return alloca_space_; }
  constexpr unsigned global_space() const { return global_space_; }
  constexpr unsigned program_space() const { return program_space_; }

  /// An unlisted width takes the next wider entry, or else the widest.
  constexpr unsigned integer_alignment(unsigned bits) const {
    const Entry* wider = nullptr;
    const Entry* widest = find('i', 8);
    for (const Entry& entry : entries_) {
      if (entry.type != 'i') continue;
      if (entry.key >= bits && (wider == nullptr || entry.key < wider->key)) wider = &entry;
      if (entry.key > widest->key) widest = &entry;
    }
    return (wider != nullptr ? wider : widest)->abi / 8;
  }
  constexpr unsigned float_alignment(unsigned bits) const { return listed_or_natural('f', bits); }
  constexpr unsigned vector_alignment(unsigned bits) const { return listed_or_natural('v', bits); }

 private:
  struct Entry {
    char type = 0;
    unsigned key = 0;  // The width, or a pointer's address space.
    unsigned abi = 0;
    unsigned bits = 0;
    unsigned index_bits = 0;
  };
  using Numbers = List<unsigned, 8>;
  using Complaint = std::string_view;
  static constexpr unsigned number_limit = 1U << 24;

  constexpr const Entry* find(char type, unsigned key) const {
    for (const Entry& entry : entries_)
      if (entry.type == type && entry.key == key) return &entry;
    return nullptr;
  }

  constexpr const Entry& pointer(unsigned space) const {
    const Entry* entry = find('p', space);
    return entry != nullptr ? *entry : *find('p', 0);
  }

  constexpr unsigned listed_or_natural(char type, unsigned bits) const {
    if (const Entry* entry = find(type, bits)) return entry->abi / 8;
    unsigned bytes = 1;
    while (bytes * 8 < bits) bytes *= 2;
    return bytes;
  }

  constexpr Complaint set(const Entry& changed) {
    for (Entry& entry : entries_) {
      if (entry.type != changed.type || entry.key != changed.key) continue;
      entry = changed;
      return {};
    }
    if (entries_.size() == decltype(entries_)::capacity) return "too many entries";
    entries_.push_back(changed);
    return {};
  }

  static constexpr bool is_alignment(unsigned bits) {
    return bits >= 8 && bits < 65536 && (bits & (bits - 1)) == 0;
  }

  static constexpr Complaint check_alignments(unsigned abi, unsigned preferred) {
    if (!is_alignment(abi) || !is_alignment(preferred))
      return "an alignment must be 8 times a power of two";
    return preferred < abi ? "the preferred alignment is below the ABI alignment" : "";
  }

  /// Reads "1:2:3". If `first_optional`, an empty first number is 0.
  static constexpr bool read_numbers(std::string_view text, bool first_optional, Numbers& numbers) {
    if (text.ends_with(':')) return false;
    do {
      const std::string_view digits = detail::take_until(text, ':');
      const bool omitted = first_optional && numbers.empty() && digits.empty();
      unsigned number = 0;
      if (!omitted && !detail::read_number(digits, number)) return false;
      if (number >= number_limit || numbers.size() == Numbers::capacity) return false;
      numbers.push_back(number);
    } while (!text.empty());
    return true;
  }

  constexpr Complaint read_pointer(std::string_view text) {
    bool flagged = false;
    while (detail::take_prefix(text, "u") || detail::take_prefix(text, "e")) flagged = true;
    Numbers n;
    if (!read_numbers(text, true, n) || n.size() < 3 || n.size() > 5)
      return "expected p[space]:size:abi[:preferred[:index]]";
    if (flagged && n[0] == 0) return "address space 0 takes no flags";
    const unsigned index_bits = n.size() == 5 ? n[4] : n[1];
    if (index_bits == 0 || index_bits > n[1]) return "sizes must satisfy 0 < index <= size";
    const Complaint complaint = check_alignments(n[2], n.size() > 3 ? n[3] : n[2]);
    return complaint.empty() ? set({'p', n[0], n[2], n[1], index_bits}) : complaint;
  }

  constexpr Complaint read_primitive(char type, std::string_view text) {
    Numbers n;
    if (!read_numbers(text, false, n) || n.size() < 2 || n.size() > 3 || n[0] == 0)
      return "expected size:abi[:preferred]";
    if (type == 'i' && n[0] == 8 && n[1] != 8) return "i8 must be aligned to 8 bits";
    const Complaint complaint = check_alignments(n[1], n[n.size() - 1]);
    return complaint.empty() ? set({type, n[0], n[1]}) : complaint;
  }

  constexpr Complaint read_aggregate(std::string_view text) {
    Numbers n;
    if (!read_numbers(text, true, n) || n.size() < 2 || n.size() > 3 || n[0] != 0)
      return "expected a:abi[:preferred]";
    aggregate_ = n[1] == 0 ? 8 : n[1];
    return check_alignments(aggregate_, n.size() == 3 ? n[2] : aggregate_);
  }

  static constexpr Complaint read_nonzero_list(std::string_view text) {
    bool read = !text.empty() && !text.ends_with(':');
    for (unsigned number = 0; read && !text.empty();)
      read = read_space(detail::take_until(text, ':'), number).empty() && number != 0;
    return read ? "" : "expected non-zero numbers";
  }

  static constexpr Complaint read_space(std::string_view text, unsigned& space) {
    const bool read = detail::read_number(text, space) && space < number_limit;
    return read ? "" : "expected an address space";
  }

  static constexpr Complaint read_alignment(std::string_view text, unsigned& bits) {
    return detail::read_number(text, bits) ? check_alignments(bits, bits) : "expected an alignment";
  }

  constexpr Complaint read_part(std::string_view part) {
    if (part.empty()) return "empty part";
    if (detail::take_prefix(part, "ni:")) return read_nonzero_list(part);
    const char type = part[0];
    std::string_view rest = part.substr(1);
    switch (type) {
      case 'e':
      case 'E': big_endian_ = type == 'E'; return rest.empty() ? "" : "expected only e or E";
      case 'p': return read_pointer(rest);
      case 'i':
      case 'f':
      case 'v': return read_primitive(type, rest);
      case 'a': return read_aggregate(rest);
      case 'n': return read_nonzero_list(rest);
      case 'S': return read_alignment(rest, stack_);
      case 'A': return read_space(rest, alloca_space_);
      case 'G': return read_space(rest, global_space_);
      case 'P': return read_space(rest, program_space_);
      case 's': return {};  // Obsolete; LLVM ignores it.
      case 'F': {
        unsigned bits = 0;
        const bool typed = detail::take_prefix(rest, "i") || detail::take_prefix(rest, "n");
        return typed ? read_alignment(rest, bits) : "expected Fi or Fn";
      }
      case 'm':
        for (const std::string_view style : {":e", ":l", ":o", ":m", ":x", ":w", ":a"})
          if (rest == style) return {};
        return "unknown mangling";
      default: return "unknown specifier";
    }
  }

  constexpr Message read(std::string_view text) {
    Message error;
    if (text.ends_with('-')) return error << "malformed datalayout: it ends with '-'";
    while (!text.empty()) {
      const std::string_view part = detail::take_until(text, '-');
      if (const Complaint complaint = read_part(part); !complaint.empty())
        return error << "malformed datalayout at " << Quoted{part} << ": " << complaint;
    }
    return error;
  }

  List<Entry, 64> entries_ = {{'p', 0, 64, 64, 64}, {'i', 8, 8},   {'i', 16, 16},  {'i', 32, 32},
                              {'i', 64, 32},        {'f', 16, 16}, {'f', 32, 32},  {'f', 64, 64},
                              {'f', 128, 128},      {'v', 64, 64}, {'v', 128, 128}};
  bool big_endian_ = false;
  unsigned aggregate_ = 0;
  unsigned stack_ = 0;
  unsigned alloca_space_ = 0;
  unsigned global_space_ = 0;
  unsigned program_space_ = 0;
  const char* not_constant_ = nullptr;
};

}  // namespace targetry
