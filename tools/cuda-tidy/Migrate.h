// `--migrate`: repairs in rounds, as one repair may let more code compile.

#ifndef CUDA_TIDY_MIGRATE_H
#define CUDA_TIDY_MIGRATE_H

#include "Session.h"

namespace cuda_tidy {

/// Nothing is written until the last round has found no more to repair. Returns
/// the exit status.
int migrate(const Options &Given, Configuration &Config, const Inputs &Found);

} // namespace cuda_tidy

#endif
