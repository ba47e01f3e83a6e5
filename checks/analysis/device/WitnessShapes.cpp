#include "analysis/device/WitnessShapes.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Padding.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/tensors/Shapes.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace cuda_tidy {

std::optional<Sides> sidesOf(HostNumbers &Numbers, const Operand &Size,
                             const Extent &Most, bool MayChoose) {
  Sides All{};
  for (const auto [Axis, Side, Limit] : llvm::enumerate(All, Most)) {
    const int64_t Value = Numbers.of(sideOf(Size, Axis), MayChoose).value_or(0);
    if (Value < 1 || Value > int64_t(Limit))
      return std::nullopt;
    Side = Value;
  }
  return All;
}

BlockShape shapeOf(const Launch &L, const Function &Kernel, Sides Block,
                   std::optional<Sides> Grid, HostNumbers &Numbers) {
  BlockShape Shape{Block, /*IsKnown=*/true};
  Shape.Grid = Grid.value_or(Sides{});
  for (const auto [Own, Declared] :
       llvm::zip(Kernel.decl().parameters(), L.Kernel->parameters())) {
    const Operand Argument{L.argument(*Declared), {}};
    if (Own->getType()->isIntegralOrEnumerationType())
      if (const auto Value = Numbers.of(Argument))
        Shape.Given[Own] = Value;
    const RecordDecl *Record = Own->getType()->getAsRecordDecl();
    if (!Record || !Record->isStruct() || !Record->isCompleteDefinition() ||
        Record->isInvalidDecl())
      continue;
    const ASTContext &Context = Record->getASTContext();
    for (const FieldDecl *Field : Record->fields())
      if (Field->getType()->isIntegerType() && !Field->isBitField() &&
          Field->getIdentifier())
        if (const auto Value = Numbers.of(fieldOf(*L.In, Argument, *Field)))
          Shape.Fields[{Own, Context.getFieldOffset(Field) /
                                 Context.getCharWidth()}] = *Value;
  }
  return Shape;
}

/// The size of the tensor whose data \p Pointer asks for, if it does.
static std::optional<int64_t> tensorBytes(Unit &U, HostNumbers &Numbers,
                                          const Use &Pointer) {
  const std::optional<DataUse> Taken = U.get<Tensors>().dataBehind(Pointer);
  const CallExpr *Data = Taken ? Taken->Call : nullptr;
  if (!Data || Data->getType()->isVoidPointerType())
    return std::nullopt;
  const auto Extents = extentsOf(U, Taken->tensor());
  std::optional<int64_t> Bytes =
      Extents.empty() ? std::nullopt
                      : sizeOf(Data->getType()->getPointeeType(), U.context());
  for (const Expr *Extent : Extents) {
    const std::optional<int64_t> Count = Numbers.of({Extent, {}});
    Bytes = Bytes && Count ? llvm::checkedMul(*Bytes, *Count) : std::nullopt;
  }
  return Bytes;
}

/// The variable whose elements \p Block is, if it is a local vector that is
/// made with a size and keeps it.
static const VarDecl *fixedVectorOf(const Function &F, const Region &Block) {
  const VarDecl *Vector = Block.deviceVector();
  const auto *Made =
      Vector && Vector->hasLocalStorage() && Vector->getInit()
          ? dyn_cast<CXXConstructExpr>(Vector->getInit()->IgnoreImplicit())
          : nullptr;
  const auto MayResize = [&](const Stmt *Name) {
    if (cast<DeclRefExpr>(Name)->getDecl() != Vector)
      return false;
    // `data()`, `begin()` and `size()` take nothing, and return something.
    const CXXMemberCallExpr *Call = methodCallOn(F, *Name);
    return !isOnlyRead(F, *cast<Expr>(Name)) &&
           (!Call || Call->getNumArgs() > 0 || Call->getType()->isVoidType());
  };
  // `assert(v.size() % 256 == 0)` allows only some counts.
  return Made && Made->getNumArgs() > 0 && remainderTestsOf(F).empty() &&
                 Made->getArg(0)->getType()->isIntegerType() &&
                 Vector->getParentFunctionOrMethod() == &F.decl() &&
                 llvm::none_of(F.statementsOf<DeclRefExpr>(), MayResize)
             ? Vector
             : nullptr;
}

static std::optional<int64_t> vectorBytes(Unit &U, HostNumbers &Numbers,
                                          const VarDecl &Vector) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Vector.getType()->getAsRecordDecl());
  if (!Class || Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return std::nullopt;
  const auto &Made =
      *cast<CXXConstructExpr>(Vector.getInit()->IgnoreImplicit());
  const std::optional<int64_t> Count = Numbers.of({Made.getArg(0), {}}),
                               Bytes = sizeOf(
                                   Class->getTemplateArgs()[0].getAsType(),
                                   U.context());
  return Count && Bytes ? llvm::checkedMul(*Count, *Bytes) : std::nullopt;
}

void addBuffers(Unit &U, HostNumbers &Numbers, Witness &W) {
  const Launch &L = *W.From;
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return;
  for (const MemoryUse &Use : Start->Uses) {
    if (!Use.Where.isExact() || Use.Parameter >= L.Kernel->getNumParams())
      continue;
    const VarDecl *Parameter =
        U.code().find(L.Kernel)->decl().getParamDecl(Use.Parameter);
    const Region &Block = *Use.Where.Base;
    const bool IsPointer = Use.Written->getType()->isPointerType();
    if (const std::optional<int64_t> Bytes =
            W.Count != 0 && IsPointer
                ? tensorBytes(U, Numbers, {L.In, Use.Written})
                : std::nullopt;
        Bytes > 0 && Bytes <= INT32_MAX)
      W.Buffers[{Parameter, Use.Offset}] = {
          *Bytes, 0, Block.Site ? Block.Site : Use.Written};
    else if (IsPointer &&
             llvm::is_contained({Region::Tensor, Region::Given, Region::Opaque},
                                Block.What) &&
             !mayBePaddedElsewhere(U, L, Use))
      W.Foreign.push_back(Parameter);
    if (const VarDecl *Vector =
            W.Count != 0 ? fixedVectorOf(*L.In, Block) : nullptr)
      if (const std::optional<int64_t> Bytes = vectorBytes(U, Numbers, *Vector);
          Bytes > 0 && Bytes <= INT32_MAX)
        W.Buffers[{Parameter, Use.Offset}] = {
            *Bytes - Use.Where.Offset, Use.Where.Offset, Vector->getInit()};
    if (Block.What != Region::Allocation || (Block.Bytes && W.Count != 0))
      continue;
    std::optional<int64_t> Bytes = Block.Bytes;
    if (const Event *Made = Own->endOf(*Block.Site);
        !Bytes && !Block.Original && Made && Made->does(Action::Allocates))
      Bytes = Numbers.of({Made->argument(Role::Bytes), {}});
    if (Bytes > 0 && Bytes <= INT32_MAX)
      W.Buffers[{Parameter, Use.Offset}] = {*Bytes - Use.Where.Offset,
                                            Use.Where.Offset, Block.Site};
  }
}

} // namespace cuda_tidy
