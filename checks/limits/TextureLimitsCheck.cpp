// cuda-texture-limits: a CUDA array that is too large for some target.
//
//   cudaMalloc3DArray(&a, &format, make_cudaExtent(512, 512, 30000));

#include "Protocol.h"
#include "analysis/value/Launches.h"
#include "limits/LimitCheck.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

struct ArrayRequest {
  std::array<std::optional<int64_t>, 3> Sides;
  /// More than one where a side is not known.
  SmallVector<ArrayKind, 3> Kinds;
};

class TextureLimitsCheck : public LimitCheck {
public:
  using LimitCheck::LimitCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkCall(Unit &U, const Pass &P, const Function &F,
                 const CallExpr &Call);
};

} // namespace

static SmallVector<ArrayKind, 3> kindsOf(const ArrayRequest &Request,
                                         int64_t Flags) {
  // The same in both APIs.
  constexpr int64_t Layered = 1, Cubemap = 4;
  const auto [Width, Height, Depth] = Request.Sides;
  const auto MayBeZero = [](auto Side) { return Side.value_or(0) == 0; };
  if (Flags & Cubemap)
    return {Flags & Layered ? ArrayKind::LayeredCubemap : ArrayKind::Cubemap};
  SmallVector<ArrayKind, 3> Kinds;
  if (MayBeZero(Height) && ((Flags & Layered) || MayBeZero(Depth)))
    Kinds.push_back(Flags & Layered ? ArrayKind::LayeredLine : ArrayKind::Line);
  if (Height != 0 && ((Flags & Layered) || MayBeZero(Depth)))
    Kinds.push_back(Flags & Layered ? ArrayKind::LayeredPlane
                                    : ArrayKind::Plane);
  if (Height != 0 && Depth != 0 && !(Flags & Layered))
    Kinds.push_back(ArrayKind::Volume);
  return Kinds;
}

static ArrayRequest requestOf(Unit &U, const Function &F,
                              const CallExpr &Call) {
  const StringRef Name = apiName(Call, U.toolkit());
  if (!Name.contains("Array") || Call.getNumArgs() < 2)
    return {};
  const auto Value = [&](const Operand &Of) {
    return U.get<Values>().integer(F, Of);
  };
  const Operand Last{Call.getArg(Call.getNumArgs() - 1), {}};
  ArrayRequest Request;
  std::optional<int64_t> Flags;
  if (Name == "cudaMallocArray" && Call.getNumArgs() == 5) {
    Request.Sides = {Value({Call.getArg(2), {}}), Value({Call.getArg(3), {}}),
                     0};
    Flags = Value(Last);
  } else if (Name == "cudaMalloc3DArray" ||
             Name == "cudaMallocMipmappedArray") {
    const Operand Size{Call.getArg(2), {}};
    Request.Sides = {Value(Size.field("width")), Value(Size.field("height")),
                     Value(Size.field("depth"))};
    Flags = Value(Last);
  } else if (Name == "cuArrayCreate" || Name == "cuArray3DCreate" ||
             Name == "cuMipmappedArrayCreate") {
    const Operand Shape = pointee(*Call.getArg(1));
    const bool IsFlat = Name == "cuArrayCreate";
    Request.Sides = {Value(Shape.field("Width")), Value(Shape.field("Height")),
                     IsFlat ? 0 : Value(Shape.field("Depth"))};
    Flags = IsFlat ? 0 : Value(Shape.field("Flags"));
  }
  // Unknown flags leave the kind of array, and so its limits, unknown.
  if (Flags)
    Request.Kinds = kindsOf(Request, *Flags);
  return Request;
}

static bool fits(const ArrayRequest &Request, Target T) {
  const auto Holds = [&](const Extent &Largest) {
    return llvm::all_of(llvm::zip(Request.Sides, Largest), [](auto Side) {
      return static_cast<uint64_t>(std::get<0>(Side).value_or(0)) <=
             std::get<1>(Side);
    });
  };
  return llvm::any_of(Request.Kinds, [&](ArrayKind Kind) {
    const SmallVector<Extent, 2> Envelopes = arrayEnvelopes(T, Kind);
    return Envelopes.empty() || llvm::any_of(Envelopes, Holds);
  });
}

void TextureLimitsCheck::checkCall(Unit &U, const Pass &P, const Function &F,
                                   const CallExpr &Call) {
  const ArrayRequest Request = requestOf(U, F, Call);
  if (Request.Kinds.empty() || U.get<Values>().isDead(F, Call))
    return;
  const ArrayKind Kind = Request.Kinds.back();
  const Gpu *First = llvm::find_if(allGpus(), [&](const Gpu &Row) {
    return !arrayEnvelopes({Row.CC}, Kind).empty() && fits(Request, {Row.CC});
  });
  const bool FitsSomewhere = First != allGpus().end();
  // Code that reads the device's limits may make this call only where it fits.
  if (FitsSomewhere && asksTheDevice(U, F))
    return;

  llvm::MapVector<std::string, TargetList, llvm::StringMap<unsigned>> ByLimit;
  for (const Target T : targetsOfCall(U, P, F, Call))
    if (!fits(Request, T))
      ByLimit[extentNames(arrayEnvelopes(T, Kind))].push_back(T);
  SmallVector<std::string> Sides;
  for (const std::optional<int64_t> Side : Request.Sides)
    if (Side != 0)
      Sides.push_back(Side ? std::to_string(*Side) : "?");
  for (const auto &[Limit, Refusing] : ByLimit) {
    report(Call.getBeginLoc(), "the " + arrayKindName(Kind) + " array is " +
                                   llvm::join(Sides, "x") +
                                   ", over the limit of " + Limit +
                                   onTargets(Refusing));
    note(Call.getBeginLoc(),
         FitsSomewhere
             ? "the first target that fits it is " + Target{First->CC}.name()
             : std::string("no GPU fits it"));
    noteInstantiation(F.decl());
  }
}

void TextureLimitsCheck::checkUnit(Unit &U, const Pass &P) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>())
      checkCall(U, P, F, *cast<CallExpr>(S));
}

std::unique_ptr<tidy::ClangTidyCheck>
createTextureLimitsCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<TextureLimitsCheck>(Name, Context);
}

} // namespace cuda_tidy
