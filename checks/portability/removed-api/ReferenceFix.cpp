#include "portability/removed-api/ReferenceFix.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "fix/InsertionPoint.h"
#include "fix/JoinKeys.h"
#include "fix/Scopes.h"
#include "portability/removed-api/LateSettings.h"
#include "portability/removed-api/ObjectHelpers.h"
#include "portability/removed-api/ParsedNames.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Builds the fix for some references that belong together.
class Conversion {
public:
  Conversion(Unit &U, ArrayRef<const Reference *> Members);

  Fix Edits = Fix::ofCheckedCall();

private:
  void convertVariable(const Reference &R);
  void convertParameter(const Reference &R);
  void convertUse(const Reference &R, const ReferenceUse &Use);
  void convertBind(const ReferenceUse &Use);
  void refreshBeforeLaunches(const Reference &R);
  std::string fetchedType(const Reference &R, const ReferenceUse &Use);
  StringRef argumentText(const Reference &R, unsigned Index);
  void respell(const TokenInText &Token, const Twine &New);
  void requireOwnMacro(SourceLocation Loc);
  void addHazards(ArrayRef<const Reference *> Members);
  void finish(ArrayRef<const Reference *> Members);

  Unit &U;
  /// The old and the new text of a token. A macro's may be met several times.
  std::map<SourceLocation, std::pair<StringRef, std::string>> Tokens;
  /// The bindings that follow each declaration, by its type's place.
  std::map<SourceLocation, std::pair<const VarDecl *, SmallVector<std::string>>>
      Bindings;
  std::map<SourceLocation, std::pair<Use, SmallVector<std::string>>> Refreshes;
  SmallVector<std::string> Helpers;
};

} // namespace

static bool isParameter(const Reference &R) { return isa<ParmVarDecl>(R.Decl); }

static bool isOfDeviceFunction(const Reference &R) {
  const auto *Owner = dyn_cast<FunctionDecl>(R.Decl->getDeclContext());
  return Owner && Owner->hasAttr<CUDADeviceAttr>();
}

static bool needsHelpers(const Reference &R) {
  return !isOfDeviceFunction(R) && (R.Type || !R.Uses.empty());
}

/// The name of the host's side. A parameter is one side or the other.
static std::string bindingOf(const Reference &R) {
  return (nameOf(R.Decl) + (isParameter(R) ? "" : "_binding")).str();
}

/// Without separate compilation, each unit has its own copy of a reference.
static bool isLinked(Unit &U, const Reference &R) {
  return !isParameter(R) && R.Decl->isExternallyVisible() &&
         (U.context().getLangOpts().GPURelocatableDeviceCode ||
          U.preprocessor().isMacroDefined("__CUDACC_RDC__")) &&
         llvm::any_of(R.Decl->redecls(), [&](const VarDecl *D) {
           return D->hasExternalStorage() ||
                  !U.headers().isShared(D->getLocation());
         });
}

static std::string placeName(Unit &U, SourceLocation Loc) {
  const PresumedLoc Place = U.sources().getPresumedLoc(Loc);
  return (llvm::sys::path::filename(Place.getFilename()) + ":" +
          Twine(Place.getLine()))
      .str();
}

void Conversion::respell(const TokenInText &Token, const Twine &New) {
  const auto [Entry, IsNew] =
      Tokens.try_emplace(Token->Loc, Token->Text, New.str());
  if (Entry->second.second != New.str())
    Edits.decline("the macro at " + placeName(U, Token->Loc) +
                  " would need different changes for its uses");
}

StringRef Conversion::argumentText(const Reference &R, unsigned Index) {
  const StringRef Text =
      U.edits().text(R.Type.getArgLoc(Index).getSourceRange());
  if (Text.empty())
    Edits.decline("a macro writes the type of '" + nameOf(R.Decl) + "'");
  return Text;
}

/// `uchar` for `unsigned char` and for `uchar4`.
static std::string scalarName(QualType Texel) {
  if (const RecordDecl *Vector = Texel->getAsRecordDecl())
    return nameOf(Vector).drop_back().str();
  const std::string Name = Texel.getCanonicalType().getAsString();
  return (StringRef(Name).starts_with("unsigned") ? "u" : "") +
         Name.substr(Name.rfind(' ') + 1);
}

/// Whether \p Name, the texel's type, means the same at \p Use as at \p R.
static bool meansTheSame(Unit &U, const Reference &R, StringRef Name,
                         SourceLocation Use) {
  if (isParameter(R) || !isValidAsciiIdentifier(Name))
    return true;
  const MacroInfo *Macro = macroAt(U, Name, R.Decl->getLocation());
  if (Macro != macroAt(U, Name, Use))
    return false;
  const auto *Alias =
      R.Type.getArgLoc(0).getArgument().getAsType()->getAs<TypedefType>();
  // The toolkit has both a struct and a typedef named `float4`.
  return Macro || !Alias ||
         !U.toolkit().isUserCode(Alias->getDecl()->getLocation()) ||
         llvm::all_of(U.code().around({Use, Use}), [&](const Function *F) {
           return resolvesTo(U, *F, *F->statements().back(), Name,
                             *Alias->getDecl());
         });
}

/// Whether an inactive branch or a `-D` flag may give \p Name another meaning.
static bool variesByBuild(Unit &U, StringRef Name, SourceLocation At) {
  InactiveCode &Inactive = U.get<InactiveCode>();
  const MacroInfo *Macro = macroAt(U, Name, At);
  return (Macro && Inactive.isSetByCommand(Name, *Macro)) ||
         llvm::any_of(Inactive.mentionsOf(Name), [](auto &M) {
           return M.follows("define") || M.near(1).is(tok::equal) ||
                  (M.near(1).is(tok::semi) && !M.near(-1).is(tok::equal));
         });
}

/// A reference's type said what a fetch returns; an object's fetch is told.
std::string Conversion::fetchedType(const Reference &R,
                                    const ReferenceUse &Use) {
  const QualType Texel = R.Type.getArgLoc(0).getArgument().getAsType();
  const StringRef Written = argumentText(R, 0);
  const SourceLocation Declared = R.Decl->getLocation();
  const Expr *Mode = R.Type.getNumArgs() > 2
                         ? R.Type.getArgLoc(2).getSourceExpression()
                         : nullptr;
  if (Mode && (Mode->isValueDependent() ||
               variesByBuild(U, argumentText(R, 2), Declared))) {
    Edits.decline("the read mode of '" + nameOf(R.Decl) + "' varies");
    return "";
  }
  const bool IsNormalised =
      Mode && !Mode->EvaluateKnownConstInt(U.context()).isZero();
  const bool Gathers = Use.Callee->is("tex2Dgather");
  if (!IsNormalised && !Gathers) {
    if (!meansTheSame(U, R, Written, Use.Name->Use))
      Edits.decline("'" + Written + "' means another type at " +
                    placeName(U, Use.Name->Use));
    return Written.str();
  }
  if (Texel->isDependentType() || variesByBuild(U, Written, Declared))
    Edits.decline("the type of '" + nameOf(R.Decl) + "' varies");
  if (Gathers)
    return (IsNormalised ? "float" : scalarName(Texel)) + "4";
  return ("float" + nameOf(Texel->getAsRecordDecl()).take_back()).str();
}

void Conversion::convertBind(const ReferenceUse &Use) {
  const std::string New = portableName(Use.Callee->Text);
  Helpers.push_back(New);
  respell(Use.Callee, New);
  const TokenInText Address = Use.Name.qualifier().moved(-1);
  if (!Address->is("&"))
    return;
  // The C form takes the reference and the format by pointer.
  respell(Address, "");
  const auto [Text, At] = Use.Callee;
  const auto Arguments =
      splitAt(Text.slice(At + 2, closingBracket(Text, At + 1) - At - 2), ",");
  const size_t Format = referenceArgumentOf(Use.Callee->Text).value_or(0) + 2;
  if (Format >= Arguments.size())
    return;
  if (Arguments[Format].size() == 1)
    respell({Arguments[Format], 0}, "*" + Arguments[Format][0].Text);
  else if (!Arguments[Format].empty() && Arguments[Format][0].is("&"))
    respell({Arguments[Format], 0}, "");
  else
    Edits.decline("the format at " + placeName(U, Use.Callee->Use) +
                  " is no plain address");
}

void Conversion::convertUse(const Reference &R, const ReferenceUse &Use) {
  const bool IsOnDevice = Use.What == ReferenceUse::Fetch ||
                          (Use.Parameter && isOfDeviceFunction(*Use.Parameter));
  respell(Use.Name, IsOnDevice ? Use.Name->Text.str() : bindingOf(R));
  if (Use.What == ReferenceUse::Bind)
    convertBind(Use);
  else if (Use.What == ReferenceUse::Setting &&
           Use.Name.near(2).is("normalized"))
    respell(Use.Name.moved(2), "normalizedCoords");
  else if (Use.What != ReferenceUse::Fetch || R.IsSurface)
    return;
  else if (const std::string Type = fetchedType(R, Use);
           !Use.Callee.near(1).is("<"))
    respell(Use.Callee, Use.Callee->Text + "<" + Type + ">");
  // In `tex2D<uchar>(t, x, y)` that is the texel's type, and not the result's.
  else if (Type != argumentText(R, 0))
    Edits.decline("the fetch at " + placeName(U, Use.Callee->Use) +
                  " names the texel's type");
}

static StringRef objectType(const Reference &R) {
  return R.IsSurface ? "cudaSurfaceObject_t" : "cudaTextureObject_t";
}

static StringRef hostClass(const Reference &R) {
  return R.IsSurface ? SurfaceClass : TextureClass;
}

void Conversion::convertParameter(const Reference &R) {
  const auto *Owner = dyn_cast<FunctionDecl>(R.Decl->getDeclContext());
  const bool IsOnDevice = isOfDeviceFunction(R);
  if (!Owner || Owner->hasAttr<CUDAGlobalAttr>() ||
      (IsOnDevice ? Owner->hasAttr<CUDAHostAttr>()
                  : !R.Decl->getType()->isReferenceType()))
    Edits.decline("the parameter at " + placeName(U, R.Decl->getLocation()) +
                  " serves neither the host nor the device alone");
  // With `struct`, a prototype needs no helper before it.
  U.edits().replace(Edits, R.Written.getSourceRange(),
                    IsOnDevice ? Twine(objectType(R))
                               : (R.Type ? "" : "struct ") + hostClass(R));
  if (needsHelpers(R))
    Helpers.push_back(hostClass(R).str());
}

void Conversion::convertVariable(const Reference &R) {
  const VarDecl &Variable = *R.Decl;
  const std::string Name = bindingOf(R);
  if (U.get<ParsedNames>().Declared.contains(Name) ||
      U.preprocessor().isMacroDefined(Name))
    Edits.decline("the project has its own '" + Name + "'");
  if (!Variable.getDeclContext()->getRedeclContext()->isFileContext() ||
      (!isLinked(U, R) && !Variable.hasDefinition()))
    Edits.decline("'" + nameOf(&Variable) + "' is not defined at file scope");
  if (isLinked(U, R)) {
    Edits.joinBy(Variable.getQualifiedNameAsString());
    Edits.shareName(nameOf(&Variable));
  }
  Helpers.push_back(hostClass(R).str());
  auto &[Last, Lines] = Bindings[R.Type.getBeginLoc()];
  Last = &Variable;
  const bool IsStatic = !isLinked(U, R) && !Variable.getPreviousDecl() &&
                        !Variable.hasExternalStorage();
  if (Lines.empty())
    U.edits().replace(Edits, R.Type.getSourceRange(),
                      Twine(IsStatic && Variable.getStorageClass() != SC_Static
                                ? "static "
                                : "") +
                          "__constant__ " + objectType(R));
  if (!isLinked(U, R) && !IsStatic)
    Edits.decline("'" + nameOf(&Variable) +
                  "' is extern, but each file is compiled whole");
  if (Variable.hasExternalStorage())
    return Lines.push_back(("extern " + hostClass(R) + " " + Name + ";").str());

  std::string Arguments = nameOf(&Variable).str();
  if (!R.IsSurface)
    Arguments += (", cudaCreateChannelDesc<" + argumentText(R, 0) + ">(), " +
                  (R.Type.getNumArgs() > 2 ? argumentText(R, 2)
                                           : "cudaReadModeElementType"))
                     .str();
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(
      Variable.getInit() ? Variable.getInit()->IgnoreImplicit() : nullptr);
  if (const SourceRange Given =
          Made ? Made->getParenOrBraceRange() : SourceRange();
      Given.isValid()) {
    const StringRef Text = U.edits().text(Given);
    if (R.IsSurface || Made->getNumArgs() > 3 || Text.empty() ||
        Variable.getInitStyle() != VarDecl::CallInit)
      Edits.decline("'" + nameOf(&Variable) + "' is given its format");
    else
      Arguments += ", " + Text.drop_front().drop_back().str();
    U.edits().remove(Edits, Given);
  }
  Lines.push_back(((IsStatic ? "static " : "") + hostClass(R) + " " + Name +
                   "(" + Arguments + ");")
                      .str());
}

void Conversion::refreshBeforeLaunches(const Reference &R) {
  const auto All = launchesReading(U, R);
  if (!All || isLinked(U, R))
    return Edits.decline("'" + nameOf(R.Decl) +
                         "' gets settings after its bind, and not all launches "
                         "that read it are in sight");
  std::string Name;
  PrintingPolicy AsWritten = U.context().getPrintingPolicy();
  AsWritten.SuppressUnwrittenScope = true;
  llvm::raw_string_ostream Out(Name);
  R.Decl->printQualifiedName(Out, AsWritten);
  const std::string Call = (RefreshFunction + "(" + Name + "_binding)").str();
  for (const Launch *L : *All) {
    Helpers.push_back(RefreshFunction.str());
    if (U.headers().isShared(L->Kernel->getFirstDecl()->getLocation())) {
      Edits.holdBack("other files may launch '" + nameOf(L->Kernel) + "' too");
      Edits.shareName(nameOf(L->Kernel));
    }
    auto &[Place, Calls] = Refreshes[L->Call->getBeginLoc()];
    Place = {L->In, L->Call};
    if (!llvm::is_contained(Calls, Call))
      Calls.push_back(Call);
  }
}

/// The file's first reference, so that one copy of a helper serves them all.
static SourceLocation helperPlace(Unit &U, const Reference &R) {
  const SourceLocation Own = R.Written.getBeginLoc();
  for (const Reference &First : U.get<References>().all())
    if (const SourceLocation At = First.Decl->getLocation();
        needsHelpers(First) && U.sources().isWrittenInSameFile(At, Own) &&
        U.get<InactiveCode>().conditionsOf(At, Own).empty())
      return At;
  return Own;
}

/// An inactive branch may use the macro that holds \p Loc for another
/// reference.
void Conversion::requireOwnMacro(SourceLocation Loc) {
  for (const auto &[Name, Definitions] : U.get<RemovedUses>().source().macros())
    for (const Variants::Directive &Macro : Definitions)
      if (llvm::any_of(Macro.Body, [&](auto &W) { return W.Loc == Loc; }) &&
          Macro.Parameters &&
          llvm::any_of(U.get<InactiveCode>().mentionsOf(Name),
                       [](auto &M) { return !M.follows("define"); }))
        Edits.decline("an inactive branch uses the macro '" + Name + "' too");
}

/// What the text of other files would have to show to make the fix wrong.
void Conversion::addHazards(ArrayRef<const Reference *> Members) {
  llvm::DenseSet<const Function *> Binding;
  for (const Reference *R : Members)
    for (const ReferenceUse &Use : R->Uses)
      if (Use.What == ReferenceUse::Bind)
        Binding.insert_range(U.code().around({Use.Name->Use, Use.Name->Use}));
  // The driver API finds a reference by its name.
  for (const Reference *R : Members)
    if (Binding.empty() && !isParameter(*R))
      Edits.addHazard(R->IsSurface ? "cuModuleGetSurfRef" : "cuModuleGetTexRef",
                      nameOf(R->Decl));
  const bool IsBound = llvm::any_of(Members, [](const Reference *R) {
    return llvm::any_of(R->Uses, [](const ReferenceUse &Use) {
      return Use.What == ReferenceUse::Bind;
    });
  });
  // So does PyCUDA, in a file of `extern "C"` kernels with no host code.
  for (const Reference *R : Members)
    if (!IsBound && !isParameter(*R) && !R->Uses.empty() && !isLinked(U, *R) &&
        !U.headers().isShared(R->Decl->getLocation()) &&
        U.get<Launches>().all().empty() &&
        llvm::any_of(U.code().functions(), [](const Function &F) {
          return F.decl().hasAttr<CUDAGlobalAttr>() && F.decl().isExternC();
        }))
      Edits.decline("nothing here binds '" + nameOf(R->Decl) +
                    "', so the code that loads the module may do so by name");
  // A bind now waits, which the capture of a stream forbids.
  constexpr StringRef Capture = "cudaStreamBeginCapture";
  if (llvm::any_of(U.get<RemovedUses>().source().code(),
                   [&](auto &W) { return W.is(Capture); }))
    Edits.decline("an object's bind waits, which a stream's capture forbids");
  const auto Callers = functionsReaching(
      U, [&](const Function &F) { return Binding.contains(&F); });
  for (const Function &F : U.code().functions())
    if (Callers.contains(&F) && isCalledByDeclaration(F) &&
        F.decl().getIdentifier() && !F.decl().isMain())
      Edits.addHazard(Capture, F.decl().getName(), /*Spreads=*/true);
}

void Conversion::finish(ArrayRef<const Reference *> Members) {
  for (const auto &[Loc, Change] : Tokens)
    if (Change.first != Change.second) {
      requireOwnMacro(Loc);
      U.edits().replaceInToken(Edits, Loc, Change.first, Change.second);
    }
  for (const auto &[Begin, Declared] : Bindings) {
    const VarDecl &Last = *Declared.first;
    const std::optional<Token> End = Lexer::findNextToken(
        Last.getEndLoc(), U.sources(), U.context().getLangOpts());
    if (!End || End->isNot(tok::semi))
      Edits.decline("a macro declares '" + nameOf(&Last) + "'");
    else
      addAfter(U, Edits, End->getLocation(), Last.getBeginLoc(),
               llvm::join(Declared.second, "\n"));
  }
  for (const auto &[Begin, Refresh] : Refreshes) {
    const auto [In, Launch] = Refresh.first;
    const Stmt *Around = In->statementAround(Launch);
    // A comma keeps the two together under an `if` with no braces.
    const std::string Joint = isa<CompoundStmt>(Around)
                                  ? ";" + newLineLike(U, Begin)
                                  : std::string(", ");
    U.edits().surround(Edits, Launch->getSourceRange(),
                       llvm::join(Refresh.second, Joint) + Joint, "");
  }
  llvm::DenseSet<SourceLocation> Places;
  for (const Reference *R : Members)
    if (needsHelpers(*R))
      if (const SourceLocation At = helperPlace(U, *R);
          Places.insert(At).second)
        addHelpers(U, Edits, At, objectHelpers(Helpers));
}

/// Whether the unit's `__constant__` variables leave room for its objects.
static bool hasConstantRoom(Unit &U) {
  constexpr int64_t BankBytes = 65536, ObjectBytes = 8;
  int64_t Used = ObjectBytes * U.get<References>().all().size();
  for (const Decl *D : U.code().topLevel())
    if (const auto *Table = dyn_cast<VarDecl>(D);
        Table && Table->hasAttr<CUDAConstantAttr>() &&
        !Table->getAttr<CUDAConstantAttr>()->isImplicit() &&
        !Table->hasExternalStorage())
      Used += sizeOf(Table->getType(), U.context()).value_or(0);
  return Used <= BankBytes;
}

/// Whether a kernel loops on `volatile` memory that it is given, which the host
/// may have to set.
static bool mayWaitForHost(Unit &U) {
  for (const Function &F : U.code().functions()) {
    if (!F.decl().hasAttr<CUDAGlobalAttr>())
      continue;
    for (const Stmt *Loop : F.statementsOf<WhileStmt, DoStmt>()) {
      bool IsVolatile = false, IsGiven = false;
      walk(isa<DoStmt>(Loop) ? cast<DoStmt>(Loop)->getCond()
                             : cast<WhileStmt>(Loop)->getCond(),
           [&](const Stmt &S) {
             const auto *Name = dyn_cast<DeclRefExpr>(&S);
             IsGiven |= Name && isa<ParmVarDecl>(Name->getDecl()) &&
                        Name->getType()->isPointerType();
             IsVolatile |=
                 isa<Expr>(S) && cast<Expr>(S).getType().isVolatileQualified();
             return true;
           });
      if (IsVolatile && IsGiven)
        return true;
    }
  }
  return false;
}

Conversion::Conversion(Unit &U, ArrayRef<const Reference *> Members) : U(U) {
  const SourceManager &SM = U.sources();

  for (const Reference *R : Members) {
    const StringRef Name = nameOf(R->Decl);
    // Another file may have its own prototype, or call the function.
    if (const auto *Owner = dyn_cast<FunctionDecl>(R->Decl->getDeclContext());
        Owner && !isOfDeviceFunction(*R) && Owner->isExternallyVisible())
      Edits.joinBy(Owner->getQualifiedNameAsString() + "()");
    Edits.joinBy(keyOfText(U, R->Decl->getLocation()));
    if (!U.context().getLangOpts().CUDA && !isParameter(*R))
      Edits.decline("a file that is not compiled as CUDA has '" + Name +
                    "' too");
    if (!(R->Type || R->Written.getAs<RecordTypeLoc>()) ||
        R->Written.getBeginLoc().isMacroID() ||
        R->Decl->getLocation().isMacroID())
      Edits.decline("a typedef or a macro declares '" + Name + "'");
    else if (R->OtherUse.isValid())
      Edits.decline("'" + Name +
                    "' has a use that is no fetch, bind or setting" +
                    (SM.isWrittenInScratchSpace(R->OtherUse)
                         ? ", by a name that a macro pastes together"
                         : " at " + placeName(U, R->OtherUse)));
    if (isLinked(U, *R) || U.headers().isShared(R->Decl->getLocation()))
      Edits.holdBack("other files may use '" + Name + "' too");
  }
  if (!hasConstantRoom(U))
    Edits.decline("the file's constant memory has no room for an object");
  if (mayWaitForHost(U))
    Edits.decline(
        "an object's bind waits for a kernel that may wait for the host");
  addHazards(Members);
  if (Edits.isDeclined())
    return;
  const bool IsLate = llvm::any_of(
      Members, [&](const Reference *R) { return hasLateSetting(U, *R); });
  for (const Reference *R : Members) {
    if (isParameter(*R))
      convertParameter(*R);
    else
      convertVariable(*R);
    for (const ReferenceUse &Use : R->Uses)
      convertUse(*R, Use);
    if (IsLate && !isParameter(*R) && !R->IsSurface)
      refreshBeforeLaunches(*R);
  }
  finish(Members);
}

static SourceLocation typeNameOf(Unit &U, const Reference &R) {
  return U.sources().getSpellingLoc(R.Type ? R.Type.getTemplateNameLoc()
                                           : R.Written.getEndLoc());
}

ReferenceFixes::ReferenceFixes(Unit &U) {
  const std::deque<Reference> &All = U.get<References>().all();
  llvm::EquivalenceClasses<const Reference *> Together;
  llvm::DenseMap<SourceLocation, const Reference *> Editors;
  const bool IsAnyLate = llvm::any_of(
      All, [&](const Reference &R) { return hasLateSetting(U, R); });
  for (const Reference &R : All) {
    const auto Edits = [&](SourceLocation Loc) {
      if (Loc.isValid())
        Together.unionSets(Editors.try_emplace(Loc, &R).first->second, &R);
    };
    Together.unionSets(R.Earlier ? R.Earlier : &R, &R);
    Edits(typeNameOf(U, R));
    for (const ReferenceUse &Use : R.Uses) {
      if (Use.Parameter)
        Together.unionSets(&R, Use.Parameter);
      else
        Edits(
            (Use.What == ReferenceUse::Setting ? Use.Name.moved(2) : Use.Callee)
                ->Loc);
    }
    if (IsAnyLate && !isParameter(R))
      for (const Launch *L :
           launchesReading(U, R).value_or(std::vector<const Launch *>()))
        Edits(L->Call->getBeginLoc());
  }
  llvm::MapVector<const Reference *, SmallVector<const Reference *>> Groups;
  for (const Reference &R : All)
    Groups[Together.getLeaderValue(&R)].push_back(&R);
  for (const auto &Members : llvm::make_second_range(Groups)) {
    Fix &Whole = Fixes.emplace_back(Conversion(U, Members).Edits);
    for (const Reference *R : Members) {
      ByToken[typeNameOf(U, *R)] = &Whole;
      for (const ReferenceUse &Use : R->Uses)
        if (Use.What == ReferenceUse::Bind)
          ByToken[Use.Callee->Loc] = &Whole;
    }
  }
}

Fix ReferenceFixes::take(const RemovedUse &Use) {
  if (Fix *Whole = ByToken.lookup(Use.Name->Loc))
    return std::exchange(*Whole, Whole->withoutEdits());
  Fix None;
  None.decline("only a variable or a parameter is repaired, and only in a file "
               "that finds its headers");
  return None;
}

} // namespace cuda_tidy
