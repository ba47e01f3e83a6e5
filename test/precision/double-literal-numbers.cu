// A fix may change the last digits, and nothing more.
// RUN: %tidy -checks='-*,cuda-double-*' %s -- %cuda_flags --cuda-host-only | grep 'no automatic fix' > %t.notes
// RUN: FileCheck %s --input-file=%t.notes --implicit-check-not=note:
#include <cmath>

__global__ void fixed(float *o, float x, float a, float b, int n) {
  o[0] = x * 0.3;
  o[1] = 0.3 * a + 0.7 * b;
  o[2] = x > 0.1;
  o[3] = a + b - 2.0 * x;
  o[4] = (1.0 - x) * a + 0.3 * b;
  o[5] = 1.0 / (1.0 + exp(-0.3 * x));
  o[6] = exp(-0.5 * x * x);
  o[7] = 0.5 * a * x * x;
  o[8] = rsqrt(b + 1e-6);
  o[9] = (n - 0.5) / x;
  o[10] = log(2.0 * x);
  o[11] = 2.0 - 0.3 * cosf(x);
}

__global__ void range(float *o, float x, float m, float r) {
  o[0] = exp(2.0 * x) / (exp(2.0 * x) + 1.0);  // CHECK: :[[@LINE]]:{{.*}} leave the range of float
  o[1] = 6.674e-11 * m * x / (r * r);          // CHECK: :[[@LINE]]:{{.*}} leave the range of float
  o[2] = sqrt(2.0 * m * 1.380649e-23 * x);     // CHECK: :[[@LINE]]:{{.*}} leave the range of float
  o[3] = log(exp(10.0 * x) + 2.0);             // CHECK: :[[@LINE]]:{{.*}} leave the range of float
  o[4] = sqrt(pow(x, 2) + pow(m, 2));          // CHECK: :[[@LINE]]:{{.*}} the stable form is 'hypotf'
  o[5] = 0.5 * x * m > 0.0;                    // CHECK: :[[@LINE]]:{{.*}} leave the range of float
}

__global__ void cancellation(float *o, float x, float a, float b, float c, long long ns, int n) {
  o[0] = 1.0 - cos(0.5 * x);             // CHECK: :[[@LINE]]:{{.*}} could cancel{{.*}} half the angle
  o[1] = b * b - 4.0 * a * c;            // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[2] = a / (1.0 * n) - b * b;          // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[3] = ns * 1e-9 - 1.7e9;              // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[4] = exp(0.5 * x) - 1.0;             // CHECK: :[[@LINE]]:{{.*}} the stable form is 'expm1f'
  o[5] = 1.0 + erf(x * 0.7071);          // CHECK: :[[@LINE]]:{{.*}} the stable form is 'erfcf'
  o[6] = 1.0 + tanh(0.8 * x);            // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[7] = x + sqrt(x * x + 1.0);          // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[8] = -b + 0.3 * a;                   // CHECK: :[[@LINE]]:{{.*}} could cancel
  o[9] = sqrt(b * b + 4.0 * a * c);      // CHECK: :[[@LINE]]:{{.*}} 'sqrt' could magnify
}

__global__ void conditioning(float *o, float x, int n) {
  o[0] = log(1.0 + x);      // CHECK: :[[@LINE]]:{{.*}} the stable form is 'log1pf'
  o[1] = acos(0.3 * x);     // CHECK: :[[@LINE]]:{{.*}} 'acos' could magnify
  o[2] = sin(M_PI * x);     // CHECK: :[[@LINE]]:{{.*}} the stable form is 'sinpif'
  o[3] = pow(1.0 + x, n);   // CHECK: :[[@LINE]]:{{.*}} 'pow' could magnify
  o[4] = fmod(x, 0.1);      // CHECK: :[[@LINE]]:{{.*}} 'fmod' could magnify
  o[5] *= 0.9999999;        // CHECK: :[[@LINE]]:{{.*}} distance from 1
}

// For 10, the product is 7 today, and could be 6.9999998.
__global__ void bins(int *bin, float *o, float x) {
  const float scaled = x * 0.7; // CHECK: :[[@LINE]]:{{.*}} the last digit of the result decides a whole number
  const float shifted = scaled + 1;
  const float halved = x * 0.5;
  bin[0] = shifted;
  bin[1] = halved;
}

__device__ int cell(float x) { return x; }
__global__ void sinks(int *bin, float *o, float x, float y) {
  bin[0] = cell(x * 0.7);   // CHECK: :[[@LINE]]:{{.*}} decides a whole number
  o[0] = acosf(x * 0.1);    // CHECK: :[[@LINE]]:{{.*}} gives NaN near 1
  o[1] = fabs(x * 0.1 - y) < 1e-9; // CHECK: :[[@LINE]]:{{.*}} could cancel
}

__global__ void lostAlready(float *o, float x) {
  o[0] = 1.0 - cos(x); // CHECK: :[[@LINE]]:{{.*}} could cancel{{.*}} half the angle
  o[1] = exp(x) - 1.0; // CHECK: :[[@LINE]]:{{.*}} the stable form is 'expm1f'
  o[2] = log(1.0 + x); // CHECK: :[[@LINE]]:{{.*}} the stable form is 'log1pf'
}
