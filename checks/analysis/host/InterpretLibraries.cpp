// What the C and C++ libraries and Thrust do with pointers.

#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Interpreter.h"
#include "arch/Atomics.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace cuda_tidy {

static std::optional<int64_t> product(std::optional<int64_t> A,
                                      std::optional<int64_t> B) {
  return A && B ? llvm::checkedMul(*A, *B) : std::nullopt;
}

Address Interpreter::evaluateNew(const CXXNewExpr &New) {
  const FunctionDecl *Allocates = New.getOperatorNew();
  if (Allocates && Allocates->isReservedGlobalPlacementOperator())
    return valueOf(New.getPlacementArg(0));
  // An operator of the user's may well call cudaMallocManaged.
  if (!Allocates || !Allocates->isReplaceableGlobalAllocationFunction() ||
      U.code().find(Allocates))
    return All.get({Region::Opaque, &New});
  const std::optional<int64_t> Size = sizeOf(New.getAllocatedType(), Context);
  if (New.isArray())
    return allocate(
        New, Allocator::NewArray,
        product(Size, integer(New.getArraySize().value_or(nullptr))));
  const Address Object = allocate(New, Allocator::New, Size);
  if (New.getInitializer())
    assign(Object, New.getAllocatedType(), *New.getInitializer());
  return Object;
}

std::optional<Address> Interpreter::callCLibrary(const Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  const ArrayRef<const Expr *> Arguments = Call.Arguments;
  const size_t Count = Arguments.size();
  if (!Call.Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return std::nullopt;
  const auto FromHeap = [&](std::optional<int64_t> Bytes) {
    return allocate(Call.At, Allocator::Malloc, Bytes);
  };
  if ((Name == "malloc" && Count == 1) ||
      (Name == "aligned_alloc" && Count == 2))
    return FromHeap(integer(Arguments.back()));
  if (Name == "calloc" && Count == 2)
    return FromHeap(product(integer(Arguments[0]), integer(Arguments[1])));
  if (Name == "posix_memalign" && Count == 3) {
    store(valueOf(Arguments[0]), FromHeap(integer(Arguments[2])));
    return Address();
  }
  if (Name == "realloc" && Count == 2) {
    release(Call.At, *Arguments[0], Allocator::Malloc);
    return FromHeap(integer(Arguments[1]));
  }
  if (Name == "free" && Count == 1) {
    release(Call.At, *Arguments[0], Allocator::Malloc);
    return Address();
  }

  static constexpr StringRef Readers[] = {"memcpy", "memmove", "memcmp",
                                          "memset", "fwrite",  "fread",
                                          "strlen", "strcmp",  "strcpy"};
  const BuiltinRole Does = builtinNamed(Name);
  const bool OnDevice = AtomicFunction::named(Name) ||
                        Does == BuiltinRole::Load || Does == BuiltinRole::Store;
  if (!OnDevice && !llvm::is_contained(Readers, Name))
    return std::nullopt;
  for (const Expr *Argument : Arguments.take_front(OnDevice ? 1 : 2))
    if (const QualType Type = Argument->getType(); Type->isPointerType())
      access(valueOf(Argument), *Argument,
             /*Writes=*/!Type->getPointeeType().isConstQualified());
  return callUnknown(Call, {});
}

/// Where the elements of a vector or a string lie, going by its allocator.
static Space spaceOfElements(const CXXRecordDecl &Class) {
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const StringRef Name = nameOf(Made);
  if ((Name != "vector" && Name != "basic_string" && Name != "vector_base" &&
       Name != "unique_ptr") ||
      Made->getTemplateArgs().size() == 0)
    return Space::Unknown;
  const TemplateArgument &Last = Made->getTemplateArgs().asArray().back();
  const CXXRecordDecl *Source = Last.getKind() == TemplateArgument::Type
                                    ? Last.getAsType()->getAsCXXRecordDecl()
                                    : nullptr;
  // A class may have an `operator new` of its own.
  const TemplateArgument &First = Made->getTemplateArgs()[0];
  const bool IsFromNew = nameOf(Source) == "default_delete" &&
                         Class.getASTContext()
                             .getBaseElementType(First.getAsType())
                             ->isScalarType();
  if ((nameOf(Source) == "allocator" || IsFromNew) &&
      Source->isInStdNamespace())
    return Space::Pageable;
  // A host compiler's Thrust may use OpenMP as its device.
  return nameOf(Source) == "device_allocator" &&
                 outermostNamespace(*Source) == "thrust" &&
                 Class.getASTContext().getLangOpts().CUDA
             ? Space::Device
             : Space::Unknown;
}

std::optional<Address> Interpreter::callContainer(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  const StringRef Name = nameOf(Call.Callee);
  // Thrust wraps the pointer that `data` returns.
  const Expr *Wrapped = nullptr;
  if (Name == "raw_pointer_cast" && Call.Arguments.size() == 1)
    Wrapped = Call.Arguments.front();
  else if (const auto *Get = dyn_cast<CXXMemberCallExpr>(&Call.At);
           Get && Name == "get")
    Wrapped = Get->getImplicitObjectArgument();
  Wrapped = Wrapped ? Wrapped->IgnoreUnlessSpelledInSource() : nullptr;
  if (const auto *Data = dyn_cast_or_null<CXXMemberCallExpr>(Wrapped);
      Data && nameOf(Data->getMethodDecl()) == "data")
    return callContainer({Call.At,
                          Data->getMethodDecl(),
                          {},
                          valueOf(Data->getImplicitObjectArgument())});
  // So does `&v[i]`.
  if (const auto *Taken = dyn_cast_or_null<CXXOperatorCallExpr>(Wrapped);
      Taken && Taken->getOperator() == OO_Amp)
    if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(
            Taken->getArg(0)->IgnoreUnlessSpelledInSource());
        Element && Element->getOperator() == OO_Subscript &&
        Element->getDirectCallee())
      return callContainer({Call.At,
                            Element->getDirectCallee(),
                            {Element->getArgs() + 1, 1},
                            valueOf(Element->getArg(0))});

  if (!Method || !(Call.At.isGLValue() || Call.At.getType()->isPointerType()))
    return std::nullopt;
  const bool IsSubscript = Method->getOverloadedOperator() == OO_Subscript ||
                           (Name == "at" && Call.Arguments.size() == 1);
  if (!IsSubscript && Name != "data" && Name != "c_str" && Name != "get" &&
      Name != "front")
    return std::nullopt;
  Address Start = Call.This;
  if (nameOf(Method->getParent()) != "array") {
    Region Elements{Region::Elements, Call.This.isExact() ? nullptr : &Call.At,
                    nullptr, Call.This.Base, Call.This.Offset};
    Elements.Memory = spaceOfElements(*Method->getParent());
    if (Elements.Memory == Space::Unknown)
      return std::nullopt;
    Start = All.get(Elements);
  }
  return IsSubscript ? elementOf(Start,
                                 Call.At.isGLValue()
                                     ? Call.At.getType()
                                     : Call.At.getType()->getPointeeType(),
                                 *Call.Arguments.front())
                     : Start;
}

void Interpreter::accessForStd(const Invocation &Call) {
  static constexpr StringRef Writers[] = {"fill", "fill_n", "generate", "iota"};
  static constexpr StringRef Readers[] = {
      "accumulate", "assign", "copy",        "copy_n",      "count",
      "equal",      "find",   "max_element", "min_element", "reduce",
      "reverse",    "sort",   "transform",   "vector"};
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Call.Callee);
  const StringRef Name = nameOf(
      Constructor ? static_cast<const NamedDecl *>(Constructor->getParent())
                  : Call.Callee);
  const ArrayRef<const Expr *> Arguments = Call.Arguments;
  const bool Writes = llvm::is_contained(Writers, Name);
  if ((Writes || llvm::is_contained(Readers, Name)) && Arguments.size() >= 2 &&
      Arguments[0]->isPRValue() && Arguments[0]->getType()->isPointerType() &&
      (Arguments[1]->getType()->isIntegerType() ||
       Arguments[1]->getType()->isPointerType())) {
    access(valueOf(Arguments[0]), *Arguments[0], Writes);
    if ((Name == "copy" || Name == "copy_n") &&
        Arguments.back()->getType()->isPointerType())
      access(valueOf(Arguments.back()), *Arguments.back(), /*Writes=*/true);
  }
  if (Name == "min" || Name == "max" || Name == "push_back" ||
      Name == "emplace_back")
    for (const Expr *Argument : Arguments)
      if (Argument->isGLValue() && !Argument->getType()->isArrayType())
        access(valueOf(Argument), *Argument, /*Writes=*/false);
}

/// Whether \p Call may run code of the user's.
static bool mayCallBack(const FunctionDecl &Callee,
                        ArrayRef<const Expr *> Arguments) {
  return Callee.getOverloadedOperator() == OO_Call ||
         llvm::any_of(Arguments, [](const Expr *Argument) {
           const CXXRecordDecl *Class =
               Argument->getType()->getAsCXXRecordDecl();
           const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreImpCasts());
           return (Class && Class->isLambda()) ||
                  (Name && isa<FunctionDecl>(Name->getDecl()) &&
                   !Name->getDecl()->isInStdNamespace());
         });
}

Address Interpreter::callLibrary(const Invocation &Call) {
  const FunctionDecl &Callee = *Call.Callee;
  if (const std::optional<Address> Result = callCLibrary(Call))
    return *Result;
  const StringRef Name = nameOf(&Callee), Space = outermostNamespace(Callee);
  if (Space == "std" || Space == "thrust")
    if (const std::optional<Address> Result = callContainer(Call))
      return *Result;
  if (Space == "std" && Call.Arguments.size() == 1 &&
      (Name == "move" || Name == "forward" || Name == "addressof"))
    return valueOf(Call.Arguments.front());

  if (Space == "std")
    accessForStd(Call);

  // A C++ library on top of CUDA checks its own launches, and so any before.
  const bool IsPlain =
      Callee.isExternC() || Space == "std" || Space.starts_with("__") ||
      Callee.getBuiltinID() ||
      (Space.empty() && U.toolkit().contains(Callee.getLocation())) ||
      Callee.isImplicit() || Callee.isDefaulted();
  const bool IsAccessor =
      isa<CXXMethodDecl>(Callee) && cast<CXXMethodDecl>(Callee).isConst();
  if ((!Space.empty() && mayCallBack(Callee, Call.Arguments)) ||
      (!IsPlain && !IsAccessor && !isa<CXXConstructorDecl>(Callee) &&
       Name != "raw_pointer_cast"))
    return callUnknown(Call, Effects::ofUnknownCode());

  // A thread may be told that the work is done, or hope so after a pause.
  // The C library marks what cannot block as nothrow, and MPI marks nothing.
  const bool MayBlock =
      Callee.isExternC() && !Callee.getBuiltinID() &&
      !Callee.hasAttr<NoThrowAttr>() &&
      !isNoexceptExceptionSpec(Callee.getExceptionSpecType()) &&
      Callee.getExceptionSpecType() != EST_DynamicNone &&
      !U.toolkit().contains(Callee.getLocation());
  const bool MayWait = !IsPlain || libraryOf(Callee.getReturnType()) ||
                       MayBlock || builtinOf(Callee) == BuiltinRole::HostWait;
  return callUnknown(Call, {MayWait});
}

} // namespace cuda_tidy
