#include "parse/NvccErrors.h"
#include "analysis/code/Names.h"
#include "parse/ExpressionPatches.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_tidy {

static std::optional<int64_t> integerArgument(const Diagnostic &Error,
                                              unsigned Index) {
  if (Index >= Error.getNumArgs() ||
      (Error.getArgKind(Index) != DiagnosticsEngine::ak_sint &&
       Error.getArgKind(Index) != DiagnosticsEngine::ak_uint))
    return std::nullopt;
  return static_cast<int64_t>(Error.getRawArg(Index));
}

static bool isSpace(const Diagnostic &Error, unsigned Index,
                    CUDAFunctionTarget Space) {
  return integerArgument(Error, Index) == static_cast<int64_t>(Space);
}

namespace {

/// The text of a file on both sides of a place in it.
struct Surroundings {
  Surroundings(const SourceManager &SM, SourceLocation Loc) : SM(SM) {
    const auto [In, Offset] = SM.getDecomposedSpellingLoc(Loc);
    File = In;
    Before = SM.getBufferData(In).take_front(Offset);
    After = SM.getBufferData(In).substr(Offset);
  }
  explicit Surroundings(const Diagnostic &Error)
      : Surroundings(Error.getSourceManager(), Error.getLocation()) {}

  const SourceManager &SM;
  FileID File;
  StringRef Before, After;
};

} // namespace

bool namesOwnBuiltin(const Diagnostic &Error) {
  const auto *Own = Error.getID() == diag::err_static_non_static
                        ? pointerArgument<const NamedDecl>(
                              Error, DiagnosticsEngine::ak_nameddecl)
                        : nullptr;
  const IdentifierInfo *Name = Own ? Own->getIdentifier() : nullptr;
  return Name &&
         Own->getASTContext().BuiltinInfo.isTSBuiltin(Name->getBuiltinID());
}

bool isHarmlessForNvcc(const Diagnostic &Error) {
  switch (Error.getID()) {
  case diag::ext_register_storage_class:
  case diag::ext_init_list_variable_narrowing:
  case diag::ext_init_list_variable_narrowing_const_reference:
  case diag::ext_init_list_constant_narrowing:
  case diag::ext_init_list_constant_narrowing_const_reference:
  case diag::ext_init_list_type_narrowing:
  case diag::ext_init_list_type_narrowing_const_reference:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::ext_reserved_user_defined_literal:
  // `0 < n <= 8` is a slip, but one that compiles.
  case diag::warn_consecutive_comparison:
  case diag::warn_comparison_in_fold_expression:
  // Both keep the type's own alignment.
  case diag::err_alignas_underaligned:
  // PTX names its special registers with one percent sign.
  case diag::err_asm_invalid_escape:
  // In device code, nvcc finds the member that `f(x)` calls in `Base<T>`.
  case diag::err_found_in_dependent_base:
    return true;
  // nvcc ignores the qualifier after a typedef or a template's parameter, as in
  // `float4 __restrict__ *p`.
  case diag::err_typecheck_invalid_restrict_not_pointer: {
    const QualType Type = QualType::getFromOpaquePtr(
        pointerArgument<void>(Error, DiagnosticsEngine::ak_qualtype));
    return Type->getAs<TypedefType>() ||
           Type->getAs<SubstTemplateTypeParmType>();
  }
  case diag::err_static_non_static:
    return namesOwnBuiltin(Error);
  // `extern "C" static int x;`
  case diag::err_invalid_decl_spec_combination: {
    const Surroundings Keyword(Error);
    return Keyword.After.starts_with("static") &&
           Keyword.Before.rtrim().ends_with("\"C\"");
  }
  case diag::err_ref_bad_target:
    return isSpace(Error, 0, CUDAFunctionTarget::Host) &&
           integerArgument(Error, 1) == 0 /*a function*/ &&
           isSpace(Error, 3, CUDAFunctionTarget::HostDevice);
  default:
    return false;
  }
}

bool instantiatesDeviceCode(const Sema &State) {
  return llvm::any_of(
      State.CodeSynthesisContexts, [](const Sema::CodeSynthesisContext &Step) {
        const auto *F = dyn_cast_or_null<FunctionDecl>(Step.Entity);
        return F &&
               Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
               (F->hasAttr<CUDAGlobalAttr>() ||
                (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>()));
      });
}

bool isInUnreadMember(const Diagnostic &Error, const Sema &State) {
  const auto *Member =
      dyn_cast_or_null<CXXMethodDecl>(State.getCurFunctionDecl());
  return Error.getID() == diag::err_no_member && Error.getNumRanges() == 1 &&
         Member && Member->getParent()->isDependentContext() &&
         Member->hasAttr<CUDADeviceAttr>() &&
         Surroundings(Error.getSourceManager(), Error.getRange(0).getBegin())
             .Before.rtrim()
             .ends_with("using");
}

bool isOperatorOfHostCode(const Diagnostic &Error, const Sema &State) {
  const FunctionDecl *F = State.getCurFunctionDecl(/*AllowLambda=*/true);
  Patches Unused;
  return Error.getID() == diag::err_ovl_ambiguous_oper_binary &&
         (!F ||
          !(F->hasAttr<CUDADeviceAttr>() || F->hasAttr<CUDAGlobalAttr>())) &&
         !patchForNvcc(Error, Unused);
}

bool isOfTooNewLibrary(const Diagnostic &Error, Target For) {
  constexpr Capability OldestOfLibraries = 35;
  return For.CC < OldestOfLibraries && Error.hasSourceManager() &&
         Error.getSourceManager().isInSystemHeader(Error.getLocation());
}

bool isInCondition(const Diagnostic &Error) {
  return llvm::is_contained(
      {diag::err_pp_expr_bad_token_binop, diag::err_pp_expr_bad_token_lparen,
       diag::err_pp_expr_bad_token_start_expr, diag::err_pp_expected_eol,
       diag::err_pp_expected_rparen, diag::err_pp_expected_value_in_expr},
      Error.getID());
}

/// Where `Outer<T>::~Name` starts, given the text up to `Name`.
static size_t startOfQualifiedName(StringRef Before) {
  Before.consume_back("~");
  while (Before.rtrim().ends_with("::")) {
    Before = Before.rtrim().drop_back(2).rtrim();
    for (int Depth = 0; Before.ends_with(">") || (Depth > 0 && !Before.empty());
         Before = Before.drop_back())
      Depth += (Before.back() == '>') - (Before.back() == '<');
    while (!Before.empty() && isAsciiIdentifierContinue(Before.back()))
      Before = Before.drop_back();
  }
  return Before.size();
}

static void addSpaces(const Surroundings &Name, StringRef Spaces,
                      Patches &Wanted) {
  Wanted.add(Name.SM, Name.File, startOfQualifiedName(Name.Before), 0, Spaces);
}

void patchForBothSides(const SourceManager &SM, SourceLocation Name,
                       Patches &Wanted) {
  addSpaces({SM, Name}, " __attribute__((host, device)) ", Wanted);
}

/// nvcc joins the execution spaces of a function's declarations; clang takes
/// them for different functions.
static bool joinSpaces(const Diagnostic &Error, const FunctionDecl &Earlier,
                       Patches &Wanted) {
  const SourceManager &SM = Error.getSourceManager();
  if (Earlier.hasAttr<CUDAGlobalAttr>() ||
      (SM.isInSystemHeader(Earlier.getLocation()) &&
       !SM.isInSystemHeader(Error.getLocation())))
    return false;
  patchForBothSides(Error.getSourceManager(), Error.getLocation(), Wanted);
  for (const FunctionDecl *Other : Earlier.redecls())
    patchForBothSides(SM, Other->getLocation(), Wanted);
  return true;
}

/// A member's definition inherits `__device__` from its declaration. If only
/// the definition has it, the member is for both sides.
static bool inheritSpace(const Diagnostic &Error, Patches &Wanted) {
  const auto *Class = pointerArgument<const DeclContext>(
      Error, DiagnosticsEngine::ak_declcontext);
  void *Name =
      pointerArgument<void>(Error, DiagnosticsEngine::ak_declarationname);
  if (!Class || !Name)
    return false;
  SmallVector<const FunctionDecl *> Members;
  for (const NamedDecl *D :
       Class->lookup(DeclarationName::getFromOpaquePtr(Name)))
    if (!D->isImplicit() && D->getAsFunction())
      Members.push_back(D->getAsFunction());
  const Surroundings Defined(Error);
  if (llvm::any_of(Members, [](const FunctionDecl *Member) {
        return Member->hasAttr<CUDADeviceAttr>();
      })) {
    addSpaces(Defined, " __attribute__((device)) ", Wanted);
    return true;
  }
  const StringRef Head =
      Defined.Before.substr(Defined.Before.find_last_of(";{}") + 1);
  bool IsDeclared = false;
  if (Head.contains("__device__"))
    for (const FunctionDecl *Member : Members)
      IsDeclared |= joinSpaces(Error, *Member, Wanted);
  return IsDeclared;
}

/// nvcc lets a `__shared__` variable have a constructor, and never runs it.
static bool unshare(const Diagnostic &Error, Patches &Wanted) {
  const bool HasInitialiser =
      Error.getNumRanges() != 1 ||
      Error.getRange(0).getAsRange() != SourceRange(Error.getLocation());
  const auto [SM, File, Before, After] = Surroundings(Error);
  constexpr StringRef Keyword = "__shared__";
  const size_t At = Before.rfind(Keyword);
  if (HasInitialiser || At == StringRef::npos ||
      Before.substr(At).contains(';'))
    return false;
  const StringRef Lead = Before.take_front(At).rtrim();
  const size_t From = Lead.ends_with("static") ? Lead.rfind("static") : At;
  Wanted.add(SM, File, From, At - From + Keyword.size(),
             "__attribute__((annotate(\"__shared__\")))");
  return true;
}

/// Without `-rdc`, nvcc takes `extern __shared__ Tile t;` for a definition.
static bool dropExtern(const Diagnostic &Error, Patches &Wanted) {
  const SourceManager &Sources = Error.getSourceManager();
  // The attribute is spelled in the toolkit's macro.
  SourceLocation At = Error.getLocation();
  while (At.isMacroID() && Sources.isInSystemHeader(Sources.getSpellingLoc(At)))
    At = Sources.getImmediateExpansionRange(At).getBegin();
  const auto [SM, File, Before, After] = Surroundings(Sources, At);
  constexpr StringRef Keyword = "extern", Space = "__shared__";
  const StringRef Lead = Before.rtrim();
  if (!After.starts_with(Space))
    return false;
  const StringRef Rest = After.drop_front(Space.size()).ltrim();
  if (!Lead.ends_with(Keyword) && !Rest.starts_with(Keyword))
    return false;
  Wanted.add(SM, File,
             Lead.ends_with(Keyword) ? Lead.size() - Keyword.size()
                                     : Rest.data() - Before.data(),
             Keyword.size(), std::string(Keyword.size(), ' '));
  return true;
}

/// nvcc lets a function template be `static` in a later declaration only.
static bool dropStatic(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  constexpr StringRef Keyword = "static";
  const size_t Start = Before.find_last_of(";{}") + 1,
               At = Before.rfind(Keyword);
  if (At == StringRef::npos || At < Start ||
      !Before.slice(Start, At).contains("template"))
    return false;
  Wanted.add(SM, File, At, Keyword.size(), std::string(Keyword.size(), ' '));
  return true;
}

/// nvcc needs no comma between the operands of `asm`: `"r"(a) "l"(b)`.
static bool separateOperands(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  const size_t Keyword = Before.rfind("asm");
  if (!After.starts_with("\"") || !Before.rtrim().ends_with(")") ||
      Keyword == StringRef::npos || Before.substr(Keyword).contains(");"))
    return false;
  Wanted.add(SM, File, Before.size(), 0, ",");
  return true;
}

/// The operand of "C" is a string that becomes part of the instruction.
static bool allowAnyOperand(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  if (!After.starts_with("\"C\""))
    return false;
  Wanted.add(SM, File, Before.size() + 1, 1, "X");
  return true;
}

/// For nvcc, the size of `void` is 1. A template may ask for others too.
static bool measureVoidAsChar(const Diagnostic &Error, Patches &Wanted) {
  const QualType Type = QualType::getFromOpaquePtr(
      pointerArgument<void>(Error, DiagnosticsEngine::ak_qualtype));
  if (Type.isNull() || !Type->isVoidType() || Error.getNumRanges() == 0)
    return false;
  const auto [SM, File, Before, After] = Surroundings(Error);
  const Surroundings Close(SM, Error.getRange(0).getEnd());
  const size_t Start = Before.size() + After.find('(') + 1;
  if (File != Close.File || !Close.After.starts_with(")") ||
      Start <= Before.size() || Start > Close.Before.size())
    return false;
  Wanted.add(SM, File, Start, 0,
             ("__type_pack_element</*" + PatchMark + "*/__is_void(" +
              Close.Before.substr(Start) + "), ")
                 .str());
  Wanted.add(SM, File, Close.Before.size(), 0, ", char>");
  return true;
}

/// nvcc takes `t.get<N>()` for a template's call even if `t` is dependent.
static bool markTemplate(const Surroundings &Name, Patches &Wanted) {
  const auto [SM, File, Before, After] = Name;
  const StringRef Lead = Before.rtrim();
  const StringRef AfterName =
      After.drop_while([](char C) { return isAsciiIdentifierContinue(C); });
  if (!AfterName.ltrim().starts_with("<") ||
      !(Lead.ends_with(".") || Lead.ends_with("->") || Lead.ends_with("::")))
    return false;
  Wanted.add(SM, File, Before.size(), 0, "template ");
  return true;
}

/// nvcc takes `T::Loader(storage)` for an object even if `T` is dependent.
static bool markType(const Diagnostic &Error, Patches &Wanted) {
  const Surroundings Name(Error);
  Wanted.add(Name.SM, Name.File, Name.Before.size(), 0, "typename ");
  return true;
}

/// nvcc passes over `template` before a member that is none.
static bool unmarkTemplate(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  constexpr StringRef Keyword = "template";
  const StringRef Lead = Before.rtrim();
  if (!Lead.ends_with(Keyword))
    return false;
  Wanted.add(SM, File, Lead.size() - Keyword.size(), Keyword.size(),
             std::string(Keyword.size(), ' '));
  return true;
}

/// nvcc takes `template <class T> void f<T *>(T *)` for an overload of `f`.
static bool dropTemplateArguments(const Diagnostic &Error, Patches &Wanted) {
  if (Error.getNumRanges() == 0)
    return false;
  const SourceManager &SM = Error.getSourceManager();
  const Surroundings Open(SM, Error.getRange(0).getBegin());
  // The `>` of a `>>` is a token that clang has made up.
  SourceLocation Last = Error.getRange(0).getEnd();
  if (SM.isWrittenInScratchSpace(SM.getSpellingLoc(Last)))
    Last = SM.getImmediateExpansionRange(Last).getBegin();
  const Surroundings Close(SM, Last);
  if (Open.File != Close.File || Close.Before.size() < Open.Before.size())
    return false;
  const size_t Length = Close.Before.size() + 1 - Open.Before.size();
  Wanted.add(SM, Open.File, Open.Before.size(), Length, "");
  return true;
}

/// For nvcc, the braces in `pair = {a, b}` make a half2, and not its raw form.
static bool nameBracedPair(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  const QualType Type = QualType::getFromOpaquePtr(
      pointerArgument<void>(Error, DiagnosticsEngine::ak_qualtype));
  const StringRef Name = Type.isNull() ? "" : nameOf(Type->getAsRecordDecl());
  if ((Name != "__half2" && Name != "__nv_bfloat162") ||
      !After.starts_with("=") || !After.drop_front().ltrim().starts_with("{"))
    return false;
  // A template may assign to other types as well.
  const StringRef Left =
      Lexer::getSourceText(Error.getRange(0), SM, LangOptions());
  Wanted.add(SM, File, Before.size() + 1, 0,
             Left.empty() || Left.contains('\n')
                 ? Name.str()
                 : ("__typeof__(" + Left + ")").str());
  return true;
}

/// The types of number that the operators named \p Spelling take as operand
/// \p Side, when the other operand is a \p Class.
static SmallVector<QualType> numbersTaken(const CXXRecordDecl &Class,
                                          StringRef Spelling, unsigned Side) {
  SmallVector<QualType> Types;
  for (unsigned Kind = OO_None + 1; Kind < NUM_OVERLOADED_OPERATORS; ++Kind) {
    const auto Operator = static_cast<OverloadedOperatorKind>(Kind);
    if (Spelling != getOperatorSpelling(Operator))
      continue;
    const DeclarationName Name =
        Class.getASTContext().DeclarationNames.getCXXOperatorName(Operator);
    const auto TypeOf = [](const FunctionDecl &F, unsigned Index) {
      return F.getParamDecl(Index)
          ->getType()
          .getNonReferenceType()
          .getCanonicalType();
    };
    for (const NamedDecl *D : Class.lookup(Name))
      if (const auto *F = dyn_cast<FunctionDecl>(D);
          F && Side == 1 && F->getNumParams() == 1)
        Types.push_back(TypeOf(*F, 0));
    for (const NamedDecl *D :
         Class.getEnclosingNamespaceContext()->lookup(Name))
      if (const auto *F = dyn_cast<FunctionDecl>(D);
          F && F->getNumParams() == 2 &&
          declaresSameEntity(TypeOf(*F, 1 - Side)->getAsCXXRecordDecl(),
                             &Class))
        Types.push_back(TypeOf(*F, Side));
  }
  llvm::erase_if(Types, [](QualType T) { return !T->isBuiltinType(); });
  return Types;
}

/// In `number % object`, nvcc converts the number for the class's operator
/// rather than the object for the built-in one. GCC has no built-in one for a
/// vector such as `__m128`, which therefore becomes an object too.
static bool preferOwnOperator(const Diagnostic &Error, Patches &Wanted) {
  if (Error.getNumRanges() != 2)
    return false;
  const auto Operand = [&](unsigned Side) {
    return QualType::getFromOpaquePtr(
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        reinterpret_cast<void *>(Error.getRawArg(1 + Side)));
  };
  const unsigned Side = Operand(0)->isRecordType();
  const CXXRecordDecl *Class = Operand(1 - Side)->getAsCXXRecordDecl();
  const bool IsVector = Operand(Side)->isVectorType();
  if (!Class || !(IsVector || Operand(Side)->isArithmeticType()))
    return false;
  const SmallVector<QualType> Types =
      numbersTaken(*Class,
                   Error.getArgKind(0) == DiagnosticsEngine::ak_c_string
                       ? StringRef(Error.getArgCStr(0))
                       : StringRef(Error.getArgStdStr(0)),
                   Side);
  return (IsVector || Types.size() == 1) &&
         ExpressionPatches(Class->getASTContext(), Wanted)
             .convertOperand(Error.getRange(Side).getAsRange(),
                             IsVector ? QualType() : Types.front(),
                             Error.getLocation(),
                             Error.getRange(1 - Side).getAsRange());
}

/// nvcc allows a comma after the last template argument.
static bool dropLastComma(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  if (!After.starts_with(">") || !Before.rtrim().ends_with(","))
    return false;
  Wanted.add(SM, File, Before.rfind(','), 1, " ");
  return true;
}

/// nvcc reads `<< <` and `>> >`, as formatters leave them, as a launch's marks.
static bool joinChevrons(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  const StringRef Lead = Before.rtrim(" \t"), Mark = After.take_front();
  if ((Mark != "<" && Mark != ">") || Lead.size() == Before.size() ||
      !Lead.ends_with((Mark + Mark).str()))
    return false;
  Wanted.add(SM, File, Lead.size(), Before.size() - Lead.size(), "");
  return true;
}

/// nvcc takes braces for the grid or the block of a launch: `<<<{x, y}, 32>>>`.
static bool nameBracedShape(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  const size_t Open = Before.rfind("<<<");
  if (!After.starts_with("{") || Open == StringRef::npos ||
      Before.substr(Open).contains(">>>"))
    return false;
  Wanted.add(SM, File, Before.size(), 0, "dim3");
  return true;
}

/// GCC clears an array of run-time size with `= {0}`. Clang has no spelling for
/// that in C++, so the list goes.
static bool dropZeroList(const Diagnostic &Error, Patches &Wanted) {
  const auto [SM, File, Before, After] = Surroundings(Error);
  const llvm::Regex List(
      "^[^{=]*(=?[[:space:]]*[{][[:space:]]*"
      "(0[.0]*[fFuUlL]*|false|NULL|nullptr)?[,[:space:]]*[}])");
  SmallVector<StringRef, 3> Parts;
  if (!List.match(After.split(';').first, &Parts))
    return false;
  Wanted.add(SM, File, Parts[1].data() - Before.data(), Parts[1].size(), " ");
  return true;
}

bool patchForNvcc(const Diagnostic &Error, Patches &Wanted) {
  if (!Error.hasSourceManager() || Error.getLocation().isInvalid())
    return false;
  switch (Error.getID()) {
  case diag::err_cuda_ovl_target: {
    const auto *Earlier = pointerArgument<const NamedDecl>(
        Error, DiagnosticsEngine::ak_nameddecl);
    return Earlier && !isSpace(Error, 0, CUDAFunctionTarget::Global) &&
           joinSpaces(Error, *Earlier->getAsFunction(), Wanted);
  }
  case diag::err_member_decl_does_not_match:
    return inheritSpace(Error, Wanted);
  case diag::err_static_non_static:
    return dropStatic(Error, Wanted);
  case diag::err_expected:
    return separateOperands(Error, Wanted);
  case diag::err_asm_invalid_input_constraint:
    return allowAnyOperand(Error, Wanted);
  case diag::err_sizeof_alignof_incomplete_or_sizeless_type:
    return measureVoidAsChar(Error, Wanted);
  case diag::err_cuda_extern_shared:
    return dropExtern(Error, Wanted);
  case diag::err_missing_dependent_template_keyword:
  case diag::err_bound_member_function:
    return markTemplate(Surroundings(Error), Wanted);
  case diag::err_ovl_unresolvable:
    return Error.getNumRanges() > 0 &&
           markTemplate({Error.getSourceManager(), Error.getRange(0).getEnd()},
                        Wanted);
  case diag::err_typename_missing:
    return markType(Error, Wanted);
  case diag::err_template_kw_refers_to_non_template:
    return unmarkTemplate(Error, Wanted);
  case diag::err_function_template_partial_spec:
    return dropTemplateArguments(Error, Wanted);
  case diag::err_deduction_guide_target_attr:
    patchForBothSides(Error.getSourceManager(), Error.getLocation(), Wanted);
    return true;
  case diag::err_ovl_ambiguous_oper_binary:
    return nameBracedPair(Error, Wanted) || preferOwnOperator(Error, Wanted);
  case diag::err_expected_expression:
    return joinChevrons(Error, Wanted) || dropLastComma(Error, Wanted) ||
           nameBracedShape(Error, Wanted);
  case diag::err_variable_object_no_init:
    return dropZeroList(Error, Wanted);
  case diag::err_shared_var_init:
    return unshare(Error, Wanted);
  default:
    return false;
  }
}

} // namespace cuda_tidy
