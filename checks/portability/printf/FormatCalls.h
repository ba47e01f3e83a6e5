// Calls that print a known format string, directly or through wrappers.

#ifndef CUDA_TIDY_PORTABILITY_PRINTF_FORMATCALLS_H
#define CUDA_TIDY_PORTABILITY_PRINTF_FORMATCALLS_H

#include "analysis/preprocessor/Pass.h"
#include "clang/AST/FormatString.h"

namespace cuda_tidy {

struct FormatCall {
  struct Conversion {
    clang::analyze_printf::PrintfSpecifier Specifier;
    /// From the percent sign to the conversion letter, inside the literal.
    llvm::StringRef Text;
  };
  struct Argument {
    /// Null if a wrapper supplies the value.
    const clang::Expr *Value = nullptr;
    /// Whether printf would receive a new type that is given to the value.
    bool KeepsType = false;
    /// The type that printf receives, after the default promotions.
    clang::QualType Type;
    /// Whether the caller was free to leave it out.
    bool IsOptional = false;
  };

  const Function *In;
  const clang::CallExpr *Call;
  const clang::StringLiteral *Format;
  /// Whether other conversions or calls may use the same literal or arguments.
  bool IsFormatShared;
  std::vector<Conversion> Conversions;
  /// In the order printf reads them. Empty behind a va_list.
  std::vector<Argument> Arguments;
  /// What decides whether the wrappers pass the format on.
  Varies InWrappers;
  /// Whether it ends in printf itself, and not in another function of the kind.
  bool ReachesPrintf;
  /// Whether Conversions and Arguments are all that printf will see.
  bool IsComplete;

  bool runsOnDevice(const Pass &P) const {
    return !P.targetsAt(*In, *Call).empty() &&
           !P.targetsWhere(InWrappers).empty();
  }
};

class FormatCalls {
public:
  explicit FormatCalls(Unit &U);

  llvm::ArrayRef<FormatCall> calls() const { return Calls; }

  /// Where the character at \p Position of the call's format is written.
  clang::SourceLocation locationOf(const FormatCall &Call,
                                   const char *Position) const;

private:
  /// How a function's arguments reach printf.
  struct Route {
    struct Slot {
      std::optional<unsigned> Argument;
      bool KeepsType;
      clang::QualType Type;
      bool IsOptional;
    };
    unsigned Format;
    std::vector<Slot> Slots;
    /// Where `...` starts, if it follows the slots.
    std::optional<unsigned> Variadic;
    bool TakesVaList = false;
    Varies InWrappers = Varies::Never;
    bool ReachesPrintf = false;
    /// Whether a wrapper may print other arguments or another format too.
    bool IsAmbiguous = false;
  };

  std::optional<Route> routeOf(const clang::FunctionDecl &Callee);
  std::optional<Route> routeOfWrapper(const Function &Wrapper);
  std::optional<Route> routeThrough(const clang::CallExpr &Call,
                                    const clang::FunctionDecl &Wrapper);
  static std::vector<FormatCall::Argument>
  argumentsOf(const clang::CallExpr &Call, const Route &Way);
  void addCall(const Function &F, const clang::CallExpr &Call);

  Unit &U;
  llvm::DenseMap<const clang::FunctionDecl *, std::optional<Route>> Routes;
  std::vector<FormatCall> Calls;
};

} // namespace cuda_tidy

#endif
