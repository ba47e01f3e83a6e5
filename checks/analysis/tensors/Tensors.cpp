#include "analysis/tensors/Tensors.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Values.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;

namespace cuda_tidy {

/// What \p Call only hands on, as `std::move(t)` and `*optional` do; or null.
static const Expr *handedOnBy(const CallExpr &Call) {
  if (Call.isCallToStdMove())
    return Call.getArg(0);
  const Expr *Object = objectOf(Call);
  const QualType Result = Call.getType();
  return Object && explicitArguments(Call).empty() &&
                 frameworkOf(Object->IgnoreImpCasts()->getType()) ==
                     Framework::TensorHolder &&
                 isTensor(Result->isPointerType() ? Result->getPointeeType()
                                                  : Result)
             ? Object
             : nullptr;
}

const Expr *plainTensor(const Expr &Written) {
  for (const Expr *E = &Written;;) {
    const Expr *Inner = E->IgnoreParenCasts()->IgnoreImplicit();
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Inner);
        Made && Made->getNumArgs() > 0 &&
        (Made->getConstructor()->isCopyOrMoveConstructor() ||
         (isTensor(Made->getType()) && isTensor(Made->getArg(0)->getType()))))
      Inner = Made->getArg(0);
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Inner))
      Inner = Default->getExpr();
    else if (const auto *Call = dyn_cast<CallExpr>(Inner))
      Inner = handedOnBy(*Call) ? handedOnBy(*Call) : Inner;
    if (Inner == E)
      return E;
    E = Inner;
  }
}

const VarDecl *variableIn(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(plainTensor(E));
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

const Expr &withoutOffset(const Expr &E) {
  const auto *Sum = dyn_cast<BinaryOperator>(E.IgnoreParenCasts());
  return Sum && Sum->isAdditiveOp() &&
                 Sum->getLHS()->getType()->isPointerType() &&
                 Sum->getType()->isPointerType()
             ? withoutOffset(*Sum->getLHS())
             : *E.IgnoreParenCasts();
}

const Expr *operandOf(const CallExpr &Call) {
  if (const Expr *Object = objectOf(Call))
    if (const QualType Type = Object->getType();
        isTensor(Type->isPointerType() ? Type->getPointeeType() : Type))
      return Object;
  for (const Expr *Argument : Call.arguments())
    if (isTensor(Argument->getType()) && !isa<CXXDefaultArgExpr>(Argument))
      return Argument;
  return nullptr;
}

const DeclRefExpr *DataUse::name() const {
  const Expr *Tensor = plainTensor(*tensor().At);
  if (frameworkCalledBy(Tensor) == Framework::MakesDense)
    Tensor = operandOf(*cast<CallExpr>(Tensor));
  return Tensor ? dyn_cast<DeclRefExpr>(plainTensor(*Tensor)) : nullptr;
}

bool mentions(const Stmt *Root, const VarDecl &Variable) {
  bool IsFound = false;
  walk(Root, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Named = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    // `TensorArg input_arg{input, "input", 1};`
    IsFound |= Named == &Variable ||
               (Named && Named->getInit() &&
                frameworkOf(Named->getType()) == Framework::TensorHolder &&
                variableIn(*Named->getInit()) == &Variable);
    return !IsFound;
  });
  return IsFound;
}

Tensors::Tensors(Unit &U) : U(U), Text(U.get<Nests>()) {
  Preprocessor &PP = U.preprocessor();
  IsExtension =
      PP.isMacroDefined(TorchExtensionMacro) ||
      llvm::any_of(
          U.code().functions(),
          [](const Function &F) { return handlesTensors(F.decl()); }) ||
      llvm::any_of(PP.getHeaderSearchInfo().search_dir_range(),
                   [&](const DirectoryLookup &Folder) {
                     return PP.getFileManager().getVirtualFileSystem().exists(
                         Folder.getName() + "/" + TorchStream.Header);
                   });
}

SmallVector<DataUse> Tensors::dataIn(const Function &F) {
  SmallVector<DataUse> Found;
  for (const auto [In, At] : Text.all<CallExpr>(F))
    if (givesData(frameworkCalledBy(At)) && operandOf(*cast<CallExpr>(At)))
      Found.push_back({In, cast<CallExpr>(At)});
  return Found;
}

void Tensors::index(const Function &Outermost) {
  if (!Indexed.insert(&Outermost).second)
    return;
  for (const Use &Place : Text.all<CallExpr>(Outermost)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    SmallVector<const Expr *> Given(explicitArguments(Call));
    if (const Expr *Object = objectOf(Call))
      Given.push_back(Object);
    for (const Expr *Operand : Given)
      if (const VarDecl *Variable = variableIn(*Operand);
          Variable && !handedOnBy(Call))
        Calls[Variable].push_back(Place);
  }
}

ArrayRef<Use> Tensors::callsOn(const VarDecl &Variable) {
  const Function *Owner = U.get<Values>().ownerOf(Variable);
  if (!Owner)
    return {};
  index(outermostOf(*Owner));
  return Calls[&Variable];
}

/// Whether \p Call is given \p Variable to put another value in, as `std::tie`
/// is. A function that only writes a tensor's elements looks the same, so the
/// user's own count only if the variable has no tensor yet.
static bool mayRebind(const CallExpr &Call, const VarDecl &Variable) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Initial =
      Variable.getInit()
          ? dyn_cast<CXXConstructExpr>(plainTensor(*Variable.getInit()))
          : nullptr;
  return Callee &&
         (Callee->isInStdNamespace() ||
          (Initial && Initial->getNumArgs() == 0)) &&
         llvm::any_of(explicitArguments(Call), [&](const Expr *Argument) {
           return isa<DeclRefExpr>(Argument) &&
                  variableIn(*Argument) == &Variable &&
                  !Argument->getType().isConstQualified() &&
                  (!Callee->isInStdNamespace() ||
                   llvm::is_contained({"tie", "swap"}, nameOf(Callee)));
         });
}

static bool assigns(const Expr &Call, const VarDecl &Variable) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  return Operator && Operator->getOperator() == OO_Equal &&
         variableIn(*Operator->getArg(0)) == &Variable;
}

/// Holds for `options = options.dtype(kFloat)`.
static bool keepsDevice(const CallExpr &Assignment, const VarDecl &Options) {
  const auto *Value = dyn_cast<CallExpr>(plainTensor(*Assignment.getArg(1)));
  return frameworkCalledBy(Value) == Framework::KeepsDevice &&
         objectOf(*Value) && variableIn(*objectOf(*Value)) == &Options;
}

bool Tensors::keepsItsShape(const VarDecl &Tensor) {
  // `t = t.contiguous();`
  const auto OnlyMakesDense = [&](const Expr &Assignment) {
    const auto *Value =
        dyn_cast<CallExpr>(plainTensor(*cast<CallExpr>(Assignment).getArg(1)));
    return frameworkCalledBy(Value) == Framework::MakesDense &&
           operandOf(*Value) && variableIn(*operandOf(*Value)) == &Tensor;
  };
  return U.get<Values>().ownerOf(Tensor) &&
         llvm::none_of(callsOn(Tensor), [&](const Use &Call) {
           return frameworkCalledBy(Call.At) == Framework::Resizes ||
                  (assigns(*Call.At, Tensor) && !OnlyMakesDense(*Call.At)) ||
                  mayRebind(*cast<CallExpr>(Call.At), Tensor);
         });
}

std::optional<Use> Tensors::valueOf(const Use &Name) {
  const VarDecl &Variable = *variableIn(*Name.At);
  const Function *Owner = U.get<Values>().ownerOf(Variable);
  if (!Owner || (!Variable.getType().getNonReferenceType()->isRecordType() &&
                 !U.get<Values>().changesOf(Variable).empty()))
    return std::nullopt;
  std::optional<Use> Last;
  for (const Use &Place : callsOn(Variable)) {
    if (mayRebind(*cast<CallExpr>(Place.At), Variable))
      return std::nullopt;
    if (!assigns(*Place.At, Variable) ||
        keepsDevice(*cast<CallExpr>(Place.At), Variable))
      continue;
    // One that comes later may reach it by a loop.
    if (!Text.covers(Place, Name))
      return std::nullopt;
    if (Text.precedes(Place, Name))
      Last = {Place.In, cast<CallExpr>(Place.At)->getArg(1)};
  }
  if (Last || isa<ParmVarDecl>(Variable))
    return Last.value_or(Use{Owner, nullptr});
  return Variable.getInit() ? std::optional(Use{Owner, Variable.getInit()})
                            : std::nullopt;
}

SmallVector<Use> Tensors::choicesOf(const Use &Name) {
  const VarDecl &Variable = *variableIn(*Name.At);
  const auto *Initial = dyn_cast_or_null<CXXConstructExpr>(Variable.getInit());
  SmallVector<Use> All;
  if (!Initial || Initial->getNumArgs() > 0 || isa<ParmVarDecl>(Variable))
    return All;
  for (const Use &Place : callsOn(Variable)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    if (!assigns(Call, Variable))
      continue;
    // Such an assignment may replace what another has put there.
    if (mentions(Call.getArg(1), Variable) || Text.covers(Place, Name))
      return {};
    if (Text.precedes(Place, Name))
      All.push_back({Place.In, Call.getArg(1)});
  }
  return All;
}

/// What the last assignment gives, if it is under a branch and each run of it
/// leads to \p Name.
std::optional<Use> Tensors::valueOnOnePath(const Use &Name) {
  const VarDecl &Variable = *variableIn(*Name.At);
  const Use *Last = nullptr;
  for (const Use &Place : callsOn(Variable)) {
    if (mayRebind(*cast<CallExpr>(Place.At), Variable))
      return std::nullopt;
    Last = assigns(*Place.At, Variable) ? &Place : Last;
  }
  if (!Last || !Text.precedes(*Last, Name) || !Text.covers(Name, *Last) ||
      llvm::any_of(Last->In->statementsOf<ReturnStmt>(), [&](const Stmt *S) {
        return Text.precedes(*Last, {Last->In, S}) &&
               Text.precedes({Last->In, S}, Name);
      }))
    return std::nullopt;
  return Use{Last->In, cast<CallExpr>(Last->At)->getArg(1)};
}

std::optional<Use> Tensors::sourceOf(Use Value) {
  for (unsigned Step = 0; Step < budget::ValueDepth; ++Step) {
    Value.At = plainTensor(*Value.At);
    if (!variableIn(*Value.At))
      return Value;
    const std::optional<Use> Earlier = valueOf(Value);
    if (!Earlier || !Earlier->At)
      return Earlier ? std::optional(Value) : std::nullopt;
    Value = *Earlier;
  }
  return std::nullopt;
}

Framework Tensors::effectOf(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const Function *Helper = Call && operandOf(*Call)
                               ? U.code().find(Call->getDirectCallee())
                               : nullptr;
  const auto *Body =
      Helper ? dyn_cast<CompoundStmt>(Helper->decl().getBody()) : nullptr;
  const auto *Exit = Body && Body->size() == 1
                         ? dyn_cast<ReturnStmt>(Body->body_front())
                         : nullptr;
  const auto *Inner = dyn_cast_or_null<CallExpr>(
      Exit && Exit->getRetValue() ? plainTensor(*Exit->getRetValue())
                                  : nullptr);
  const Framework Does = frameworkCalledBy(Inner);
  const auto *Method =
      Inner ? dyn_cast<CXXMethodDecl>(&Helper->decl()) : nullptr;
  return givesData(Does) && operandOf(*Inner) &&
                 !(Method && Method->isVirtual()) &&
                 !Call->getType()->isArithmeticType() &&
                 Helper->decl().getNumParams() == 1 &&
                 variableIn(*operandOf(*Inner)) ==
                     Helper->decl().getParamDecl(0)
             ? Does
             : frameworkCalledBy(S);
}

std::optional<DataUse> Tensors::dataBehind(Use Pointer) {
  const std::optional<Use> Source =
      IsExtension ? sourceOf(Pointer) : std::nullopt;
  const auto *Call = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
  return effectOf(Call) == Framework::Data && operandOf(*Call)
             ? std::optional(DataUse{Source->In, Call})
             : std::nullopt;
}

const Expr *Tensors::streamBehind(Use Stream) {
  std::optional<Use> Source = sourceOf(Stream);
  if (const auto *Handle =
          dyn_cast_or_null<CXXMemberCallExpr>(Source ? Source->At : nullptr);
      Handle &&
      frameworkOf(objectOf(*Handle)->getType()) == Framework::StreamClass)
    Source = sourceOf({Source->In, objectOf(*Handle)});
  return Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
}

/// Whether \p Helper can give its caller a pointer.
static bool mayHandBack(const FunctionDecl &Helper) {
  const auto IsPlain = [](QualType Type) {
    return Type->isVoidType() || Type->isArithmeticType() || isTensor(Type);
  };
  return !IsPlain(Helper.getReturnType()) ||
         llvm::any_of(Helper.parameters(), [&](const ParmVarDecl *Parameter) {
           const QualType Pointee = Parameter->getType()->getPointeeType();
           return !Pointee.isNull() && !Pointee.isConstQualified() &&
                  !IsPlain(Pointee);
         });
}

std::optional<DataUse> Tensors::deviceDataOf(const Function &F,
                                             unsigned Helpers) {
  if (const auto [Known, IsNew] = DeviceData.try_emplace(&F); !IsNew)
    return Known->second;
  for (const DataUse &Data : dataIn(F))
    if (spaceOf(Data.tensor(), {Data.In, Data.Call}) != Space::Pageable)
      return DeviceData[&F] = Data;
  for (const auto [In, At] : Text.all<CallExpr>(F)) {
    const auto &Call = *cast<CallExpr>(At);
    if (const Function *Helper = U.code().find(Call.getDirectCallee());
        Helper && Helpers < budget::CallerDepth && !Helper->enclosing() &&
        operandOf(Call) && mayHandBack(Helper->decl()) &&
        deviceDataOf(*Helper, Helpers + 1))
      return DeviceData[&F] = DataUse{In, &Call};
  }
  return std::nullopt;
}

} // namespace cuda_tidy
