// A statement about a function that other files have a say in, such as "each
// caller holds a device guard". The link step settles it.

#ifndef CUDA_TIDY_ANALYSIS_LINK_QUESTION_H
#define CUDA_TIDY_ANALYSIS_LINK_QUESTION_H

#include "analysis/link/Link.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

class Question {
public:
  /// \p Topic tells it from other questions.
  Question(Unit &U, llvm::StringRef Topic);
  virtual ~Question() = default;

  /// The statement about \p Decl. It has \p Variant forms, such as one for each
  /// parameter.
  Premise about(const clang::FunctionDecl &Decl, unsigned Variant = 0);

  /// Whether this unit shows that \p C holds.
  bool holds(const Clause &C);

protected:
  /// What it is taken to be if no file has a clause for it.
  virtual bool isAssumed(const clang::FunctionDecl &Decl, unsigned Variant) = 0;

  /// The statement about \p F holds if each of these does.
  virtual std::vector<Clause> clausesOf(const Function &F,
                                        unsigned Variant) = 0;

  /// Whether the statement leaves out the functions that other files define
  /// under the name of \p F, as the programs of one project may.
  virtual bool isOfOneDefinition(const Function &) const { return false; }

  void add(Clause C, const Premise &Of);
  void definePending();

  Unit &U;
  Link &Others;

private:
  std::string keyOf(const clang::FunctionDecl &Decl, unsigned Variant,
                    llvm::StringRef File) const;

  llvm::StringRef Topic;
  Solver Known;
  llvm::StringSet<> Defined;
  std::vector<std::tuple<const Function *, unsigned, Premise>> Pending;
};

/// A statement that holds for a function if it holds at each of its calls.
class CallerQuestion : public Question {
public:
  using Question::Question;

  /// Gives the clauses of this unit's calls into other files.
  void tellOtherFiles();

  /// Whether what the project's Python code makes sure of counts.
  bool AsksPython = false;

protected:
  virtual Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                        unsigned Variant) = 0;

  /// Where a library is given the function to call, as it is for Python. If
  /// that gives it a name, \p Calls says how to find its calls.
  virtual Clause atBinding(std::optional<PythonClaim> Calls,
                           unsigned Variant) = 0;

  /// Whether it holds for the unknown callers that a pointer may have.
  virtual bool holdsThroughPointer() const { return true; }

  /// The forms that other files may ask of \p Callee.
  virtual llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) = 0;

  /// At a call, a binding or any other mention of the function.
  Clause atUse(const Use &Place, unsigned Variant);

private:
  std::vector<Clause> clausesOf(const Function &F, unsigned Variant) final;
  bool isOfOneDefinition(const Function &F) const final;

  bool HasTold = false;
};

/// Whether callers that no file of the run shows are to be expected. A function
/// that no header declares is taken to have none.
bool mayServeOtherFiles(Unit &U, const clang::FunctionDecl &Decl);

} // namespace cuda_tidy

#endif
