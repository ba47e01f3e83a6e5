CheckOptions:
  CudaModels: |
    gpu::Pool::take(bytes): allocates device
    gpu::pin(result, bytes): allocates pinned
    gpu::release(pointer): frees device
    gpu::upload(to-device, from-host, bytes): copies
    gpu::clear(to-device, value, bytes): fills
    gpu::start: launches
    gpu::settle: waits
    ::gpu::verify: reads-last-error
    gpu::checkedSync: checks-status
