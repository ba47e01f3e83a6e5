#include "threads/Uninitialized.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/DataIndices.h"
#include "analysis/device/InlinePtx.h"
#include "analysis/value/Values.h"
#include "arch/Atomics.h"
#include "threads/WarpMasks.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

/// The read of `a[i]` that \p Write adds to, as in `a[i] += x`; or null.
static const Expr *readBehind(const Step &Write) {
  const auto *Update = dyn_cast_or_null<CompoundAssignOperator>(
      Write.In->Runs->parent(Write.At));
  // `a[i] = (first ? 0 : a[i]) + x` and `a[i] &= 0` do set it.
  const Term *Old =
      Write.Value && (!Update || Update->getOpcode() != BO_AndAssign)
          ? findUnder(
                *Write.Value,
                [](const Term &T) {
                  return !llvm::is_contained({Op::Phi, Op::Result, Op::Select},
                                             T.Kind);
                },
                [&](const Term &T) {
                  return T.Kind == Op::Load && T.Origin &&
                         areAlike(*T.Operands[0], *Write.Subject);
                })
          : nullptr;
  return Old ? Old->Origin : nullptr;
}

/// Whether \p Sum adds to \p Element, as `fmaf(a, b, Element)` does.
static bool addsTo(const Expr &Sum, const Expr &Element,
                   const ASTContext &Context) {
  const Expr *E = Sum.IgnoreParenImpCasts();
  if (const auto *Add = dyn_cast<BinaryOperator>(E))
    return Add->isAdditiveOp() &&
           (areSpelledAlike(*Add->getRHS(), Element, Context) ||
            areSpelledAlike(*Add->getLHS(), Element, Context));
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call && Call->getNumArgs() == 3 &&
         llvm::is_contained(
             {"fma", "fmaf", "__fma_rn", "__fmaf_rn", "__hfma", "__hfma2"},
             nameOf(Call->getDirectCallee())) &&
         areSpelledAlike(*Call->getArg(2), Element, Context);
}

/// Whether what \p S leaves in its element rests on what was there.
static bool accumulates(const Step &S) {
  if (S.What == Step::Atomic)
    return AtomicFunction::named(
               nameOf(cast<CallExpr>(S.At)->getDirectCallee()))
               ->Op != AtomicOp::Exch;
  // A load from a local at an unknown index is no term, so its text tells.
  const Function &F = *S.In->Runs;
  const auto *Store = dyn_cast<BinaryOperator>(S.At);
  if (const auto *Outer = dyn_cast_or_null<BinaryOperator>(F.parent(S.At));
      !Store && Outer && Outer->getLHS() == S.At)
    Store = Outer;
  return S.What == Step::Write &&
         (isa_and_nonnull<CompoundAssignOperator>(Store) || readBehind(S) ||
          (Store && Store->getOpcode() == BO_Assign &&
           addsTo(*Store->getRHS(), *Store->getLHS(),
                  F.decl().getASTContext())));
}

/// Whether the value that \p Read loads is stored under no further test, and is
/// not first shuffled. In `x = sums[lane]`, the shuffles that follow often
/// leave the unset lanes out, unless they reduce the whole warp. So does `s[t]
/// += s[t + 16]` in a whole warp, which is why a store to shared memory counts
/// only with \p InShared.
static bool matters(Unit &U, const Program &Code, const Step &Read,
                    bool InShared) {
  const SmallVector<const Step *> Before = Code.controlsOf(Read);
  const auto IsNoChoice = [](const Term &T) {
    return !T.Type.isBool() && T.Kind != Op::Select;
  };
  // In a reduction, fewer threads go on in each round, whatever the data are.
  const auto IsFixed = [](const Term &Test) {
    return !findIn(Test, [](const Term &T) {
      return T.Kind == Op::Load || T.Kind == Op::Uniform ||
             T.Kind == Op::BlockIndex;
    });
  };
  const auto IsNoChoiceOfData = [&](const Term &T) {
    return !T.Type.isBool() &&
           (T.Kind != Op::Select || IsFixed(*T.Operands[0]));
  };
  const auto IsOfTree = [&](const Step *Branch) {
    return llvm::is_contained(Before, Branch) || IsFixed(*Branch->Subject);
  };
  bool IsStored = false;
  for (const Step &S : Code.Steps) {
    const auto Takes = [&](TermTest Enters) {
      return S.Value && findUnder(*S.Value, Enters, [&](const Term &T) {
               return T.isLoadedBy(Read.At);
             });
    };
    if (S.What == Step::WarpCall && Takes([](const Term &) { return true; }))
      return reducesWholeWarp(U, S) && Takes(IsNoChoice);
    // An atomic has no term for what it adds.
    IsStored |= S.What == Step::Atomic && S.Memory == Step::Global &&
                S.In == Read.In && S.Guard == Read.Guard &&
                S.In->Runs->encloses(S.At, Read.At);
    IsStored = IsStored ||
               ((InShared || S.Memory == Step::Global) && Takes(IsNoChoice) &&
                llvm::includes(Before, Code.controlsOf(S))) ||
               (InShared && Read.Around && S.Around == Read.Around &&
                S.isSharedAccess() && Takes(IsNoChoiceOfData) &&
                llvm::all_of(Code.controlsOf(S), IsOfTree));
  }
  return IsStored;
}

/// Whether each use of \p Array is one of its elements, which is then a step or
/// is known to the lowering.
static bool isOnlyIndexed(Unit &U, const VarDecl &Array) {
  const Function *F = U.get<Values>().ownerOf(Array);
  if (!F || Array.hasInit() || !F->statementsOf<LambdaExpr>().empty() ||
      !U.context().getBaseElementType(Array.getType())->isArithmeticType())
    return false;
  return llvm::all_of(F->statementsOf<DeclRefExpr>(), [&](const Stmt *S) {
    if (cast<DeclRefExpr>(S)->getDecl() != &Array)
      return true;
    while (!cast<Expr>(S)->getType()->isArithmeticType() &&
           isa_and_nonnull<ImplicitCastExpr, ArraySubscriptExpr, ParenExpr>(
               F->parent(S)))
      S = F->parent(S);
    const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(F->parent(S));
    return isa<ArraySubscriptExpr>(S) &&
           ((Read && Read->getCastKind() == CK_LValueToRValue) ||
            isa_and_nonnull<BinaryOperator>(F->parent(S)));
  });
}

/// Whether the element of a local array that \p Read loads goes to global
/// memory, for each of the kernel's items. A queue in registers moves its unset
/// values on and drops them, and the host may rule out the other side of any
/// other test.
static bool isStoredForEachItem(const Program &Code, const Step &Read) {
  const Function &F = *Read.In->Runs;
  const auto KeepsIt = [](const Stmt *S) {
    const auto *Call = dyn_cast_or_null<CallExpr>(S);
    return isa_and_nonnull<Expr>(S) && !isa<AbstractConditionalOperator>(S) &&
           (!Call || isa<CXXOperatorCallExpr>(Call) ||
            Call->getType()->isRecordType());
  };
  const Stmt *Whole = Read.At;
  while (KeepsIt(F.parent(Whole)))
    Whole = F.parent(Whole);
  const auto IsOfItemsOrFixed = [](const Step *Branch) {
    const Term &Test = Branch->test();
    return (Test.Kind == Op::Less && isGridItem(*Test.Operands[0]) &&
            readsBlockIndex(*Test.Operands[0])) ||
           !findIn(Test, [](const Term &T) {
             return T.Kind == Op::Uniform || T.Kind == Op::Load;
           });
  };
  const Step *Write = std::find_if(
      &Read, Code.Steps.data() + Code.Steps.size(),
      [&](const Step &S) { return S.In != Read.In || S.What != Step::Read; });
  return Write != Code.Steps.data() + Code.Steps.size() &&
         Write->What == Step::Write && Write->Memory == Step::Global &&
         Write->In == Read.In && F.encloses(Whole, Write->At) &&
         llvm::all_of(Code.controlsOf(Read), IsOfItemsOrFixed);
}

namespace {

class UnsetFinder : public Observer {
public:
  UnsetFinder(Unit &U, const Program &Code, const BlockShape &Shape);

  bool hasWork() const { return !Objects.empty(); }
  [[nodiscard]] GapCause run() { return Run.run(*this); }
  std::vector<UnsetRead> found() const;

  bool IsPartial = false;

private:
  struct Object {
    /// The bytes that a plain write of any thread reaches, at any time.
    llvm::BitVector Set;
    /// Whether a write was not followed.
    bool IsLost = false;
    /// Whether any thread is likely to read it. A benchmark may only add to it.
    bool IsRead = false;
    llvm::BitVector Writers;
    llvm::MapVector<int64_t, UnsetRead> Reads;

    void set(int64_t Offset, int64_t Bytes) {
      IsLost |= Offset < 0 || Offset >= PastRow;
      if (IsLost)
        return;
      Set.resize(std::max<size_t>(Set.size(), Offset + Bytes));
      Set.set(Offset, Offset + Bytes);
    }
  };

  bool watches(const Step &S) const override { return Parts.contains(&S); }
  void visit(const Step &S, const Lanes &Active) override;
  void cut(const Step &Loop) override;
  /// In the last block, what the extra threads make of unset elements is mostly
  /// dropped. They are those that have set none.
  bool worksOnItem(const Object &Whole, unsigned Thread) const {
    return !IsPartial ||
           (Thread < Whole.Writers.size() && Whole.Writers[Thread]);
  }

  bool isOutput(const Step &S) {
    const auto [Entry, IsNew] = Outputs.try_emplace(&S);
    if (IsNew)
      Entry->second =
          S.What == Step::Read && matters(U, Code, S, /*InShared=*/false);
    return Entry->second;
  }

  Unit &U;
  const Program &Code;
  Simulator Run;
  llvm::DenseMap<const Step *, bool> Outputs;
  llvm::MapVector<const VarDecl *, Object> Objects;
  struct Part {
    Access Of;
    const VarDecl *Variable;
    bool Accumulates;
    /// False for a read whose value may be dropped.
    bool Counts;
  };
  llvm::DenseMap<const Step *, Part> Parts;
};

} // namespace

UnsetFinder::UnsetFinder(Unit &U, const Program &Code, const BlockShape &Shape)
    : U(U), Code(Code), Run(Code, Shape) {
  const ArrayRef All = Code.Accesses;
  // A pointer to shared memory may be written through in many unseen ways.
  const bool SeesShared =
      Code.Unfinished == GapCause::None &&
      llvm::none_of(Code.Steps,
                    [](const Step &S) {
                      return S.What == Step::Unseen ||
                             isa_and_nonnull<AsmStmt>(S.At);
                    }) &&
      llvm::none_of(Code.Frames,
                    [](const Frame &In) {
                      return !In.Runs->statementsOf<AsmStmt>().empty();
                    }) &&
      llvm::none_of(All, [](const Access &A) {
        return A.By->What != Step::Read &&
               (isa<CallExpr>(A.By->At) && A.By->What == Step::Write
                    ? A.By->isSharedAccess() &&
                          !isa<CXXOperatorCallExpr>(A.By->At)
                    : A.Base->Kind != Op::Shared && A.Base->Kind != Op::Local &&
                          A.Base->Kind != Op::Uniform &&
                          (A.By->isSharedAccess() ||
                           A.Base->Kind == Op::Unknown ||
                           (A.Base->Kind == Op::Load &&
                            A.Base->Operands[0]->MayBeShared)));
      });
  llvm::DenseMap<const VarDecl *, bool> IsFollowed;
  for (const Access &A : All) {
    const VarDecl *Variable = A.Base->Kind == Op::Shared
                                  ? A.Base->Variable
                                  : Code.Arrays.lookup(A.Base);
    if (!Variable)
      continue;
    const auto [Entry, IsNew] = IsFollowed.try_emplace(Variable);
    if (IsNew)
      Entry->second =
          A.Base->Kind == Op::Shared ? SeesShared : isOnlyIndexed(U, *Variable);
    if (!Entry->second)
      continue;
    const bool IsOfLocal =
        A.By->What == Step::Read && A.By->Memory == Step::Local;
    const bool Counts = !IsOfLocal || isStoredForEachItem(Code, *A.By);
    const Part &New = Parts[A.By] = {A, Variable, accumulates(*A.By), Counts};
    if (New.Accumulates || A.Base->Kind == Op::Shared || (IsOfLocal && Counts))
      Objects[Variable];
  }
  for (auto Entry = Parts.begin(); Entry != Parts.end(); ++Entry)
    if (!Objects.contains(Entry->second.Variable))
      Parts.erase(Entry);
  for (auto &[Variable, Whole] : Objects)
    for (const auto [Offset, Bytes] : Code.SetAtConstants.lookup(Variable))
      Whole.set(Offset, Bytes);
}

void UnsetFinder::cut(const Step &Loop) {
  for (const Step &S : ArrayRef(&Loop + 1, Code.Steps.data() + Loop.End))
    if (const auto Entry = Parts.find(&S); Entry != Parts.end() &&
                                           S.What != Step::Read &&
                                           !Entry->second.Accumulates)
      Objects[Entry->second.Variable].IsLost |=
          llvm::any_of(Entry->second.Of.Indices,
                       [&](const Term *Index) {
                         return Index->Level >= Loop.Subject->Level;
                       }) ||
          S.Guard->constant() != 1;
}

void UnsetFinder::visit(const Step &S, const Lanes &Active) {
  const auto Entry = Parts.find(&S);
  if (Entry == Parts.end())
    return;
  const auto &[Of, Variable, Accumulates, Counts] = Entry->second;
  Object &Whole = Objects[Variable];
  const bool Sets = S.What != Step::Read && !Accumulates;
  Whole.IsRead |= S.What == Step::Read && Active.highest() >= Maybe;
  if (Whole.IsLost || !Counts)
    return;
  const Lanes Offsets = Run.offsetOf(Of);
  const unsigned Threads =
      Offsets.isScalar() && Active.isScalar() ? 1 : Run.Shape.threads();
  Run.spend(Threads);
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    const int64_t At = Offsets[Thread];
    const bool IsKnown = At >= 0 && At < PastRow && !Offsets.IsAssumed;
    // Whatever bin the data choose, it is unset if all are.
    const bool IsAny = At == Lanes::Unknown && Accumulates;
    if (Sets && Active[Thread] > No) {
      Whole.IsLost |= !IsKnown;
      if (!IsKnown)
        return;
      Whole.set(At, S.Bytes);
      Whole.Writers.resize(Run.Shape.threads());
      Whole.Writers.set(Thread);
    } else if (!Sets && (IsKnown || IsAny) && worksOnItem(Whole, Thread) &&
               (Active[Thread] >= (S.Memory == Step::Local ? Likely : Yes) ||
                (Accumulates && Active[Thread] >= Maybe)) &&
               !Run.isInAssumedIteration()) {
      const auto [Known, IsNew] = Whole.Reads.try_emplace(
          IsAny ? -1 : At, UnsetRead{&S, Variable, -1, Thread, false});
      UnsetRead &Read = Known->second;
      Read.Accumulates |= Accumulates;
      // With a smaller size, a thread under a test would not add to it. That
      // is no excuse if the element surely goes to global memory.
      if (Active[Thread] < Yes && Accumulates)
        Read.Offset = -1;
      else if (!IsAny && (IsNew || (Read.Offset < 0 && S.isSharedAccess() &&
                                    isOutput(S))))
        Read.Offset = At;
    }
  }
}

std::vector<UnsetRead> UnsetFinder::found() const {
  std::vector<UnsetRead> All;
  llvm::SmallPtrSet<const Step *, 8> Asked;
  for (const auto &[Variable, Whole] : Objects) {
    const auto IsPlainWrite = [&, Variable = Variable](const auto &Entry) {
      return Entry.second.Variable == Variable &&
             Entry.first->What != Step::Read && !Entry.second.Accumulates;
    };
    const bool IsNeverSet =
        llvm::none_of(Parts, IsPlainWrite) && Whole.Set.empty();
    for (const UnsetRead &Read : llvm::make_second_range(Whole.Reads))
      if (!Whole.IsLost && Whole.IsRead && !Run.hasEnded() &&
          (Read.Offset < 0 || (!Run.Shape.IsKnown && Read.By->isSharedAccess())
               ? IsNeverSet
               : Read.Offset >= int64_t(Whole.Set.size()) ||
                     !Whole.Set[Read.Offset]) &&
          Asked.insert(Read.By).second &&
          // A tile's padding is often worked on, and then dropped.
          !(Read.Accumulates && IsPartial) &&
          (Read.By->What != Step::Read || Read.By->Memory == Step::Local ||
           matters(U, Code, *Read.By, Read.Thread == 0 || IsPartial))) {
        All.push_back(Read);
        break;
      }
  }
  return All;
}

std::vector<UnsetRead> unsetReadsOf(Unit &U, const Program &Code,
                                    const BlockShape &Shape, bool IsPartial) {
  UnsetFinder Finder(U, Code, Shape);
  Finder.IsPartial = IsPartial;
  if (!Finder.hasWork())
    return {};
  U.get<Gaps>().add({{&Code.root(), Finder.run()}});
  return Finder.found();
}

/// Whether what \p Read loads goes, whatever any test says, into a variable
/// that its loop carries or into memory.
static bool isUsedWhole(const Program &Code, const Step &Read) {
  const auto IsFromRead = [&](const Term *Value) {
    return Value && findUnder(
                        *Value,
                        [&](const Term &T) {
                          return T.Kind != Op::Select && T.Kind != Op::Phi;
                        },
                        [&](const Term &T) { return T.Origin == Read.At; });
  };
  const Step &Loop = Code.Steps[*Read.Around];
  return llvm::any_of(Loop.Phis,
                      [&](const Term *Phi) {
                        // `x = held[k]` alone is no sum.
                        return IsFromRead(Phi->Operands[1]) &&
                               findIn(*Phi->Operands[1],
                                      [&](const Term &T) { return &T == Phi; });
                      }) ||
         std::any_of(&Read, Code.Steps.data() + Loop.End, [&](const Step &S) {
           return S.Memory == Step::Global && S.Guard == Read.Guard &&
                  S.What == Step::Write && IsFromRead(S.Value);
         });
}

std::vector<SkippedSlots> skippedSlotsIn(Unit &U, const Program &Code) {
  llvm::MapVector<const VarDecl *, SmallVector<const Step *>> Writes, Reads;
  for (const Access &A : Code.Accesses)
    if (const VarDecl *Array = Code.Arrays.lookup(A.Base))
      (A.By->What == Step::Read ? Reads : Writes)[Array].push_back(A.By);
  const auto IsOpen = [](const Step *Branch) {
    return findIn(*Branch->Subject, [](const Term &T) {
      return T.Kind == Op::Uniform || T.Kind == Op::Load;
    });
  };
  std::vector<SkippedSlots> Found;
  for (const auto &[Array, All] : Writes) {
    const Step &Write = *All.front();
    if (All.size() > 1 || !Write.Around ||
        Code.SetAtConstants.contains(Array) || !isOnlyIndexed(U, *Array))
      continue;
    const SmallVector<const Step *> OfWrite = Code.controlsOf(Write);
    const Step *Start = &Code.Steps[*Write.Around];
    // The test is about the slot, and so changes with the loop.
    const auto *Test = llvm::find_if(OfWrite, [&](const Step *Branch) {
      return Branch > Start &&
             Branch->Subject->Level >= Start->Subject->Level && IsOpen(Branch);
    });
    for (const Step *Read : Test == OfWrite.end() ? SmallVector<const Step *>()
                                                  : Reads.lookup(Array))
      if (Read >= Code.Steps.data() + Start->End && Read->Around &&
          llvm::none_of(Code.controlsOf(*Read), [&](const Step *Branch) {
            return Branch > Start &&
                   (IsOpen(Branch) ||
                    Branch->Subject->UniformIn != Uniformity::Block);
          })) {
        Found.push_back({Read, *Test, Array, isUsedWhole(Code, *Read)});
        break;
      }
  }
  return Found;
}

static bool pointsInto(const Term *T, const ParameterPart &Pointer) {
  T = T ? &startOf(*T) : nullptr;
  // The first field of an accessor points to the data.
  return T && (Pointer.first->getType()->isRecordType()
                   ? T->Kind == Op::Part && T->Value == Pointer.second &&
                         T->Operands[0]->Variable == Pointer.first
                   : T->Variable == Pointer.first);
}

static bool mayWriteMemory(const Stmt *S) {
  const auto *Asm = dyn_cast<GCCAsmStmt>(S);
  return !Asm ||
         llvm::any_of(
             ptxInstructions(asmText(*Asm)), [](const PtxInstruction &Each) {
               return Each.Opcode == "call" ||
                      (!Each.Opcode.starts_with("ld") &&
                       llvm::any_of(Each.Operands, [](StringRef Operand) {
                         return Operand.starts_with("[");
                       }));
             });
}

/// Whether the steps show all that is done with the memory at \p Parameter. A
/// library's call, a loop's pointer or a choice hides it.
static bool isFollowed(const Program &Code, const ParameterPart &Parameter) {
  const auto IsFromParameter = [&](const Term *T) {
    return pointsInto(T, Parameter);
  };
  return llvm::none_of(Code.Pool.all(),
                       [&](const Term &T) {
                         return llvm::is_contained({Op::Part, Op::Derived,
                                                    Op::Phi, Op::Select},
                                                   T.Kind) &&
                                llvm::any_of(T.Operands, IsFromParameter) &&
                                !IsFromParameter(&T);
                       }) &&
         llvm::none_of(Code.Frames,
                       [](const Frame &In) {
                         return llvm::any_of(In.Runs->statementsOf<AsmStmt>(),
                                             mayWriteMemory);
                       }) &&
         llvm::none_of(Code.Steps, [&](const Step &S) {
           return S.What == Step::Unseen ||
                  (S.What == Step::Write && IsFromParameter(S.Value));
         });
}

const Step *inputReadFrom(Unit &U, const Program &Code,
                          const VarDecl &Parameter) {
  if (Code.Unfinished != GapCause::None || !isFollowed(Code, {&Parameter, 0}))
    return nullptr;
  // A loop over the earlier rounds does not run in the first.
  const auto MaySkip = [](const Step *Branch) {
    return findIn(*Branch->Subject,
                  [](const Term &T) { return T.Kind == Op::Load; }) ||
           !findIn(*Branch->Subject, isGridItem);
  };
  const Step *First = nullptr;
  for (const Step &S : Code.Steps) {
    if (!S.isAccess() || !pointsInto(S.Subject, {&Parameter, 0}))
      continue;
    if (S.What != Step::Read)
      return nullptr;
    if (!First && !Code.isOptional(S) &&
        llvm::none_of(Code.controlsOf(S), MaySkip) &&
        matters(U, Code, S, /*InShared=*/true))
      First = &S;
  }
  return First;
}

const Step *accumulationInto(const Program &Code, const VarDecl &Given,
                             int64_t Offset) {
  const ParameterPart Parameter{&Given, Offset};
  if (!isFollowed(Code, Parameter))
    return nullptr;
  const Step *First = nullptr;
  for (const Step &S : Code.Steps) {
    if (!S.isAccess() || S.What == Step::Read ||
        !pointsInto(S.Subject, Parameter))
      continue;
    // In `c[i] = beta * c[i] + sum`, beta may be 0.
    const auto IsScaled = [&] {
      return S.What == Step::Write && !isa<CompoundAssignOperator>(S.At) &&
             !isa_and_nonnull<CompoundAssignOperator>(S.In->Runs->parent(S.At));
    };
    // A flag may turn it off.
    const auto TestsArgument = [](const Step *Branch) {
      return !isLoop(Branch->At) &&
             Branch->Subject->UniformIn == Uniformity::Block &&
             !findIndex(*Branch->Subject, Op::BlockIndex, 0);
    };
    if (!isDraw(S) && (!accumulates(S) || IsScaled()))
      return nullptr;
    if (!First && llvm::none_of(Code.controlsOf(S), TestsArgument))
      First = &S;
  }
  return First;
}

const Step *markingOf(const Program &Code, const VarDecl &Given) {
  const ParameterPart Parameter{&Given, 0};
  const auto IsOfData = [](const Term &Value) {
    return findIn(Value, [](const Term &T) {
      return T.Kind == Op::Load && !T.isGlobalPointer() &&
             T.UniformIn != Uniformity::Block;
    });
  };
  ControlSearch DataTests(
      Code, [&](const Step *Branch) { return IsOfData(*Branch->Subject); });
  const Step *First = nullptr;
  for (const Step &S : Code.Steps) {
    if (!S.isAccess() || !pointsInto(S.Subject, Parameter))
      continue;
    First = First ? First : &S;
    if (S.What != Step::Write || !S.Value || !S.Value->constant() ||
        S.Value->constant() != First->Value->constant() ||
        !(IsOfData(*S.Subject) || DataTests.finds(S)) ||
        // Two ways to one element may be all ways.
        (&S != First && !IsOfData(*S.Subject) &&
         areAlike(*S.Subject, *First->Subject)))
      return nullptr;
  }
  return First && isFollowed(Code, Parameter) ? First : nullptr;
}

} // namespace cuda_tidy
