#include "analysis/host/Regions.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Syntax.h"
#include "analysis/preprocessor/RawTokens.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace cuda_tidy {

Address Address::plus(std::optional<int64_t> Bytes, Precision How) const {
  if (!Base || isNull())
    return Bytes == 0 ? *this : Address();
  const std::optional<int64_t> Sum =
      Bytes ? llvm::checkedAdd(Offset, *Bytes) : std::nullopt;
  const Precision Result = std::max(Is, Sum ? How : Somewhere);
  return {Base, Result < Somewhere ? *Sum : 0, Result};
}

Address Address::join(const Address &Other) const {
  if (*this == Other || Other.isNull())
    return *this;
  if (isNull())
    return Other;
  if (!Base || !Other.Base)
    return {};
  if (Base == Other.Base)
    return {Base, 0, std::max({Is, Other.Is, Somewhere})};
  if ((Base->What == Region::Allocation || Base->What == Region::Stream) &&
      Base->isMadeLike(*Other.Base))
    return {Base, 0, OneOfSeveral};
  return {};
}

bool holdsAddress(QualType Type) {
  if (Type->isPointerType() || Type->isReferenceType())
    return true;
  if (!Type->isUnsignedIntegerType())
    return false;
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Alias->getDecl()->getName() == "CUdeviceptr")
      return true;
  return false;
}

Address Regions::get(const Region &Wanted) {
  const auto [Entry, IsNew] = All.try_emplace(
      {Wanted.What, Wanted.Site, Wanted.Decl, Wanted.Parent, Wanted.Offset},
      Wanted);
  if (IsNew)
    Entry->second.Number = All.size();
  return {&Entry->second};
}

/// Whether \p Name is `__managed__`, or a macro that leads to it.
static bool spellsManaged(StringRef Name, Preprocessor &PP) {
  llvm::SmallSetVector<const IdentifierInfo *, 4> Names;
  Names.insert(PP.getIdentifierInfo(Name));
  for (size_t I = 0; I < Names.size(); ++I) {
    if (Names[I]->isStr("__managed__"))
      return true;
    if (const MacroInfo *Macro = PP.getMacroInfo(Names[I]))
      for (const Token &Tok : Macro->tokens())
        if (Tok.is(tok::identifier))
          Names.insert(Tok.getIdentifierInfo());
  }
  return false;
}

/// Stock clang ignores the attribute, so only the text shows it.
static bool isWrittenManaged(const VarDecl &Variable, Preprocessor &PP) {
  const ASTContext &Context = Variable.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  const SourceRange Head(SM.getExpansionLoc(Variable.getBeginLoc()),
                         SM.getExpansionLoc(Variable.getLocation()));
  if (Variable.hasLocalStorage() || Head.isInvalid() ||
      !SM.isWrittenInSameFile(Head.getBegin(), Head.getEnd()))
    return false;
  RawTokens Text(Head, SM, Context.getLangOpts());
  for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next())
    if (!Tok.name().empty() && spellsManaged(Tok.name(), PP))
      return true;
  return false;
}

Address Regions::variable(const VarDecl &Variable) {
  Region Storage{Region::Variable, nullptr, Variable.getCanonicalDecl()};
  if (!Variable.hasAttr<CUDADeviceAttr>() &&
      !Variable.hasAttr<CUDAConstantAttr>() &&
      !Variable.hasAttr<CUDASharedAttr>() && !isWrittenManaged(Variable, PP))
    Storage.Memory = Space::Pageable;
  Storage.Bytes = sizeOf(Variable.getType(), Context);
  return get(Storage);
}

bool Regions::addSlots(QualType Type, Slot At, std::vector<Slot> &Slots) {
  constexpr size_t MostSlots = 64;
  // PyTorch's class for a stream is followed as its handle is.
  if (holdsAddress(Type) || frameworkOf(Type) == Framework::StreamClass) {
    Slots.push_back(At);
    return Slots.size() <= MostSlots;
  }
  if (!sizeOf(Type, Context))
    return Context.getBaseElementType(Type)->isArithmeticType();
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type)) {
    const QualType Element = Array->getElementType();
    const size_t Before = Slots.size();
    for (uint64_t I = 0; I < Array->getZExtSize(); ++I) {
      if (!addSlots(Element, At, Slots))
        return false;
      if (Slots.size() == Before)
        break;
      At.Offset += sizeOf(Element, Context).value_or(0);
    }
    return true;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return true;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  const auto AddPart = [&](QualType Part, CharUnits Offset,
                           const FieldDecl *Field) {
    const std::vector<Slot> *Inner = slotsOf(Part);
    if (Inner)
      for (const Slot &S : *Inner)
        Slots.push_back({At.Offset + Offset.getQuantity() + S.Offset,
                         S.Field ? S.Field : Field});
    return Inner && Slots.size() <= MostSlots;
  };
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (Base.isVirtual() ||
          !AddPart(
              Base.getType(),
              Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()),
              nullptr))
        return false;
  return llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
    return AddPart(Field->getType(),
                   Context.toCharUnitsFromBits(
                       Layout.getFieldOffset(Field->getFieldIndex())),
                   Field);
  });
}

const std::vector<Slot> *Regions::slotsOf(QualType Type) {
  const auto [Entry, IsNew] = SlotsByType.try_emplace(Type.getTypePtr());
  if (std::vector<Slot> Slots; IsNew && addSlots(Type, {0, nullptr}, Slots))
    Entry->second = std::move(Slots);
  return Entry->second ? &*Entry->second : nullptr;
}

} // namespace cuda_tidy
