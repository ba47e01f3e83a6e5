// cuda-printf-format: a format that device printf reads differently from how
// its arguments are passed.
//
//   printf("%d items\n", n); // n is a size_t

#include "CudaCheck.h"
#include "analysis/value/Values.h"
#include "portability/printf/PrintfMismatch.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class PrintfFormatCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void reportMismatches(Unit &U, const FormatCall &Call, FormatSite Site);
};

/// What is wrong with a call, whatever the types of its arguments.
struct Fault {
  /// Null if it concerns the whole call.
  const FormatCall::Conversion *At;
  std::string Message;
  StringRef WhyNoFix;
};

} // namespace

constexpr size_t MostArguments = 32;

static std::optional<Fault> findFault(const FormatCall &Call) {
  for (const FormatCall::Conversion &C : Call.Conversions) {
    if (C.Specifier.usesPositionalArg())
      return Fault{&C,
                   "device printf has no positional arguments, and prints '" +
                       C.Text.str() + "' as text",
                   "the arguments have to be put in the order of the format"};
    if (C.Specifier.getPrecision().hasDataArgument())
      return Fault{&C,
                   "device printf misreads the '.*' of '" + C.Text.str() +
                       "' and corrupts every argument after it",
                   "the precision has to be written in the format"};
  }
  // The arguments cannot be compared with the format, as behind a va_list.
  if (!Call.IsComplete)
    return std::nullopt;
  const size_t Given = Call.Arguments.size();
  const size_t Read = Call.Conversions.empty()
                          ? 0
                          : Call.Conversions.back().Specifier.getArgIndex() + 1;
  // Spare arguments are no fault in `printf(c ? "%d" : "%d %d", a, b)`, or
  // where the caller cannot leave them out.
  const bool HasSpare =
      Given > Read && !Call.IsFormatShared && Call.Arguments.back().IsOptional;
  if (Given < Read || HasSpare)
    return Fault{nullptr,
                 ("the format reads " + Twine(Read) + " argument" +
                  (Read == 1 ? "" : "s") + ", but device printf is given " +
                  Twine(Given))
                     .str(),
                 "either the format or the arguments could be wrong"};
  if (Read > MostArguments)
    return Fault{
        nullptr,
        ("device printf takes " + Twine(MostArguments) +
         " arguments at most, but the format reads " + Twine(Read))
            .str(),
        "other threads could print between the halves of a split call"};
  return std::nullopt;
}

static SourceLocation locationOf(Unit &U, const FormatCall &Call,
                                 const FormatCall::Conversion *C) {
  return C && !Call.IsFormatShared
             ? U.get<FormatCalls>().locationOf(Call, C->Text.data())
             : Call.Call->getBeginLoc();
}

void PrintfFormatCheck::reportMismatches(Unit &U, const FormatCall &Call,
                                         FormatSite Site) {
  const SmallVector<Mismatch> All = findMismatches(U.context(), Call);
  for (const Mismatch &M : All) {
    const auto &Specifier = M.Conversion->Specifier;
    const bool IsWindowsLong =
        Specifier.getLengthModifier().getKind() ==
            analyze_format_string::LengthModifier::AsLong &&
        M.Read.Bits == 32 && M.Given.Bits == 64;
    const std::string Message =
        (M.Index == Specifier.getArgIndex() ? "'" : "the '*' of '") +
        M.Conversion->Text.str() + "' reads " + M.Read.describe() +
        (IsWindowsLong ? " on Windows" : "") + ", but is given " +
        M.Given.describe();
    const SourceLocation Loc = locationOf(U, Call, M.Conversion);
    if (&M == All.begin())
      report(Loc, "in device printf, " + Message, mismatchFix(U, Site));
    else
      note(Loc, Message);
    const Expr *Value = Call.Arguments[M.Index].Value;
    if (!Value)
      continue;
    const QualType Type = Value->IgnoreImplicit()->getType();
    const std::string Name = Type.getAsString(U.context().getPrintingPolicy());
    // Clang calls the type of `sizeof` `__size_t`.
    note(Value->getBeginLoc(), "this argument has type '" +
                                   StringRef(Name).drop_front(
                                       isa<PredefinedSugarType>(Type) ? 2 : 0) +
                                   "'");
  }
}

/// After an invalid declaration, a name may resolve to another variable, so the
/// types of the arguments are unreliable.
static bool hasInvalidLocal(const Function &F) {
  return llvm::any_of(F.decl().decls(),
                      [](const Decl *D) { return D->isInvalidDecl(); });
}

void PrintfFormatCheck::checkUnit(Unit &U, const Pass &P) {
  // All instantiations and expansions of one call share a finding.
  llvm::MapVector<std::pair<SourceLocation, StringRef>,
                  SmallVector<const FormatCall *>>
      Sites;
  for (const FormatCall &Call : U.get<FormatCalls>().calls()) {
    const SourceLocation Loc = Call.IsFormatShared ? Call.Call->getBeginLoc()
                                                   : Call.Format->getEndLoc();
    if (Call.ReachesPrintf && !Call.Call->containsErrors())
      Sites[{U.sources().getFileLoc(Loc), Call.Format->getString()}].push_back(
          &Call);
  }

  const auto IsFaulty = [&](const FormatCall *Call) {
    return Call->runsOnDevice(P) &&
           (findFault(*Call) ||
            (Call->IsComplete &&
             !findMismatches(U.context(), *Call).empty())) &&
           !hasInvalidLocal(*Call->In);
  };
  for (auto &[Key, Site] : Sites) {
    if (llvm::none_of(Site, IsFaulty))
      continue;
    // A template may print under `if (sizeof(T) == 8)`, with a format for each
    // T.
    llvm::erase_if(Site, [&](const FormatCall *Call) {
      return U.get<Values>().isDead(*Call->In, *Call->Call);
    });
    const auto *Found = llvm::find_if(Site, IsFaulty);
    if (Found == Site.end())
      continue;
    const FormatCall &Call = **Found;
    if (const std::optional<Fault> Wrong = findFault(Call)) {
      Fix None;
      None.decline(Wrong->WhyNoFix);
      report(locationOf(U, Call, Wrong->At), Wrong->Message, None);
      blame(locationOf(U, Call, Wrong->At));
    } else {
      reportMismatches(U, Call, Site);
    }
    noteInstantiation(Call.In->decl());
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createPrintfFormatCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<PrintfFormatCheck>(Name, Context);
}

} // namespace cuda_tidy
