// What is known of a term beyond its own expression: from the conditions around
// it, the writes of its variables, the helpers that it calls and its callers.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_FACTS_H
#define CUDA_TIDY_ANALYSIS_VALUE_FACTS_H

#include "analysis/value/Values.h"

namespace cuda_tidy {

/// One question, with one budget. The answer says what it rests on.
class Facts {
public:
  enum Reading : uint8_t {
    /// As the compiler must: any value may be negative, or wrap.
    AsCompiled,
    /// As a programmer means a count or a size.
    AsSize
  };

  Facts(Unit &U, Reading Mode) : U(U), Known(U.get<Values>()), Mode(Mode) {}

  Fact of(const Function &F, const Operand &Value);
  Fact of(const Term &T);

  /// Has \p T, or the variable that it is, stand for \p Value.
  void bind(const Term &T, const Fact &Value) { Bound[keyOf(T)] = Value; }

  /// The fact of a launch index or a kernel's parameter, if a launch gives it.
  llvm::function_ref<std::optional<Fact>(const Term &)> InLaunch;

private:
  static const void *keyOf(const Term &T);

  Fact compute(const Term &T);
  Fact ofUnknown(const Term &T);
  Fact ofQuotient(const Term &T);
  Fact ofCall(const Term &T);
  Fact ofVariable(const Term &T);
  Fact ofParameter(const Function &F, const clang::ParmVarDecl &Parameter);
  Fact ofArguments(const Function &F, const clang::ParmVarDecl &Parameter);
  Fact afterChange(const Function &F, const Term &T, const clang::Stmt *Change,
                   Fact Before);
  Fact under(const Term &Condition, bool Holds, const Term &T);
  void addCaps(const Term &Condition, bool Holds);
  void bindCases(const Use &Place);
  bool isSquared(const Function &F, const Term &T);

  Unit &U;
  Values &Known;
  Reading Mode;
  llvm::SmallDenseMap<const void *, Fact> Bound;
  /// What a condition says of a term.
  struct Cap {
    const Term *Of;
    /// What it stays below, or null.
    const Term *Limit;
    int64_t MultipleOf = 1;
    bool IsEqual = false;
  };
  llvm::SmallVector<Cap> Caps;
  unsigned Steps = 0, Depth = 0;
};

/// The arguments of a term of the kind Call.
llvm::SmallVector<const Term *> argumentsOf(const Term &Call);

/// The user's function that such a term calls, or null.
const Function *helperOf(Unit &U, const Term &Call);

} // namespace cuda_tidy

#endif
