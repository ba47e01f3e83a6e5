#include "models/Rows.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

static constexpr std::pair<StringRef, Action> ActionWords[] = {
    {"allocates", Action::Allocates},
    {"frees", Action::Frees},
    {"copies", Action::Copies},
    {"fills", Action::Fills},
    {"launches", Action::Launches},
    {"waits", Action::Waits},
    {"reads-last-error", Action::ChecksLastError},
    {"checks-status", Action::ChecksStatus}};

static constexpr std::pair<StringRef, Allocator> MemoryWords[] = {
    {"device", Allocator::Device},
    {"managed", Allocator::Managed},
    {"pinned", Allocator::Pinned},
    {"pageable", Allocator::Malloc}};

static constexpr std::pair<StringRef, Role> RoleWords[] = {
    {"_", Role::Other},
    {"result", Role::Result},
    {"pointer", Role::Pointer},
    {"to", Role::To},
    {"to-host", Role::ToHost},
    {"to-device", Role::ToDevice},
    {"from", Role::From},
    {"from-host", Role::FromHost},
    {"from-device", Role::FromDevice},
    {"bytes", Role::Bytes},
    {"value", Role::Byte},
    {"kind", Role::Kind},
    {"stream", Role::Stream}};

template <class T, size_t Count>
static Error readWord(StringRef Word,
                      const std::pair<StringRef, T> (&Words)[Count],
                      T &Meaning) {
  for (const auto &[Spelling, Value] : Words)
    if (Spelling == Word) {
      Meaning = Value;
      return Error::success();
    }
  return createStringError("'" + Word + "' is none of " +
                           join(make_first_range(Words), ", "));
}

/// Empty if \p Row names each parameter that its action needs.
static StringRef missingFrom(const ApiFunction &Row) {
  if (Row.Does == Action::Frees && !Row.find(Role::Pointer))
    return "pointer";
  if (Row.Does != Action::Copies && Row.Does != Action::Fills)
    return "";
  if (!Row.destination())
    return "to";
  if (Row.Does == Action::Copies)
    return Row.source() ? "" : "from";
  return Row.find(Role::Byte) ? "" : "value";
}

static Error readRow(StringRef Line, ApiFunction &Row) {
  static const Regex Form(
      R"(^(::)?([^ ():]+(::[^ ():]+)*) *(\(([^()]*)\))? *: +([^ ]+) *(.*)$)");
  SmallVector<StringRef> Parts;
  if (!Form.match(Line, &Parts))
    return createStringError("write NAME(PARAMETERS): ACTION");
  Row.Name = Parts[2];
  SmallVector<StringRef> Roles;
  SplitString(Parts[5], Roles, ", ");
  for (const StringRef Word : Roles)
    if (Error Failure = readWord(Word, RoleWords, Row.Roles.emplace_back()))
      return Failure;
  if (Error Failure = readWord(Parts[6], ActionWords, Row.Does))
    return Failure;
  if (const StringRef Missing = missingFrom(Row); !Missing.empty())
    return createStringError("it lacks the parameter '" + Missing + "'");
  if (Row.Does == Action::Allocates || Row.Does == Action::Frees)
    return readWord(Parts[7], MemoryWords, Row.Memory);
  return Parts[7].empty() ? Error::success()
                          : createStringError("'" + Parts[7] + "' is too much");
}

Expected<std::vector<ApiFunction>> parseRows(StringRef Text) {
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, ";\r\n");
  std::vector<ApiFunction> Rows;
  for (StringRef Line : Lines) {
    if (Line = Line.trim(); Line.empty())
      continue;
    Rows.push_back(
        {"", Action::Waits, Allocator::None, {}, /*IsWrapper=*/true});
    if (Error Failure = readRow(Line, Rows.back()))
      return createStringError("in '" + Line + "', " +
                               toString(std::move(Failure)));
  }
  return Rows;
}

} // namespace cuda_tidy
