// What one translation unit tells the others, and what it asks of them. It is
// plain data, keyed by clang's USRs.

#ifndef CUDA_TIDY_ANALYSIS_LINK_UNITSUMMARY_H
#define CUDA_TIDY_ANALYSIS_LINK_UNITSUMMARY_H

#include "analysis/link/Clauses.h"
#include "analysis/value/Fact.h"
#include "models/Api.h"

namespace cuda_tidy {

struct LaunchFacts {
  /// One for each axis.
  std::vector<Fact> Grid, Block;
  /// One for each parameter.
  std::vector<Fact> Arguments;
  /// The parameters that are given the block's width, and those that are given
  /// something that the block is computed from.
  std::vector<unsigned> BlockWidths, BlockParts;
  /// Whether the grid is computed, and may be large.
  bool GridFollowsData = false;
  /// Whether a function of another file returns it. Such a helper often caps
  /// it.
  bool IsSizedElsewhere = false;
  /// Whether it is capped by a value that is not known, or is kept in a field
  /// or a global. Those are often sized by what the GPU holds at once.
  bool MayBeCapped = false;
  /// Whether it is `condition ? 1 : blocks`.
  bool MayChooseOneBlock = false;
};

struct ForeignLaunch {
  std::string Kernel;
  LaunchFacts Known;
};

struct FieldStride {
  std::string Field;
  int64_t Stride = 0;
};

/// A row of the models table, for a function that allocates or frees.
struct DerivedRow {
  std::string Function;
  Action Does = Action::Allocates;
  Allocator Memory = Allocator::None;
  std::vector<Role> Roles;
};

/// What changes the analysis of a file that asks for it.
struct SharedFacts {
  std::vector<ForeignLaunch> Launches;
  std::vector<FieldStride> Fields;
  std::vector<DerivedRow> Models;

  bool empty() const {
    return Launches.empty() && Fields.empty() && Models.empty();
  }
};

struct Symbol {
  std::string Key;
  /// As files spell it.
  std::string Name;
};

struct KernelTemplate {
  std::string Name;
  /// Where it is defined. The path is the real one.
  std::string File;
  unsigned Line = 0;
  bool IsInstantiated = false;
};

struct KernelDeclaration {
  std::string Name, File;
  unsigned Line = 0;
};

/// Whether device code ever runs, as far as its own unit can tell.
struct Reach {
  bool IsLive = true;
  /// If not: the kernels that it runs in, none of which the unit launches.
  std::vector<std::string> Kernels = {};
  /// Whether a header declares any of them, or a function on the way.
  bool IsInHeader = false;
};

/// What a file does as a rule.
struct Habit {
  /// Empty for none.
  std::string Text;
  /// Up to so many findings of it in a run are each worth reading.
  unsigned MostApart = 0;
  /// Whether it does harm to fix some of its places and leave others.
  bool IsFixedWhole = false;
  /// The same as MostApart, for the report of a whole project.
  unsigned MostApartInProject = MostApart;
  /// Whether it matters little if the project's Python code gives each process
  /// or replica its device.
  bool IsMinorWithOwnDevice = false;
};

/// For what matters so little that a project should not list even a handful.
constexpr unsigned MostMinorApart = 3;

struct UnitSummary {
  SharedFacts Gives;
  /// The kernels, fields and functions whose facts it could use.
  std::vector<Symbol> Wants;
  std::vector<Clause> Clauses;
  std::vector<KernelTemplate> Templates;
  /// By plain name, so that a doubt counts as a launch.
  std::vector<std::string> UsedKernels;
  /// Each declaration of the kernels that it does not use.
  std::vector<KernelDeclaration> OtherKernels;
  /// Whether it defines `main`, or the start of a Python module.
  bool HasEntryPoint = false;
};

} // namespace cuda_tidy

#endif
