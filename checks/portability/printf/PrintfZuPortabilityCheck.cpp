// cuda-printf-zu-portability: length modifiers that device printf and old
// Microsoft runtimes do not know.
//
//   printf("%zu items\n", n);

#include "CudaCheck.h"
#include "portability/printf/PrintfFix.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using analyze_format_string::LengthModifier;

namespace cuda_tidy {
namespace {

class PrintfZuPortabilityCheck : public CudaCheck {
public:
  PrintfZuPortabilityCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : CudaCheck(Name, Context), LegacyHostRuntime(flag("LegacyHostRuntime")) {
  }

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }
  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    CudaCheck::storeOptions(Map);
    storeFlag(Map, "LegacyHostRuntime", LegacyHostRuntime);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  bool reachesLegacyHost(Unit &U, const Pass &P, const FormatCall &Call) const;

  const bool LegacyHostRuntime;
};

} // namespace

/// MSVC before 2015, or MinGW with neither the UCRT nor its own printf.
static bool compilesForLegacyRuntime(Preprocessor &PP) {
  constexpr unsigned VisualStudio2015 = 1900;
  if (const auto Version = macroIntegers(PP, "_MSC_VER"); !Version.empty())
    return Version[0] < VisualStudio2015;
  const bool HasOwnPrintf =
      PP.isMacroDefined("__USE_MINGW_ANSI_STDIO") &&
      !llvm::is_contained(macroIntegers(PP, "__USE_MINGW_ANSI_STDIO"), 0U);
  return PP.isMacroDefined("__MINGW32__") && !PP.isMacroDefined("_UCRT") &&
         !HasOwnPrintf;
}

bool PrintfZuPortabilityCheck::reachesLegacyHost(Unit &U, const Pass &P,
                                                 const FormatCall &Call) const {
  if (!P.isOnHost(*Call.In, *Call.Call) || !P.isSeenByHost(Call.InWrappers))
    return false;
  if (compilesForLegacyRuntime(U.preprocessor()))
    return true;
  // Skip code under a test such as `#ifdef _MSC_VER`, as the old compiler may
  // take another branch.
  const Varies Reason =
      Call.InWrappers | U.conditionals().touching(Call.Call->getBeginLoc()) |
      U.conditionals().touching(Call.Format->getSourceRange());
  // Skip a modifier from a system macro such as PRIu8 or PRIdMAX, which the old
  // runtime defines in its own way.
  const auto IsUsersOwn = [&](const FormatCall::Conversion &C) {
    return isUnportable(C) &&
           !U.sources().isInSystemMacro(U.get<FormatCalls>().locationOf(
               Call, C.Specifier.getLengthModifier().getStart()));
  };
  return LegacyHostRuntime && !any(Reason & Varies::ByPlatform) &&
         llvm::any_of(Call.Conversions, IsUsersOwn);
}

static void rewriteLength(Unit &U, const FormatCall &Call, FormatSite Site,
                          const FormatCall::Conversion &C, Fix &F) {
  const LengthModifier &Modifier = C.Specifier.getLengthModifier();
  const auto &Letter = C.Specifier.getConversionSpecifier();
  if (!Letter.isAnyIntArg() || C.Specifier.usesPositionalArg())
    return F.decline("'" + C.Text + "' has no portable equivalent");
  const Expr *Castable = castableArgument(Call, C, F);
  if (!Castable)
    return;
  const Expr &Value = *Castable;
  if (!Value.getType()->isIntegralOrEnumerationType())
    return F.decline("the argument of '" + C.Text + "' is not an integer");

  // A char is passed as an int, so its cast does the narrowing that `hh` did.
  const bool IsChar = Modifier.getKind() == LengthModifier::AsChar;
  const ASTContext &Context = U.context();
  const QualType Wanted =
      Letter.isUIntArg()
          ? (IsChar ? Context.UnsignedCharTy : Context.UnsignedLongLongTy)
          : (IsChar ? Context.SignedCharTy : Context.LongLongTy);
  U.edits().replaceInToken(
      F, U.get<FormatCalls>().locationOf(Call, Modifier.getStart()),
      Modifier.toString(), IsChar ? "" : "ll");
  // A typedef such as size_t is another type on another platform.
  if (Value.getType().getLocalUnqualifiedType() != Wanted ||
      Call.In->isInstantiated())
    U.edits().cast(F, Value, Wanted.getAsString());
  checkMacroCopies(U, Call, Site, &Value, F);
}

static Fix portableFormatFix(Unit &U, FormatSite Site) {
  return formatFix(U, Site, [&](const FormatCall &Call, Fix &F) {
    for (const FormatCall::Conversion &C : Call.Conversions)
      if (isUnportable(C))
        rewriteLength(U, Call, Site, C, F);
  });
}

void PrintfZuPortabilityCheck::checkUnit(Unit &U, const Pass &P) {
  const FormatCalls &Formats = U.get<FormatCalls>();
  // All instantiations and expansions of one call share a finding.
  llvm::MapVector<SourceLocation, SmallVector<const FormatCall *>> Sites;
  for (const FormatCall &Call : Formats.calls()) {
    const auto Bad = llvm::find_if(Call.Conversions, isUnportable);
    if (Bad == Call.Conversions.end())
      continue;
    const SourceLocation Loc = Call.IsFormatShared
                                   ? Call.Call->getBeginLoc()
                                   : Formats.locationOf(Call, Bad->Text.data());
    Sites[U.sources().getFileLoc(Loc)].push_back(&Call);
  }

  for (const auto &[Loc, Site] : Sites) {
    const auto IsOnDevice = [&](const FormatCall *Call) {
      return Call->runsOnDevice(P);
    };
    if (llvm::none_of(Site, [&](const FormatCall *Call) {
          return IsOnDevice(Call) || reachesLegacyHost(U, P, *Call);
        }))
      continue;
    const FormatCall &Call = *Site.front();
    const StringRef Text = llvm::find_if(Call.Conversions, isUnportable)->Text;
    report(
        Loc,
        llvm::any_of(Site, IsOnDevice)
            ? "device printf misreads '" + Text.str() +
                  "' and corrupts every argument after it"
            : "the printf of MSVC before 2015 and of msvcrt does not know '" +
                  Text.str() + "'",
        portableFormatFix(U, Site));
    blame(Formats.locationOf(Call, Text.data()));
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createPrintfZuPortabilityCheck(StringRef Name,
                               tidy::ClangTidyContext *Context) {
  return std::make_unique<PrintfZuPortabilityCheck>(Name, Context);
}

} // namespace cuda_tidy
