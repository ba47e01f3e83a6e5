// Builds a Program. LowerFlow.cpp follows blocks and loops, LowerMemory.cpp
// loads and stores, LowerExpressions.cpp operators, LowerCalls.cpp calls,
// LowerFrameworks.cpp those of CUB and PyTorch, and LowerUnfollowed.cpp what is
// past a limit or has an error.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LOWERING_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LOWERING_H

#include "analysis/code/Budgets.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/LoopTree.h"
#include "analysis/device/Program.h"
#include "arch/Ptx.h"

namespace cuda_tidy {

/// An expression that names an object, or is of a class, has an address for its
/// value.
class Lowering {
public:
  explicit Lowering(Unit &U)
      : U(U), Context(U.context()), Out(std::make_unique<Program>()),
        Pool(Out->Pool) {}

  /// The program, or why there is none.
  std::pair<std::unique_ptr<Program>, GapCause> lower(const Function &Root);

private:
  /// The conditions that lead somewhere, as a chain that others share. Null is
  /// the start of the program, or of a loop's iteration.
  struct Path {
    const Path *Before;
    const Term *Condition, *Whole;
    unsigned Length;
  };
  using PathTerms = llvm::SmallDenseMap<const Path *, const Term *, 8>;
  /// A local's number, and an offset in it.
  using Slot = std::pair<unsigned, int>;
  /// The offset of what a local holds wherever no other slot says more.
  static constexpr int Rest = -1;
  struct State {
    const Path *Way = nullptr;
    /// Sorted. A slot that is missing is unknown.
    std::vector<std::pair<Slot, const Term *>> Locals;
  };
  /// A call that is being lowered.
  struct Activation {
    Activation(const Frame &Self, const LoopTree &Loops, const Term *This,
               const Term *Returned)
        : Self(Self), Loops(Loops), This(This), Returned(Returned),
          Arrivals(Loops.Places.size()), Ways(Loops.Places.size()) {}

    const Frame &Self;
    const LoopTree &Loops;
    const Term *This, *Returned;
    llvm::DenseMap<const clang::Expr *, const Term *> Values;
    std::vector<llvm::SmallVector<State, 2>> Arrivals;
    std::vector<const Path *> Ways;
    /// The edges out of the innermost open loop, and those back to its header.
    llvm::SmallVector<std::pair<const clang::CFGBlock *, State>, 2> Exits;
    const LoopTree::Region *Region = nullptr;
  };

  // LowerFlow.cpp
  const Term *runFunction(const Function &F, const LoopTree &Loops,
                          const clang::Stmt *Call, const Term *This);
  void runBlocks(const LoopTree::Region &Region);
  void runLoop(const LoopTree::Region &Loop);
  void leaveBlock(const clang::CFGBlock &B);
  void leaveSwitch(const clang::CFGBlock &B, const clang::SwitchStmt &Switch);
  const Term *branch(const clang::CFGBlock &B, const Term *Condition);
  void goTo(const clang::CFGBlock *Target, State Along);
  State merge(llvm::MutableArrayRef<State> States);
  const Path *narrow(const Path *Way, const Term *Condition);
  const Term *since(const Path *Way, PathTerms &Known);
  static std::optional<const Path *> rejoined(llvm::ArrayRef<State> States);
  Step &addStep(Step::Kind What, const clang::Stmt *At);

  // LowerMemory.cpp
  Width widthOf(clang::QualType Type) const {
    return cuda_tidy::widthOf(Type, Context);
  }
  int64_t sizeOf(clang::QualType Type) const;
  const Term *offset(const Term *Base, int64_t Bytes);
  const Term *fieldOf(const Term *Object, const clang::ValueDecl &Field);
  const Term *newLocal();
  const Term *addressOf(const clang::VarDecl &Variable);
  void bind(const clang::VarDecl &Variable, const Term *Value);
  void initialise(const Term *Place, clang::QualType Type, const Term *Value,
                  const clang::Expr &At);
  const Term *load(const Term *From, clang::QualType Type,
                   const clang::Expr &At);
  void store(const Term *To, clang::QualType Type, const Term *Value,
             const clang::Expr &At);
  void copyObject(const Term *To, const Term *From, clang::QualType Type,
                  const clang::Expr &ToAt, const clang::Expr &FromAt);
  void access(Step::Kind What, const Term *Place, clang::QualType Type,
              const clang::Expr &At, const Term *Value = nullptr);
  void addAccess(Step::Kind What, const Term *Place, clang::QualType Type,
                 const clang::Expr &At, const Term *Value);
  bool accessBytes(Step::Kind What, const Term *Place, unsigned Bytes,
                   const clang::Expr &At, const Term *Runs);
  bool holdsHalves(clang::QualType Type) const;
  const Term *halvesAt(const Term *Place, clang::QualType Type,
                       const clang::Expr &At);
  void forget(const Term *Place);
  void overwrite(const Term *Place, const Term *Contents);
  bool leadsToShared(const Term *Pointer) const;
  void escape(const Term *Pointer);
  const Term *find(Slot Key) const;
  void set(Slot Key, const Term *Value);

  // LowerExpressions.cpp
  void run(const clang::CFGElement &Element);
  void declare(const clang::VarDecl &Variable);
  const Term *valueOf(const clang::Expr *E);
  const Term *evaluate(const clang::Expr &E);
  const Term *unknown(const clang::Expr &E);
  const Term *constantOf(const clang::Expr &E);
  const Term *convert(const clang::CastExpr &E);
  const Term *unary(const clang::UnaryOperator &E);
  const Term *binary(const clang::BinaryOperator &E);
  const Term *element(const clang::ArraySubscriptExpr &E);
  const Term *closure(const clang::LambdaExpr &E);
  const Term *compute(clang::BinaryOperatorKind Kind, const Term *Left,
                      clang::QualType LeftType, const Term *Right,
                      clang::QualType RightType);

  // LowerCalls.cpp
  const Term *call(const clang::CallExpr &Call);
  const Term *construct(const clang::CXXConstructExpr &E);
  void constructParts(const clang::CXXConstructorDecl &Whole,
                      const clang::Expr &At);
  const Term *follow(const clang::FunctionDecl *Callee, const clang::Expr &Call,
                     const Term *This,
                     llvm::ArrayRef<const clang::Expr *> Arguments);
  bool isRunning(const Function &F) const;
  const Term *enter(const Function &Callee, const clang::Stmt &Call,
                    const Term *This);
  void destroy(const Term *Object, clang::QualType Type, const clang::Stmt &At);
  const Term *opaque(const clang::Expr &Call, bool MayWait,
                     llvm::ArrayRef<const clang::Expr *> Arguments);
  const Term *intrinsic(const clang::CallExpr &Call, llvm::StringRef Name);
  const Term *makeVector(const clang::CallExpr &Call);
  const Term *updateHalf(const clang::CXXOperatorCallExpr &Call);
  const Term *generatorCall(const clang::CallExpr &Call, bool Draws);
  const Term *groupCall(const clang::CallExpr &Call, llvm::StringRef Name,
                        const clang::Expr *Group);
  const Term *launchIndex(llvm::StringRef Name, int64_t Axis,
                          const clang::Expr &At);
  const Term *threadRank(const clang::Expr &At);
  void markOrdering(const Synchronisation &Has);

  // LowerAssembly.cpp
  void assembly(const clang::AsmStmt &Asm);
  const Term *resultOfPtx(const clang::AsmStmt &Asm,
                          llvm::ArrayRef<PtxInstruction> All);
  bool moveInPtx(const clang::AsmStmt &Asm, const PtxInstruction &Move,
                 const Term *Runs);
  const Term *predicateOf(const clang::AsmStmt &Asm, const PtxInstruction &One,
                          llvm::ArrayRef<PtxInstruction> All);
  bool accessInPtx(Step::Kind What, const clang::AsmStmt &Asm,
                   llvm::StringRef Operand, unsigned Bytes, const Term *Runs);
  const Term *asPointer(const Term *Number);
  const Term *laneOf(const clang::Expr &At);

  // LowerFrameworks.cpp
  const Term *frameworkCall(const clang::CallExpr &Call,
                            const clang::Expr *Object);
  const Term *storageOf(const clang::CXXConstructExpr &Collective);
  const Term *collective(const clang::CallExpr &Call,
                         const clang::Expr &Object);
  const Term *accessorCall(const clang::CallExpr &Call,
                           const clang::Expr &Object);

  // LowerUnfollowed.cpp
  const Term *skipCall(const Function &Callee, const clang::Stmt &Call,
                       const Term *This, GapCause Cause);
  const Term *erroneous(const clang::Expr &E);

  Unit &U;
  clang::ASTContext &Context;
  std::unique_ptr<Program> Out;
  Terms &Pool;
  /// One term, so that the steps under no condition have equal guards.
  const Term *Always = Pool.constant(1, BoolWidth);
  std::deque<Path> Paths;
  State Now;
  Activation *Active = nullptr;
  std::optional<unsigned> OpenLoop;

  llvm::DenseMap<const clang::VarDecl *, const Term *> Addresses;
  /// For the lambdas of each member function.
  llvm::DenseMap<const Function *, const Term *> Objects;
  /// Where each lambda finds the variables that it captures.
  llvm::DenseMap<
      const clang::CXXRecordDecl *,
      llvm::SmallVector<std::pair<const clang::VarDecl *, const Term *>, 2>>
      Copies;
  /// Of each accessor, by the type of its rows.
  llvm::DenseMap<std::pair<const Term *, const clang::RecordDecl *>,
                 const Term *>
      Strides;
  /// What each result of `make_float3` and its like is computed from.
  llvm::DenseMap<const Term *, const Term *> RealVectors;
  /// Locals that may be written without being named.
  llvm::DenseSet<unsigned> Escaped;
  unsigned LocalCount = 0;
  /// All `extern __shared__` arrays are the same memory.
  const clang::VarDecl *DynamicShared = nullptr;
};

} // namespace cuda_tidy

#endif
