#include "portability/removed-api/VersionFences.h"

using namespace clang;

namespace cuda_tidy {

Build buildWith(Unit &U, ToolkitVersion Release) {
  const ToolkitVersion Version = std::max(Release, U.toolkit().version());
  const unsigned Major = Version.getMajor();
  const unsigned Minor = Version.getMinor().value_or(0);
  Build B;
  B["CUDART_VERSION"] = B["CUDA_VERSION"] = B["__CUDART_API_VERSION"] =
      versionNumber(Version);
  B["__CUDACC_VER_MAJOR__"] = B["__CUDA_API_VER_MAJOR__"] = Major;
  B["__CUDACC_VER_MINOR__"] = B["__CUDA_API_VER_MINOR__"] = Minor;
  // CCCL keeps near CUDA: 12.0 came with 2.0, and 13.0 with 3.0.
  const unsigned Cccl = Major - 10;
  B["CUB_VERSION"] = B["THRUST_VERSION"] = Cccl * 100000 + Minor * 100;
  B["CCCL_VERSION"] = Cccl * 1000000 + Minor * 1000;
  B["CUB_MAJOR_VERSION"] = B["THRUST_MAJOR_VERSION"] = B["CCCL_MAJOR_VERSION"] =
      Cccl;
  // CUDA 13 came with cuFFT 12.
  B["CUFFT_VER_MAJOR"] = Major - 1;
  B["CUFFT_VERSION"] = (Major - 1) * 1000;
  return B;
}

bool isReadBy(Unit &U, ToolkitVersion Release, SourceLocation Loc) {
  if (U.toolkit().version() >= Release)
    return true;
  const SourceLocation Spelled = U.sources().getSpellingLoc(Loc);
  const Variants Text(U, {buildWith(U, Release)});
  return llvm::any_of(Text.read(0),
                      [&](const TextToken &W) { return W.Loc == Spelled; });
}

/// Whether \p Number is a release of CUDA, as builds write it: 13, 130, 1300 or
/// 13000.
static bool isVersionNumber(const TextToken &Number) {
  unsigned Major = 0, All = 0;
  return !Number.Text.getAsInteger(10, All) && Number.Text.size() <= 5 &&
         !Number.Text.take_front(2).getAsInteger(10, Major) && Major >= 10 &&
         Major <= newestToolkit().getMajor();
}

/// Whether each statement of \p Code has a removed name.
static bool isAllRemoved(ArrayRef<TextToken> Code) {
  return llvm::all_of(splitAt(Code, ";"), [](ArrayRef<TextToken> Statement) {
    return Statement.empty() || llvm::any_of(Statement, [](const TextToken &W) {
             return !removedApisNamed(W.Text).empty();
           });
  });
}

/// Whether \p Condition tests for the header \p W, or for its successor.
static bool asksForHeader(ArrayRef<TextToken> Condition, const TextToken &W) {
  const StringRef Line(Condition.front().Text.data(),
                       Condition.back().Text.end() -
                           Condition.front().Text.data());
  return Line.contains("__has_include") &&
         llvm::any_of(removedApisNamed(W.Text), [&](const RemovedApi *Api) {
           return Api->Kind == RemovedApi::Header &&
                  (Line.contains(Api->Name) ||
                   (!Api->Replacement.empty() &&
                    Line.contains(Api->Replacement)));
         });
}

bool isFencedOtherwise(Unit &U, const RemovedApi &Api, const TextToken &W,
                       const Variants &Text) {
  // A branch that this toolkit takes and cannot compile is no fence.
  const bool MayHaveOwnBranch =
      U.toolkit().version() < Api.Release &&
      (Api.Kind == RemovedApi::Field || Api.Kind == RemovedApi::Signature);
  Preprocessor &PP = U.preprocessor();
  const Build Versions = buildWith(U, U.toolkit().version());
  const auto IsOfBuild = [&](const TextToken &Name) {
    return Name.isName() && !Name.is("defined") &&
           !Versions.contains(Name.Text) &&
           !Text.macros().contains(Name.Text) &&
           PP.getIdentifierInfo(Name.Text)->isReserved(PP.getLangOpts()) ==
               ReservedIdentifierStatus::NotReserved;
  };
  for (const auto &[Start, Loc] : {std::pair(W.In, W.Loc), {W.UsedIn, W.Use}})
    for (const Chain *C = Start; C; C = C->Outer) {
      bool TestsBuild = false;
      const Chain::Branch *Own = nullptr;
      for (const Chain::Branch &B : C->Branches) {
        const bool Tests =
            llvm::any_of(llvm::drop_begin(B.Condition), IsOfBuild);
        if ((Tests && llvm::any_of(B.Condition, isVersionNumber)) ||
            asksForHeader(B.Condition, W))
          return true;
        TestsBuild |= Tests;
        if (U.sources().isBeforeInTranslationUnit(B.Loc, Loc))
          Own = &B;
      }
      if (MayHaveOwnBranch && TestsBuild && Own &&
          isAllRemoved(Text.code(*Own)))
        return true;
    }
  return false;
}

bool mayBeBuiltWith(Unit &U, const RemovedApi &Api, const TextToken &W,
                    const Variants &Text) {
  const Build Versions = buildWith(U, Api.Release);
  // The user's own macro may stand for a version test, or be defined under one.
  const std::function<bool(const TextToken &, unsigned)> TellsVersion =
      [&](const TextToken &Name, unsigned Depth) {
        const auto IsTest = [&](const TextToken &Part) {
          return Depth > 4 || TellsVersion(Part, Depth + 1);
        };
        const auto Macro = Text.macros().find(Name.Text);
        return Versions.contains(Name.Text) || Name.is("__CUDACC_VER__") ||
               (Macro != Text.macros().end() &&
                llvm::any_of(Macro->second, [&](const Variants::Directive &D) {
                  return llvm::any_of(D.Body, IsTest) ||
                         (D.Name.In && Depth == 0 &&
                          llvm::any_of(D.Name.In->Branches, [&](auto &B) {
                            return llvm::any_of(B.Condition, IsTest);
                          }));
                }));
      };
  for (const Chain *C = W.In; C; C = C->Outer)
    for (const Chain::Branch &B : C->Branches) {
      // `#if 0` and `#if 1` are comments, and each target has its own pass.
      const bool IsConstant =
          B.Condition.size() == 2 && !B.Condition.back().isName();
      if (IsConstant || llvm::any_of(B.Condition, [&](const TextToken &Name) {
            return Name.is("__CUDA_ARCH__") || TellsVersion(Name, 0);
          }))
        return false;
    }
  return !isFencedOtherwise(U, Api, W, Text);
}

} // namespace cuda_tidy
