#include "portability/removed-api/Replacements.h"
#include "analysis/builds/InactiveCode.h"
#include "fix/Includes.h"
#include "fix/PortableHelpers.h"
#include "portability/removed-api/ParsedNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_tidy {
namespace {

struct Successor {
  StringRef Of;
  /// One of these three says what to write.
  StringRef Name = "", Source = "";
  unsigned NullAt = 0;
  StringRef Header = "";
};

constexpr Successor Successors[] = {
#define SAME(Old, Header, New) {#Old, New, "", 0, Header},
#define HELPER(Old, Source) {#Old, "", Source},
#define ARGUMENTS(Old, Count)
#define LOCATED HELPER
#define TAKES_NULL(Old, Index) {#Old, "", "", Index},
#include "portability/removed-api/Replacements.def"
};

constexpr std::pair<StringRef, unsigned> ArgumentCounts[] = {
#define SAME(Old, Header, New)
#define HELPER(Old, Source)
#define ARGUMENTS(Old, Count) {#Old, Count},
#define LOCATED(Old, Source)
#define TAKES_NULL(Old, Index)
#include "portability/removed-api/Replacements.def"
};

} // namespace

static unsigned countTemplateArguments(TokenInText Name) {
  if (!Name.near(1).is("<") || Name.near(2).is(">") || Name.near(2).is("void"))
    return 0;
  unsigned Count = 1;
  int Depth = 1;
  for (Name.At += 2; Depth > 0 && Name.At < Name.Text.size(); ++Name.At) {
    Count += Depth == 1 && Name->is(",");
    Depth += Name->is("<") + Name->is("(") - Name->is(">") - Name->is(")") -
             2 * Name->is(">>");
  }
  return Count;
}

/// A macro with the old parameters of \p Api.
static std::string forwarderOf(const RemovedApi &Api, unsigned NullAt) {
  SmallVector<std::string> Arguments;
  for (unsigned I = 0; I < Api.MostArguments; ++I)
    Arguments.emplace_back(1, 'a' + I);
  const std::string Old = llvm::join(Arguments, ", ");
  Arguments.insert(Arguments.begin() + NullAt, "NULL");
  return llvm::formatv(
      "#if {0} >= {1}\n#define @({2}) {3}({4})\n#else\n"
      "#define @({2}) {3}({2})\n#endif\n",
      Api.Name.starts_with("cuda") ? "CUDART_VERSION" : "CUDA_VERSION",
      versionNumber(Api.Release), Old, Api.Name, llvm::join(Arguments, ", "));
}

/// Writes out the last argument if the call leaves it to its default, which is
/// 0 in each of these functions.
static void completeCall(Unit &U, const RemovedUse &Use, Fix &F) {
  const auto [Text, At] = Use.Name;
  const size_t Close = closingBracket(Text, At + 1);
  if (!Use.Name.near(1).is("(") || Close == Text.size())
    return F.decline("the arguments do not follow the name");
  const auto Call = U.get<ParsedNames>().Calls.find(Use.Name->Loc);
  if (Call->second.Arguments.size() == Use.Api->MostArguments)
    return;
  if ((Text[Close].Loc == Text[Close].Use) != (Use.Name->Loc == Use.Name->Use))
    F.decline("a macro has only a part of the call");
  U.edits().replaceInToken(F, Text[Close].Loc, ")", ", 0)");
}

/// Whether a port to another API, such as HIP, gives the name its own meaning.
static bool isPorted(Unit &U, const RemovedApi &Api, StringRef New) {
  const InactiveCode &Inactive = U.get<InactiveCode>();
  return Inactive.lacks(New, Api.unqualified()) ||
         llvm::any_of(Inactive.mentionsOf(Api.scope()), [](auto &Mention) {
           return Mention.follows("define") ||
                  (Mention.near(-1).name() == "namespace" &&
                   Mention.near(1).is(tok::equal));
         });
}

static void replaceQualified(Unit &U, const RemovedUse &Use, StringRef New,
                             Fix &F) {
  const TokenInText Name = Use.Name;
  // A helper's name is found from any namespace.
  const TokenInText First = Use.Api->scope().empty() ? Name : Name.qualifier();
  if (First.near(-1).is("using"))
    F.decline("other code relies on this using-declaration");
  if (isPorted(U, *Use.Api, New))
    F.decline("another build has its own '" + Use.Api->Name + "'");
  if (First.At == Name.At)
    return U.edits().replaceInToken(F, Name->Loc, Name->Text, New);
  // The tokens must stand together in a file, and not only once expanded.
  std::string Written;
  for (const TextToken &W : Name.Text.slice(First.At, Name.At - First.At + 1))
    Written += W.Text;
  if (llvm::join(llvm::split(U.edits().text({First->Loc, Name->Loc}), ' '),
                 "") != Written)
    return F.decline("a macro writes a part of the name");
  U.edits().replace(F, {First->Loc, Name->Loc}, New);
}

static Fix replaceHeader(Unit &U, const RemovedUse &Use) {
  Fix F;
  const RemovedApi &Api = *Use.Api;
  if (Api.Replacement.empty())
    return F;
  // The header of a library's class must stay for as long as the class does.
  const StringRef Library = Api.Name.split('/').first;
  for (const RemovedUse &Other : U.get<RemovedUses>().all())
    if (Other.Api->scope() == Library &&
        Other.Api->Name.ends_with("Iterator") &&
        replaceName(U, Other).edits().empty())
      F.decline("the file still needs it for '" + Other.Api->Name + "'");
  U.edits().replaceInToken(F, Use.Name->Loc.getLocWithOffset(1), Api.Name,
                           Api.Replacement);
  return F;
}

Fix replaceName(Unit &U, const RemovedUse &Use) {
  const RemovedApi &Api = *Use.Api;
  if (Api.Kind == RemovedApi::Header)
    return replaceHeader(U, Use);
  Fix F = Use.Name.near(1).is("(") ? Fix::ofCheckedCall() : Fix();
  if (Api.Kind == RemovedApi::NeedsInclude) {
    addInclude(U, F, Use.Name->Loc, Api.Replacement);
    return F;
  }
  if (const StringRef New = Api.Replacement; !New.empty()) {
    if (U.get<ParsedNames>().Declared.contains(New) ||
        U.get<RemovedUses>().source().macros().contains(New))
      F.decline("the project has its own '" + New + "'");
    replaceQualified(U, Use, New, F);
    return F;
  }
  const Successor *New = llvm::find_if(
      Successors, [&](const Successor &Each) { return Each.Of == Api.Name; });
  if (New == std::end(Successors))
    return F;
  for (const auto &[Old, Count] : ArgumentCounts)
    if (Old == Api.Name && countTemplateArguments(Use.Name) != Count)
      F.decline("its successor takes other template arguments");
  if (!New->Name.empty()) {
    replaceQualified(U, Use, New->Name, F);
    if (!New->Header.empty())
      addInclude(U, F, Use.Name->Loc, New->Header);
    return F;
  }
  const std::string Name = portableName(
      Api.unqualified().starts_with("WARP_")
          ? llvm::convertToCamelFromSnakeCase(Api.unqualified().lower())
          : Api.unqualified());
  const std::string Source =
      New->NullAt ? forwarderOf(Api, New->NullAt) : New->Source.str();
  replaceQualified(U, Use, Name, F);
  if (Api.Kind == RemovedApi::Signature)
    completeCall(U, Use, F);
  addHelpers(U, F, Use.Name->Loc,
             PortableHelper{Name, llvm::join(llvm::split(Source, '@'), Name)});
  return F;
}

} // namespace cuda_tidy
