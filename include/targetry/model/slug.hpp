#pragma once

#include <targetry/base/parse.hpp>
#include <targetry/model/job.hpp>

namespace targetry {

using Slug = Text<319>;

/// A file name for the device library as prepared for this job, such as
/// "gcn-gfx90a-0123456789abcdef-ftz-inline". Jobs have one slug exactly if they share that library.
template <TargetOrJob T>
constexpr Slug runtime_slug(const T& value) {
  const auto job = as_job(value);
  Slug readable = kind(job.target);
  if constexpr (requires { job.target.name(); }) readable << '-' << job.target.name();

  Slug slug;
  for (const char c : readable.view())
    slug << (detail::is_letter(c) || detail::is_digit(c) || c == '-' ? c : '_');
  slug << '-' << hex(hash(job.target));
  // Contraction and approximate division apply to the user's code only.
  if (job.fp.flush_denormals) slug << "-ftz";
  if (job.fp.approx_sqrt) slug << "-approxsqrt";
  if (job.fp.finite_only) slug << "-finite";
  if (job.debug_info != DebugInfo::keep) slug << "-debug_" << name_of(job.debug_info);
  if (job.always_inline) slug << "-inline";
  return slug;
}

}  // namespace targetry
