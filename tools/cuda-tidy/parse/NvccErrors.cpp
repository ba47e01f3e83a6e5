#include "parse/NvccErrors.h"
#include "analysis/Names.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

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

bool isHarmlessForNvcc(const Diagnostic &Error) {
  switch (Error.getID()) {
  case diag::ext_register_storage_class:
  case diag::ext_init_list_variable_narrowing:
  case diag::ext_init_list_variable_narrowing_const_reference:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::ext_reserved_user_defined_literal:
  // PTX names its special registers with one percent sign.
  case diag::err_asm_invalid_escape:
    return true;
  case diag::err_ref_bad_target:
    return isSpace(Error, 0, CUDAFunctionTarget::Host) &&
           integerArgument(Error, 1) == 0 /*a function*/ &&
           isSpace(Error, 3, CUDAFunctionTarget::HostDevice);
  default:
    return false;
  }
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

static void addSpaces(const Surroundings &Name, StringRef Spaces,
                      Patches &Wanted) {
  Wanted.add(Name.SM, Name.File, startOfQualifiedName(Name.Before), 0, Spaces);
}

constexpr StringRef BothSpaces = " __attribute__((host, device)) ";

/// nvcc joins the execution spaces of a function's declarations; clang takes
/// them for different functions.
static bool joinSpaces(const Diagnostic &Error, const FunctionDecl &Earlier,
                       Patches &Wanted) {
  const SourceManager &SM = Error.getSourceManager();
  if (Earlier.hasAttr<CUDAGlobalAttr>() ||
      SM.isInSystemHeader(Earlier.getLocation()))
    return false;
  addSpaces(Surroundings(Error), BothSpaces, Wanted);
  for (const FunctionDecl *Other : Earlier.redecls())
    addSpaces({SM, Other->getLocation()}, BothSpaces, Wanted);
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
  case diag::err_expected:
    return separateOperands(Error, Wanted);
  case diag::err_bound_member_function:
    return markTemplate(Surroundings(Error), Wanted);
  case diag::err_ovl_unresolvable:
    return Error.getNumRanges() > 0 &&
           markTemplate({Error.getSourceManager(), Error.getRange(0).getEnd()},
                        Wanted);
  case diag::err_ovl_ambiguous_oper_binary:
    return nameBracedPair(Error, Wanted);
  case diag::err_expected_expression:
    return joinChevrons(Error, Wanted) || dropLastComma(Error, Wanted);
  case diag::err_shared_var_init:
    return unshare(Error, Wanted);
  default:
    return false;
  }
}

} // namespace cuda_tidy
