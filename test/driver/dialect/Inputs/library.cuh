// Included as a system header.
#pragma once
inline __device__ void *skipHeader(void *p) { return p + 16; }
template <class T> struct Span {
  const T *first;
  __host__ __device__ Span(const void *from) : first(static_cast<const T *>(from)) {}
};
template <class T> __host__ Span(T *) -> Span<T>;
