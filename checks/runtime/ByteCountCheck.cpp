// cuda-byte-count: something else than a number of bytes, or too many.
//
//   cudaMemcpy(device, floats.data(), floats.size(), cudaMemcpyHostToDevice);

#include "analysis/code/Syntax.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "runtime/ByteCounts.h"
#include "runtime/RuntimeCheck.h"
#include "runtime/SizeSpelling.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class ByteCountCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  struct Amount {
    const Event &Call;
    const Expr &Written;
    Product Parts;
    SmallVector<QualType, 2> Elements;
  };

  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
  void checkCount(Unit &U, const Amount &Bytes);
  void checkSize(Unit &U, const Amount &Bytes);
  void checkSum(Unit &U, const Amount &Bytes);
  void checkBounds(Unit &U, const Event &E);
  void checkGrowingBounds(Unit &U, const EventGraph &Own, const Event &E);
};

} // namespace

/// An array that one of the pointers is, and that has \p Count elements.
static const Expr *arrayOfLength(const Event &Call, int64_t Count,
                                 const ASTContext &Context) {
  for (const MemoryUse &Use : Call.Uses) {
    const Expr *Plain = Use.Written->IgnoreParenCasts();
    if (const auto *Array = Context.getAsConstantArrayType(Plain->getType());
        Array && int64_t(Context.getConstantArrayElementCount(Array)) == Count)
      return Plain;
  }
  return nullptr;
}

/// Whether `malloc` made a buffer of \p Call with the same wrong \p Amount. To
/// mend the call alone would overrun that buffer.
static bool sharesItsFault(Unit &U, const Event &Call, const Expr &Amount) {
  const auto Text = [&](const Expr &E) {
    return U.edits().text(E.IgnoreParenImpCasts()->getSourceRange());
  };
  return llvm::any_of(Call.Uses, [&](const MemoryUse &Use) {
    const Region *Origin = U.get<Origins>().of(Use.Where);
    if (!Origin || Origin->By != Allocator::Malloc)
      return false;
    const Region &Made = Origin->original();
    const auto *Allocation = dyn_cast<CallExpr>(Made.Site);
    if (!Allocation || Allocation->getNumArgs() == 0)
      return false;
    const Expr &Size = *Allocation->getArg(Allocation->getNumArgs() - 1);
    const Product Parts(U, *Made.In, Size);
    return Text(Size) == Text(Amount) ||
           llvm::any_of(Parts.Sizes, [&](const Expr *Part) {
             return Text(*Part) == Text(Amount);
           });
  });
}

void ByteCountCheck::checkCount(Unit &U, const Amount &Bytes) {
  const Event &Call = Bytes.Call;
  const ASTContext &Context = U.context();
  const QualType Element = Bytes.Elements.back();
  const std::optional<int64_t> Value =
      U.get<Values>().integer(*Call.In, {&Bytes.Written, {}});
  const Expr *Evidence =
      U.get<ElementCounts>().evidence(*Call.In, Bytes.Parts, Element);
  if (!Evidence && Value && !Bytes.Parts.HidesSize)
    Evidence = arrayOfLength(Call, *Value, Context);
  const bool SplitsElement =
      Value && Call.does(Action::Copies) &&
      llvm::all_of(Bytes.Elements, [&](QualType T) {
        return isNumber(T) && *Value % *sizeOf(T, Context) != 0;
      });
  if ((!Evidence && !SplitsElement) ||
      !reportOnce(Call, describe(Call) +
                            " wants bytes, but is given a number of '" +
                            nameOf(Element, Context) + "' elements"))
    return;
  const Expr &Plain = *Bytes.Written.IgnoreImpCasts();
  if (Evidence && Evidence != &Plain)
    note(Evidence->getBeginLoc(), "it counts elements here");
  const std::string Size = sizeText(U, Call, Element);
  if (Size.empty())
    return;
  const auto *Operation = dyn_cast<BinaryOperator>(&Plain);
  const bool BindsLoosely = isa<ConditionalOperator>(Plain) ||
                            (Operation && !Operation->isMultiplicativeOp());
  Fix Edits = Fix::ofCheckedCall();
  U.edits().surround(Edits, Plain.getSourceRange(), BindsLoosely ? "(" : "",
                     (BindsLoosely ? ") * " : " * ") + Size);
  if (sharesItsFault(U, Call, Plain))
    Edits.decline("the allocation is too small as well");
  suggest(Plain.getBeginLoc(), "multiply it by " + Size, Edits);
}

/// Whether \p Size measures one of the call's pointers, not what it points to.
static bool measuresPointer(const UnaryExprOrTypeTraitExpr &Size,
                            const Event &Call) {
  const auto Named = [](const Expr *E) -> const Decl * {
    return E ? E->IgnoreParenCasts()->getReferencedDeclOfCallee() : nullptr;
  };
  const Decl *Measured =
      Size.isArgumentType() ? nullptr : Named(Size.getArgumentExpr());
  const Expr *Result = Call.argument(Role::Result);
  return Measured && Size.getTypeOfArgument()->isPointerType() &&
         (Named(Result) == Measured ||
          llvm::any_of(Call.Uses, [&](const MemoryUse &Use) {
            return Named(Use.Written) == Measured;
          }));
}

static bool isQuotient(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary &&
         (Binary->getOpcode() == BO_Div || Binary->getOpcode() == BO_Shr);
}

static bool isVector(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getName() == "vector";
}

/// Whether the host's buffer was made for wider records on purpose, as in
/// `unsigned *words = (unsigned *)calloc(n, sizeof(State))`: the same function
/// allocates numbers like \p Element with the size of \p Measured.
static bool holdsWiderRecords(Unit &U, const Function &F, QualType Element,
                              QualType Measured) {
  const ASTContext &Context = U.context();
  // `sizeof(double)` for floats is what a change of precision leaves behind.
  if (!Element->isIntegerType() || !Measured->getAs<TypedefType>() ||
      !U.toolkit().isUserCode(
          Measured->getAs<TypedefType>()->getDecl()->getLocation()) ||
      sizeOf(Measured, Context) <= sizeOf(Element, Context))
    return false;
  return llvm::any_of(F.statementsOf<ExplicitCastExpr>(), [&](const Stmt *S) {
    const auto &Cast = *cast<ExplicitCastExpr>(S);
    const auto *Call =
        dyn_cast<CallExpr>(Cast.getSubExpr()->IgnoreParenImpCasts());
    return Call && Call->getType()->isVoidPointerType() &&
           Cast.getType()->isPointerType() &&
           Context.hasSameUnqualifiedType(Cast.getType()->getPointeeType(),
                                          Element) &&
           llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
             const Product Parts(U, F, *Argument);
             return Parts.Sizes.size() == 1 &&
                    Context.hasSameType(Parts.Sizes[0]->getTypeOfArgument(),
                                        Measured);
           });
  });
}

/// Whether \p Call allocates words that hold narrower numbers: the function
/// copies \p Measured into words like \p Element.
static bool holdsPackedNumbers(Unit &U, const Event &Call, QualType Element,
                               QualType Measured) {
  const auto Packs = [&](const Event &E) {
    const SmallVector<QualType, 2> Types =
        E.does(Action::Copies) ? elementTypes(E) : SmallVector<QualType, 2>();
    return Types.size() == 2 &&
           U.context().hasSameUnqualifiedType(Types[0], Element) &&
           U.context().hasSameUnqualifiedType(Types[1], Measured);
  };
  return Call.does(Action::Allocates) && Element->isUnsignedIntegerType() &&
         !Measured->isIntegerType() &&
         llvm::any_of(U.get<EventGraphs>().of(*Call.In)->events(), Packs);
}

/// Whether \p Call copies into `&vector`, a local with no initial value, and
/// other code uses more of it than its first component.
static bool isForWholeVariable(const Event &Call) {
  const Expr *Target = Call.does(Action::Copies)
                           ? addressedBy(*Call.Uses.front().Written)
                           : nullptr;
  const VarDecl *Whole = Target ? variableIn(*Target) : nullptr;
  if (!Whole || !Whole->isLocalVarDecl() ||
      (Whole->getInit() &&
       Whole->getInit()->getSourceRange() != Whole->getLocation()))
    return false;
  return llvm::any_of(
      Call.In->statementsOf<DeclRefExpr>(), [&](const Stmt *Name) {
        const auto *Part = dyn_cast_or_null<MemberExpr>(Call.In->parent(Name));
        const auto *Field =
            Part ? dyn_cast<FieldDecl>(Part->getMemberDecl()) : nullptr;
        return cast<DeclRefExpr>(Name)->getDecl() == Whole &&
               !isa_and_nonnull<UnaryOperator>(Call.In->parent(Name)) &&
               Call.In->position(Name) > Call.In->position(Call.At) &&
               (!Field || Field->getFieldIndex() > 0);
      });
}

void ByteCountCheck::checkSize(Unit &U, const Amount &Bytes) {
  const Event &Call = Bytes.Call;
  const ASTContext &Context = U.context();
  const UnaryExprOrTypeTraitExpr &Size = *Bytes.Parts.Sizes.front();
  const QualType Measured = Size.getTypeOfArgument().getNonReferenceType();
  const std::optional<int64_t> Own = sizeOf(Measured, Context);
  if (Own.value_or(0) == 0 || Measured->isArrayType() || Measured->isCharType())
    return;
  const auto Fits = [&](QualType Element) {
    const int64_t Wanted = *sizeOf(Element, Context);
    // `cudaMalloc(&count, sizeof(count))` is enough for one wide counter.
    const bool MayBeCounter =
        Call.does(Action::Allocates) && Element->isIntegerType();
    if (measuresPointer(Size, Call) && !Element->isPointerType() &&
        (Wanted != *Own || (Bytes.Parts.Counts.empty() && !MayBeCounter)))
      return false;
    if (Wanted == *Own || Wanted == 1)
      return true;
    // `n * 2 * sizeof(float)` for pairs of floats.
    if (llvm::any_of(Bytes.Parts.Counts, [&](const Expr *Count) {
          return Wanted % *Own == 0 &&
                 U.get<Values>().integer(*Call.In, {Count, {}}) ==
                     Wanted / *Own;
        }))
      return true;
    // `n / 2 * sizeof(uint64_t)` for pairs of words.
    if (*Own > Wanted && llvm::any_of(Bytes.Parts.Counts, isQuotient))
      return true;
    // Room for `n` such pairs is too much at worst.
    if (Call.does(Action::Allocates) && Element->isIntegerType() &&
        Measured->isIntegerType() && *Own == 2 * Wanted)
      return true;
    if (holdsWiderRecords(U, *Call.In, Element, Measured) ||
        holdsPackedNumbers(U, Call, Element, Measured))
      return true;
    if ((isNumber(Element) && isNumber(Measured)) || Element->isPointerType() ||
        Measured->isPointerType() || isVector(Measured))
      return false;
    // The count may be one of components, or of groups of elements.
    if (isMadeOf(Element, Measured, Context))
      return !U.get<ElementCounts>().evidence(*Call.In, Bytes.Parts, Element) &&
             !(Bytes.Parts.Counts.empty() && isNumber(Measured) &&
               isForWholeVariable(Call));
    return *Own > Wanted;
  };
  const QualType Element = Bytes.Elements.back();
  if (llvm::any_of(Bytes.Elements, Fits) ||
      !reportOnce(Call, describe(Call) + " counts with the size of " +
                            (Measured->isPointerType()
                                 ? "a pointer"
                                 : "'" + nameOf(Measured, Context) + "'") +
                            ", but the elements are '" +
                            nameOf(Element, Context) + "'"))
    return;
  // A count in a variable may serve other buffers too.
  const std::string Right = sizeText(U, Call, Element);
  if (Right.empty() || !Call.In->encloses(&Bytes.Written, &Size) ||
      (Bytes.Parts.Counts.empty() && !isNumber(Measured)))
    return note(Size.getBeginLoc(), "this is " + Twine(*Own) + " bytes");
  Fix Edits = Fix::ofCheckedCall();
  U.edits().replace(Edits, Size.getSourceRange(), Right);
  if (sharesItsFault(U, Call, Size))
    Edits.decline("the allocation is too small as well");
  suggest(Size.getBeginLoc(), "use " + Right, Edits);
}

void ByteCountCheck::checkSum(Unit &U, const Amount &Bytes) {
  const QualType Element = Bytes.Elements.back();
  const Expr *Bare =
      Bytes.Parts.Sizes.empty() && Bytes.Parts.Counts.size() == 1 &&
              llvm::all_of(Bytes.Elements,
                           [&](QualType T) {
                             return sizeOf(T, U.context()) ==
                                    sizeOf(Element, U.context());
                           })
          ? U.get<ElementCounts>().unscaledAddend(
                *Bytes.Call.In, *Bytes.Parts.Counts.front(), Element,
                /*NeedsWhole=*/Bytes.Call.does(Action::Copies))
          : nullptr;
  if (Bare && reportOnce(Bytes.Call,
                         describe(Bytes.Call) +
                             " is given a sum of bytes and of a number of '" +
                             nameOf(Element, U.context()) + "' elements"))
    note(Bare->getBeginLoc(),
         "'sizeof' does not multiply this; parentheses may be missing");
}

/// The bytes that are left from \p Use to the end of its memory, if known and
/// fewer than \p E wants.
static std::optional<int64_t> tooLittleRoom(Unit &U, const Event &E,
                                            size_t Index, int64_t Wanted) {
  Address Start = E.Uses[Index].Where;
  if (E.Api->find(Index == 0 ? Role::ToSymbol : Role::FromSymbol))
    Start = Start.plus(U.get<Values>().integer(*E.source().In,
                                               {E.argument(Role::Offset), {}}));
  if (!Start.isExact() || !Start.Base->Bytes || Start.Offset < 0)
    return std::nullopt;
  const int64_t Room = *Start.Base->Bytes - Start.Offset;
  return Room < Wanted ? std::optional(std::max<int64_t>(Room, 0))
                       : std::nullopt;
}

void ByteCountCheck::checkBounds(Unit &U, const Event &E) {
  const std::optional<int64_t> Wanted =
      U.get<Values>().integer(*E.source().In, {E.argument(Role::Bytes), {}});
  for (size_t Index = 0; Wanted > 0 && Index < E.Uses.size(); ++Index) {
    const auto Room = [&](const Event &Seen) {
      return tooLittleRoom(U, Seen, Index, *Wanted);
    };
    if (isOwnFault(E,
                   [&](const Event &Seen) { return Room(Seen).has_value(); }) &&
        reportOnce(E, describe(E) + " is given " + Twine(*Wanted) +
                          " bytes, but its " +
                          (Index == 0 ? "destination" : "source") + " has " +
                          Twine(*Room(E))))
      noteOrigin(U, E.Uses[Index]);
  }
}

/// A number of elements, and the size of one.
using Shifted = std::pair<const Expr *, int64_t>;

/// The `n` of `p + n` or `&p[n]`, if only the allocation \p Made sets `p`.
static Shifted shiftFromStart(Unit &U, const Event &Made, const Expr &Pointer) {
  const Expr *E = Pointer.IgnoreParenCasts(), *Base = nullptr, *Count = nullptr;
  if (const auto *Sum = dyn_cast<BinaryOperator>(E);
      Sum && Sum->getOpcode() == BO_Add)
    std::tie(Base, Count) = std::pair(Sum->getLHS(), Sum->getRHS());
  else if (const auto *Taken = dyn_cast<UnaryOperator>(E);
           Taken && Taken->getOpcode() == UO_AddrOf)
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Taken->getSubExpr()))
      std::tie(Base, Count) = std::pair(Element->getBase(), Element->getIdx());
  const VarDecl *Start = Base && Base->getType()->isPointerType()
                             ? variableIn(*Base->IgnoreParenCasts())
                             : nullptr;
  if (!Start || !Start->isLocalVarDecl())
    return {};
  const auto Changes = U.get<Values>().changesOf(*Start);
  const auto Size = sizeOf(Base->getType()->getPointeeType(), U.context());
  return Size && Changes.size() == 1 && Made.In->encloses(Made.At, Changes[0])
             ? Shifted(Count, *Size)
             : Shifted();
}

/// The same where both sizes grow with one count, as `n` and `n + 1` do.
void ByteCountCheck::checkGrowingBounds(Unit &U, const EventGraph &Own,
                                        const Event &E) {
  for (const auto [Index, Use] : llvm::enumerate(E.Uses)) {
    const Region *Block = Use.Where.Base;
    const Event *Made = Block && Block->What == Region::Allocation &&
                                !Block->Original && !Block->Bytes
                            ? Own.endOf(*Block->Site)
                            : nullptr;
    if (E.Inner || !Made || !Made->does(Action::Allocates))
      continue;
    const auto [Shift, Scale] = Use.Where.Is == Address::Somewhere
                                    ? shiftFromStart(U, *Made, *Use.Written)
                                    : Shifted();
    if (!Use.Where.isExact() && !Shift)
      continue;
    const auto BytesFor = [&, Offset = Use.Where.Offset, Shift = Shift,
                           Scale = Scale](int64_t Count) {
      HostNumbers Numbers(U, *E.In, Count);
      const auto Size =
          Numbers.of({Made->argument(Role::Bytes), {}}, /*MayChoose=*/true);
      const auto Wanted = Numbers.of({E.argument(Role::Bytes), {}});
      const std::optional<int64_t> Start =
          Shift ? Numbers.of({Shift, {}}) : Offset;
      return Size && Wanted && Start && Numbers.chosen() <= 1
                 ? std::pair(*Wanted, *Size - *Start * (Shift ? Scale : 1))
                 : std::pair<int64_t, int64_t>();
    };
    constexpr int64_t Count = 1024;
    const auto [Wanted, Room] = BytesFor(Count);
    const auto [WantedForMore, RoomForMore] = BytesFor(1024 * Count);
    if (Wanted > Room && WantedForMore > RoomForMore &&
        (WantedForMore > Wanted || (Shift && RoomForMore == Room)) &&
        Facts(U, Facts::AsSize)
                .of(*E.In, {E.argument(Role::Bytes), {}})
                .Range.Highest >= WantedForMore &&
        reportOnce(E, describe(E) + " runs past the end of its " +
                          (Index == 0 ? "destination" : "source"))) {
      note(E.At->getBeginLoc(),
           (WantedForMore > Wanted
                ? "for a count of " + std::to_string(Count) + ", "
                : "") +
               "it is given " + Twine(Wanted) + " bytes of " + Twine(Room));
      noteOrigin(U, Use);
    }
  }
}

/// Whether \p Bytes is the `numel` of a tensor whose untyped data \p E is
/// given, and the function shows elsewhere that they are wider than bytes.
static bool countsTensor(Unit &U, const Event &E, const Expr &Bytes) {
  Tensors &All = U.get<Tensors>();
  const Expr *Count = U.get<Values>().source(*E.In, {&Bytes, {}});
  const VarDecl *Tensor = frameworkCalledBy(Count) == Framework::Count
                              ? variableIn(*objectOf(*cast<CallExpr>(Count)))
                              : nullptr;
  if (!Tensor || llvm::none_of(E.Uses, [&](const MemoryUse &Use) {
        const auto Data = All.dataBehind({E.In, Use.Written});
        return Data && Data->variable() == Tensor;
      }))
    return false;
  return llvm::any_of(All.callsOn(*Tensor), [&](const Use &Data) {
    return All.effectOf(Data.At) == Framework::Data &&
           sizeOf(Data.At->getType()->getPointeeType(), U.context()) > 1;
  });
}

void ByteCountCheck::checkEvent(Unit &U, const EventGraph &Own,
                                const Event &E) {
  const std::optional<unsigned> Index =
      E.Api ? E.Api->find(Role::Bytes, Role::RowBytes) : std::nullopt;
  if (!Index)
    return;
  const Expr &Written = *E.call().getArg(*Index);
  const Amount Bytes{E, Written, {U, *E.source().In, Written}, elementTypes(E)};
  if (!E.Inner && !Bytes.Elements.empty() && !Bytes.Parts.HidesSize) {
    // `n * sizeof(char)` is `n`. With a constant, that many bytes are meant.
    const auto IsOne = [&](const UnaryExprOrTypeTraitExpr *Size) {
      return Size->getTypeOfArgument()->isCharType() &&
             !U.get<Values>().integer(*E.In, {&Written, {}});
    };
    if (Bytes.Parts.Sizes.size() == 1 && !IsOne(Bytes.Parts.Sizes[0]))
      checkSize(U, Bytes);
    else if (llvm::all_of(Bytes.Parts.Sizes, IsOne) &&
             llvm::all_of(Bytes.Elements, [&](QualType T) {
               return sizeOf(T, U.context()) > 1;
             }))
      checkCount(U, Bytes);
  }
  if (!E.Inner && !Bytes.Elements.empty())
    checkSum(U, Bytes);
  if (!E.Inner && Bytes.Elements.empty() && countsTensor(U, E, Written))
    reportOnce(E, describe(E) + " wants bytes, but is given the number of a "
                                "tensor's elements");
  checkBounds(U, E);
  checkGrowingBounds(U, Own, E);
}

std::unique_ptr<tidy::ClangTidyCheck>
createByteCountCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<ByteCountCheck>(Name, Context);
}

} // namespace cuda_tidy
