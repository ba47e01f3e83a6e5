// cuda-launch-limits: a launch whose grid, block or parameters exceed the
// limits of some target, or whose grid and block are swapped.
//
//   kernel<<<blocks, dim3(64, 32)>>>(v); // 2048 threads in a block

#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Nests.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/Program.h"
#include "analysis/host/LastError.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "limits/LimitCheck.h"
#include "limits/SwappedLaunch.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class LaunchLimitsCheck : public LimitCheck {
public:
  using LimitCheck::LimitCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkParameters(Unit &U, const Pass &P, const Function &Kernel);
  bool checkSides(Unit &U, const Pass &P, const Launch &L, bool IsBlock,
                  ArrayRef<Target> Targets);
  bool checkBounds(Unit &U, const Pass &P, const Launch &L, uint64_t Threads);
  void checkLaunch(Unit &U, const Pass &P, const Launch &L);
  bool checkUnbounded(Unit &U, const Launch &L);
};

constexpr StringRef Sides[] = {"x", "y", "z"};

} // namespace

void LaunchLimitsCheck::checkParameters(Unit &U, const Pass &P,
                                        const Function &Kernel) {
  uint64_t Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel.decl().parameters()) {
    // Such a parameter has no layout, so the total is unknown.
    if (Parameter->isInvalidDecl() || Parameter->getType()->isIncompleteType())
      return;
    const TypeInfoChars Layout =
        U.context().getTypeInfoInChars(Parameter->getType());
    Bytes = llvm::alignTo(Bytes, Layout.Align.getAsAlign()) +
            Layout.Width.getQuantity();
  }
  // Stands for the kernel's entry, so that the targets do not depend on the
  // names that the body uses.
  const NullStmt Entry(Kernel.decl().getBody()->getBeginLoc());
  if (reportExcess(P, Kernel.decl().getLocation(),
                   "the kernel's parameters take " + Twine(Bytes) + " bytes",
                   Bytes, P.targetsAt(Kernel, Entry),
                   [](const Limits &L) { return L.ParameterBytes; }))
    noteInstantiation(Kernel.decl());
}

/// Whether no test of the callers' or of its own may keep a value of \p Size
/// from \p Place.
static bool alwaysArrives(Unit &U, const Use &Place, const Term &Size) {
  GuardSearch Choices([](const Function &F, const Guard &G) {
    return !isa<ConstantExpr>(G.Condition) && !isPrecondition(F, G);
  });
  SmallVector<std::pair<Use, const Term *>> Pending{{Place, &Size}};
  llvm::SmallPtrSet<const VarDecl *, 8> Seen;
  while (!Pending.empty()) {
    const auto [At, Value] = Pending.pop_back_val();
    const Function &F = *At.In;
    if (F.enclosing() || Choices.finds(F, *At.At) ||
        !U.get<Nests>().covers(At, {&F, F.decl().getBody()}))
      return false;
    for (const ParmVarDecl *Parameter : F.decl().parameters())
      if (findIn(*Value,
                 [&](const Term &T) { return T.Variable == Parameter; }) &&
          Seen.insert(Parameter).second)
        for (const Use &Given : argumentsFor(F, *Parameter))
          Pending.emplace_back(
              Given, &U.get<Values>().term(*Given.In, {Given.At, {}}));
  }
  return true;
}

/// A constant, or what all callers give a parameter that nothing tests.
static std::optional<int64_t> sizeOfSide(Unit &U, const Launch &L,
                                         const Operand &Side) {
  const Term &Size = U.get<Values>().term(*L.In, Side).uncast();
  if (!isa_and_nonnull<ParmVarDecl>(Size.Variable) || mayRuleOutCounts(U, L) ||
      mayBeRestricted(U, *L.In, Side))
    return U.get<Values>().integer(*L.In, Side);
  const std::optional<int64_t> Given =
      Facts(U, Facts::AsSize).of(*L.In, Side).exact();
  return Given > 0 && alwaysArrives(U, {L.In, L.Call}, Size) ? Given
                                                             : std::nullopt;
}

bool LaunchLimitsCheck::checkSides(Unit &U, const Pass &P, const Launch &L,
                                   bool IsBlock, ArrayRef<Target> Targets) {
  const StringRef Name = IsBlock ? "block" : "grid";
  for (size_t I = 0; I < std::size(Sides); ++I) {
    const std::optional<int64_t> Size =
        sizeOfSide(U, L, (IsBlock ? L.Block : L.Grid).field(Sides[I]));
    if (!Size)
      continue;
    const std::string Subject =
        ("the " + Name + "'s " + Sides[I] + " is " + Twine(*Size)).str();
    if (*Size == 0)
      report(L.Call->getBeginLoc(), Subject + ", so the launch is refused");
    if (*Size == 0 || reportExcess(P, L.Call->getBeginLoc(), Subject, *Size,
                                   Targets, [&](const Limits &Most) {
                                     return (IsBlock ? Most.Block
                                                     : Most.Grid)[I];
                                   }))
      return true;
  }
  return false;
}

bool LaunchLimitsCheck::checkBounds(Unit &U, const Pass &P, const Launch &L,
                                    uint64_t Threads) {
  const auto *Bounds =
      L.Kernel ? L.Kernel->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>()
               : nullptr;
  if (!Bounds)
    return false;
  const int64_t Most =
      U.get<Values>().integer(*L.In, {Bounds->getMaxThreads(), {}}).value_or(0);
  // What counts is the bound that the device code is compiled with.
  const Varies Variation = U.dependence().ofNamesIn(*Bounds->getMaxThreads());
  if (Most <= 0 ||
      !reportExcess(P, L.Call->getBeginLoc(),
                    "the block has " + Twine(Threads) +
                        " threads and the kernel has launch bounds",
                    Threads, P.targetsWhere(Variation),
                    [&](const Limits &) { return Most; }))
    return false;
  note(Bounds->getMaxThreads()->getBeginLoc(), "the bound is set here");
  return true;
}

/// Whether the kernel of \p L strides by a side of its block or its grid over
/// a count that this side covers whole. Such a loop is written for counts above
/// the limit.
static bool stridesOver(Unit &U, const Launch &L, bool IsBlock, unsigned Axis) {
  const Operand Side = (IsBlock ? L.Block : L.Grid).field(Sides[Axis]);
  const Function *Kernel = U.code().find(L.Kernel);
  const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
  Values &Known = U.get<Values>();
  // A side may be a count of vectors.
  constexpr int64_t Wide = 2048, Count = 8 * Wide;
  // All counts get one number, so a side may equal another count by chance.
  const auto Follows = [&](const Operand &Bound) {
    HostNumbers Numbers(U, *L.In, Count);
    return !Numbers.fix(Bound, 2 * Count) ||
           Numbers.of(Side, /*MayChoose=*/true) == 2 * Count;
  };
  const auto IsCovered = [&](const Operand &Bound) {
    HostNumbers Numbers(U, *L.In, Count);
    const std::optional<int64_t> Width = Numbers.of(Side, /*MayChoose=*/true);
    return &Known.term(*L.In, Bound).uncast() ==
               &Known.term(*L.In, Side).uncast() ||
           (Numbers.chosen() > 0 && Width >= Wide &&
            Numbers.of(Bound) == Width && Follows(Bound));
  };
  return Code && llvm::any_of(Code->Steps, [&](const Step &S) {
           if (S.What != Step::Branch || S.test().Kind != Op::Less)
             return false;
           const Term &Counter = S.test().Operands[0]->uncast();
           const auto *Bound = dyn_cast_or_null<ParmVarDecl>(
               S.test().Operands[1]->uncast().Variable);
           return Bound && Counter.Kind == Op::Phi &&
                  Counter.Operands[0]->uncast().Kind ==
                      (IsBlock ? Op::ThreadIndex : Op::BlockIndex) &&
                  findIndex(*Counter.Operands[1],
                            IsBlock ? Op::BlockSize : Op::GridSize, Axis) &&
                  IsCovered({L.argument(*Bound), {}});
         });
}

/// Holds for that property of the device, and for a count that it caps.
static bool isThreadsOfSm(const Term &Width) {
  const Term &T = Width.uncast();
  if (T.Kind != Op::Minimum)
    return frameworkOf(T.holder()) == Framework::ThreadsOfSm;
  const auto IsData = [](const Term *Side) {
    return findUnder(
        *Side,
        [](const Term &Part) {
          return isPolynomial(Part) ||
                 (Part.Kind == Op::Divide && Part.Operands[1]->constant());
        },
        isCount);
  };
  return (isThreadsOfSm(*T.Operands[0]) && IsData(T.Operands[1])) ||
         (isThreadsOfSm(*T.Operands[1]) && IsData(T.Operands[0]));
}

/// Holds for `items.size()` of a vector that comes from outside, and that
/// nothing compares.
static bool isOpenVectorSize(Unit &U, const Launch &L, const Operand &Side) {
  const auto *Call =
      dyn_cast_or_null<CXXMemberCallExpr>(U.get<Values>().source(*L.In, Side));
  const CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
  if (nameOf(Method) != "size" || !Method->getParent()->isInStdNamespace() ||
      nameOf(Method->getParent()) != "vector")
    return false;
  const auto AsParameter = [](const Expr *E) {
    return dyn_cast_or_null<ParmVarDecl>(E->getReferencedDeclOfCallee());
  };
  const ParmVarDecl *Items = AsParameter(Call->getImplicitObjectArgument());
  return Items && Items->getType().getNonReferenceType().isConstQualified() &&
         !mayBeRestricted(U, *L.In, Side) && !mayBoundCounts(U, L) &&
         !isNamedInOtherBuilds(U, *L.In, Items->getLocation(),
                               Items->getName()) &&
         llvm::all_of(argumentsFor(*L.In, *Items),
                      [&](const Use &Given) { return AsParameter(Given.At); });
}

/// Reports a side that is a count of the data itself, with no bound.
bool LaunchLimitsCheck::checkUnbounded(Unit &U, const Launch &L) {
  const auto IsCount = [&](const Operand &Side, int64_t Most, unsigned Bits) {
    const Term &Count = U.get<Values>().term(*L.In, Side).uncast();
    return isCount(Count) && Count.Type.Bits >= Bits &&
           Facts(U, Facts::AsSize).of(*L.In, Side).Range.Highest > Most;
  };
  const Limits &Most = commonLimits();
  if (isThreadsOfSm(U.get<Values>().term(*L.In, L.Block.field("x"))) &&
      Facts(U, Facts::AsSize).of(*L.In, L.Block.field("x")).Range.Highest >
          Most.ThreadsPerBlock &&
      !mayBoundCounts(U, L)) {
    report(L.Call->getBeginLoc(),
           "the block may be as large as a multiprocessor holds, but most "
           "GPUs allow a block only " +
               Twine(Most.ThreadsPerBlock) + " threads");
    return true;
  }
  const bool LeavesXUnused =
      U.get<Values>().integer(*L.In, L.Grid.field("x")) == 1;
  // The width of a block is not kept in 64 bits, but an extent is.
  if (IsCount(L.Block.field("x"), Most.ThreadsPerBlock, 64) &&
      IsCount(L.Block.field("y"), Most.ThreadsPerBlock, 64) && LeavesXUnused &&
      !mayBoundCounts(U, L)) {
    report(L.Call->getBeginLoc(), "the one block is as large as two extents of "
                                  "the data, and is refused once it passes " +
                                      Twine(Most.ThreadsPerBlock) + " threads");
    return true;
  }
  const auto IsExtent = [](const Term &T) {
    return llvm::is_contained({Framework::Count, Framework::Extent},
                              frameworkCalledBy(T.Origin));
  };
  const auto Grows = [](const Term &T) {
    return llvm::is_contained(
               {Op::Cast, Op::Add, Op::Subtract, Op::Multiply, Op::Maximum},
               T.Kind) ||
           (T.Kind == Op::Divide && T.Operands[1]->constant());
  };
  if (LeavesXUnused && U.get<Values>().integer(*L.In, L.Grid.field("y")) == 1 &&
      findUnder(U.get<Values>().term(*L.In, L.Block.field("x")), Grows,
                IsExtent) &&
      Facts(U, Facts::AsSize).of(*L.In, L.Block.field("x")).Range.Highest >
          Most.ThreadsPerBlock) {
    report(L.Call->getBeginLoc(),
           "the one block grows with a tensor, and is refused once it passes " +
               Twine(Most.ThreadsPerBlock) + " threads");
    return true;
  }
  // The kernel is written for many blocks, and the launch has one.
  const Function *Launched = U.code().find(L.Kernel);
  if (const Program *Code = Launched && LeavesXUnused &&
                                    isOpenVectorSize(U, L, L.Block.field("x"))
                                ? U.get<Programs>().of(*Launched)
                                : nullptr;
      Code && llvm::any_of(Code->Pool.all(), [](const Term &T) {
        return T.Kind == Op::BlockIndex && T.Value == 0;
      })) {
    report(L.Call->getBeginLoc(),
           "the one block grows with a vector, and is refused once it passes " +
               Twine(Most.ThreadsPerBlock) + " threads");
    return true;
  }
  const Term *Width = findUnder(U.get<Values>().term(*L.In, L.Block.field("x")),
                                Grows, isCount);
  if (Width &&
      Facts(U, Facts::AsSize).of(*L.In, L.Block.field("x")).Range.Highest >
          Most.ThreadsPerBlock &&
      !mayRuleOutCounts(U, L) &&
      !mayBeRestricted(U, *L.In, L.Block.field("x")) &&
      stridesOver(U, L, /*IsBlock=*/true, 0)) {
    report(
        L.Call->getBeginLoc(),
        "the kernel loops over a count of any size, but a block that wide is "
        "refused once it passes " +
            Twine(Most.ThreadsPerBlock) + " threads");
    return true;
  }
  for (size_t I = 1; I < std::size(Sides); ++I)
    if (const Operand Side = L.Grid.field(Sides[I]);
        llvm::all_of(
            operandsOf(Op::Multiply, U.get<Values>().term(*L.In, Side)),
            [](const Term *Factor) { return isCount(*Factor); }) &&
        Facts(U, Facts::AsSize).of(*L.In, Side).Range.Highest > Most.Grid[I] &&
        !mayRuleOutCounts(U, L) && !mayBeRestricted(U, *L.In, Side) &&
        stridesOver(U, L, /*IsBlock=*/false, I)) {
      report(L.Call->getBeginLoc(),
             "the kernel loops over a count of any size, but the grid's " +
                 Sides[I] + " is refused above " + Twine(Most.Grid[I]));
      return true;
    }
  // In `dim3(1, rows)`, all the work is on a short side.
  // So it is in `dim3(4, items.size())`.
  const std::optional<int64_t> Columns =
      U.get<Values>().integer(*L.In, L.Grid.field("x"));
  const bool IsAllOnY =
      U.get<Values>().integer(*L.In, L.Grid.field("z")) == 1 &&
      (LeavesXUnused || (Columns && isOpenVectorSize(U, L, L.Grid.field("y"))));
  for (size_t I = 1; I < std::size(Sides) && (IsAllOnY || isStrict()); ++I)
    // A count of tiles is a quotient, and so never reaches INT32_MAX.
    if (IsCount(L.Grid.field(Sides[I]),
                isStrict() ? Most.Grid[I] : INT32_MAX - 1, 32)) {
      report(L.Call->getBeginLoc(), "nothing bounds the grid's " + Sides[I] +
                                        ", which is refused above " +
                                        Twine(Most.Grid[I]));
      if (IsAllOnY)
        note(L.Call->getBeginLoc(),
             Twine("its x is ") + (LeavesXUnused ? "unused" : "constant") +
                 ", and takes up to " + Twine(Most.Grid[0]));
      else
        notePedantic(
            "most counts of rows, heads or batches stay far below that");
      return true;
    }
  return false;
}

void LaunchLimitsCheck::checkLaunch(Unit &U, const Pass &P, const Launch &L) {
  TargetList Targets = targetsOfCall(U, P, *L.In, *L.Call);
  if (Targets.empty())
    return;
  // Code that reads the device's limits may choose the launch by them, so it
  // has to suit only the most generous target.
  if (asksTheDevice(U, *L.In))
    Targets = {Targets.back()};
  // A side that is not known is at least 1.
  uint64_t Threads = 1;
  bool IsBlockKnown = true;
  for (const StringRef Side : Sides) {
    const std::optional<int64_t> Size = sizeOfSide(U, L, L.Block.field(Side));
    Threads = llvm::SaturatingMultiply<uint64_t>(Threads, Size.value_or(1));
    IsBlockKnown &= Size.has_value();
  }

  const SourceLocation Loc = L.Call->getBeginLoc();
  const bool Swapped = isSwapped(U, L);
  bool IsReported =
      reportExcess(P, Loc,
                   "the block has " + Twine(IsBlockKnown ? "" : "at least ") +
                       Twine(Threads) + " threads",
                   Threads, Targets,
                   [](const Limits &Most) { return Most.ThreadsPerBlock; }) ||
      checkSides(U, P, L, /*IsBlock=*/true, Targets) ||
      checkBounds(U, P, L, Threads);
  // A known block that fits may be a fixed amount of work split on purpose.
  if (Swapped && !IsReported && !IsBlockKnown) {
    report(Loc,
           "grid and block look swapped: the block grows with the data, "
           "and is refused once it passes " +
               Twine(limitsOf(Targets.front(), P.toolkit()).ThreadsPerBlock) +
               " threads");
    IsReported = true;
  }
  if (Swapped && IsReported)
    suggest(Loc, "the number of blocks goes first, then the threads in each",
            swapFix(U, L));
  if (checkSides(U, P, L, /*IsBlock=*/false, Targets) || IsReported ||
      checkUnbounded(U, L)) {
    blame(L.Call->getRParenLoc());
    noteInstantiation(L.In->decl());
  }
}

void LaunchLimitsCheck::checkUnit(Unit &U, const Pass &P) {
  for (const Function &F : U.code().functions())
    if (F.decl().hasAttr<CUDAGlobalAttr>() && !F.decl().isInvalidDecl())
      checkParameters(U, P, F);
  for (const Launch &L : U.get<Launches>().all())
    checkLaunch(U, P, L);
}

std::unique_ptr<tidy::ClangTidyCheck>
createLaunchLimitsCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<LaunchLimitsCheck>(Name, Context);
}

} // namespace cuda_tidy
