// The statuses of the libraries that only a full toolkit has.
// REQUIRES: cuda-libraries
// RUN: %python %S/Inputs/api_table.py %root/checks/models/Api.def %nvcc %t \
// RUN:   cublas_v2.h cufft.h cusparse.h cusolverDn.h cudnn.h nccl.h | FileCheck %s
// CHECK: functions and 9 status types
// RUN: %check_tidy %s cuda-unchecked-call %t --arch sm_86 --option Strict=true
#include <cublas_v2.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nccl.h>
#include <cstdlib>

#define BLAS(call) do { if ((call) != CUBLAS_STATUS_SUCCESS) abort(); } while (0)
void handles(cublasHandle_t blas) {
  BLAS(cublasCreate(&blas));
  cublasDestroy(blas);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cublasDestroy' is dropped
  // CHECK-FIXES: {{^}}  BLAS(cublasDestroy(blas));
  cufftDestroy(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cufftDestroy'
  // CHECK-MESSAGES: note: no automatic fix: the file uses no macro that checks cuFFT
  cusparseDestroy(nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cusparseDestroy'
  cusolverDnDestroy(nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cusolverDnDestroy'
  cudnnDestroy(nullptr);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'cudnnDestroy'
  ncclGroupEnd();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{[0-9]+}}: warning: the status of 'ncclGroupEnd'
}
