// Callers in other files are taken to treat the last error as this file does.
// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true -- -DREADS
// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true --prefix ,STRICT
// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true --prefix ,STRICT --option RequireCheckInFile=true -- -DREADS
#include "Inputs/model.h"
#include <cstdlib>

#ifdef READS
void Model::step() {
  if (cudaGetLastError() != cudaSuccess)
    abort();
}
#endif

Model::Model(int device) { cudaSetDevice(device); }
// CHECK-MESSAGES-STRICT: :[[@LINE-1]]:28: warning: the status of 'cudaSetDevice' is dropped

static void wait() { cudaDeviceSynchronize(); }
// CHECK-MESSAGES-STRICT: :[[@LINE-1]]:22: warning: the status of 'cudaDeviceSynchronize' is dropped
void finish() { wait(); }

// The calls in this file stand for all.
void Model::flush() { cudaStreamSynchronize(0); }
// CHECK-MESSAGES: :[[@LINE-1]]:23: warning: the status of 'cudaStreamSynchronize' is dropped
void inNoHeader(Model &m) {
  m.flush();
  cudaDeviceReset();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the status of 'cudaDeviceReset' is dropped
}
