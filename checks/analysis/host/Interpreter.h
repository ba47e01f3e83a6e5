// Follows pointers along clang's CFG of one function, and records its events.

#ifndef CUDA_TIDY_ANALYSIS_HOST_INTERPRETER_H
#define CUDA_TIDY_ANALYSIS_HOST_INTERPRETER_H

#include "analysis/host/EventGraphs.h"
#include "analysis/host/PointerStore.h"
#include "clang/Analysis/CFG.h"

namespace cuda_tidy {

/// The name of the variable or field that \p Place is, or is an element of.
const clang::Expr *holderIn(const clang::Expr &Place);

/// The variable or the field that \p Name is, unless it is the caller's.
const clang::ValueDecl *placeNamedBy(const clang::Expr *Name);

/// The same, if it can hold pointers.
const clang::ValueDecl *holderNamedBy(const clang::Expr *Name);

/// The value of an lvalue, and of any struct, is its address.
class Interpreter {
public:
  Interpreter(Unit &U, EventGraphs &Others, const Function &F)
      : U(U), Context(U.context()), Others(Others), All(Others.regions()), F(F),
        Own{All, F.decl(), {}}, Now(Own) {}

  /// Null if the function is too large.
  std::unique_ptr<EventGraph> run();

private:
  /// What a call gives to its callee.
  struct Invocation {
    const clang::Expr &At;
    const clang::FunctionDecl *Callee;
    llvm::ArrayRef<const clang::Expr *> Arguments;
    Address This = {};
  };
  class Binding;

  // Interpreter.cpp: blocks, declarations and the summary.
  bool runToFixpoint(const clang::CFG &Graph);
  void record(const clang::CFG &Graph);
  void runBlock(const clang::CFGBlock &Block);
  void runStatement(const clang::Stmt &S);
  void declare(const clang::VarDecl &Variable);
  void initialise(const clang::CXXCtorInitializer &Member);
  void summarise(const std::optional<PointerStore> &AtExit);
  void emit(Event E);

  // InterpretExpressions.cpp
  Address valueOf(const clang::Expr *E) const;
  Address evaluate(const clang::Expr &E);
  Address evaluateName(const clang::DeclRefExpr &Name);
  std::optional<Address> specialStream(std::optional<int64_t> Handle);
  Address evaluateCast(const clang::CastExpr &Cast);
  Address evaluateUnary(const clang::UnaryOperator &E);
  Address evaluateBinary(const clang::BinaryOperator &E);
  Address evaluateList(const clang::InitListExpr &List);
  Address fieldOf(Address Object, const clang::FieldDecl &Field) const;
  Address elementOf(Address Start, clang::QualType Element,
                    const clang::Expr &Index, int Sign = 1) const;
  Address temporary(const clang::Expr &E);
  Address load(Address Place, const clang::Expr &At,
               const clang::ValueDecl *Holder);
  void store(Address Place, Address Value);
  void assign(Address Place, clang::QualType Type, const clang::Expr &Value);
  void forgetObject(Address Place, clang::QualType Type);
  void escape(Address Value);
  void access(Address Place, const clang::Expr &At, bool Writes);
  void noteStored(const clang::Expr &Place, Address Value);

  // InterpretCalls.cpp
  Address evaluateCall(const clang::CallExpr &Call);
  Address construct(const clang::CXXConstructExpr &Call);
  void destroy(const clang::VarDecl &Variable);
  Effects effectsOfDestroying(clang::QualType Type, unsigned Depth = 0);
  Address invoke(const Invocation &Call, bool IsVirtual);
  Address callUndefined(const Invocation &Call);
  void askForRow(const Invocation &Call);
  Address callWrapper(const Invocation &Call, const ApiFunction &Row);
  void launch(const clang::CallExpr &Call);
  Address streamOf(const clang::CallExpr &Launch);
  Address callApi(const clang::CallExpr &Call, const ApiFunction &Api);
  Address callUnknown(const Invocation &Call, Effects Has);
  Address evaluateErroneous(const clang::Expr &E);
  void forgetArgument(const clang::Expr &Argument);
  Address allocate(const clang::Expr &Site, Allocator By,
                   std::optional<int64_t> Bytes);
  void release(const clang::Expr &At, const clang::Expr &Pointer, Allocator By);
  std::optional<int64_t> integer(const clang::Expr *E) const;

  // InterpretLibraries.cpp
  Address callLibrary(const Invocation &Call);
  std::optional<Address> callCLibrary(const Invocation &Call);
  std::optional<Address> callContainer(const Invocation &Call);
  void accessForStd(const Invocation &Call);
  Address evaluateNew(const clang::CXXNewExpr &New);

  // InterpretFrameworks.cpp
  std::optional<Address> callFramework(const Invocation &Call);
  std::optional<Address> callHandle(const Invocation &Call);
  Address handleOf(const clang::Expr &Value);
  Address makeHandle(const clang::Expr &At, Address Held);
  Address dataOf(const clang::CallExpr &Call);
  Address runDeviceAlgorithm(const Invocation &Call);
  std::optional<Address> runPolicyAlgorithm(const Invocation &Call);

  // InterpretHelpers.cpp
  Address callHelper(const Invocation &Call, const Function &Helper,
                     const Summary &Does);

  Unit &U;
  clang::ASTContext &Context;
  EventGraphs &Others;
  Regions &All;
  const Function &F;
  CallFrame Own;
  PointerStore Now;
  /// By the number of the block; none for one that is not reached.
  std::vector<std::optional<PointerStore>> AtStart;
  llvm::DenseMap<const clang::Expr *, Address> Results;
  /// The stores of the call that is being evaluated.
  llvm::SmallVector<std::pair<Address, Address>> JustStored;
  std::optional<Address> Returned;
  bool CallsItself = false;
  Effects OwnEffects;
  /// Null until the stores have settled.
  std::unique_ptr<EventGraph> Recorded;
};

} // namespace cuda_tidy

#endif
