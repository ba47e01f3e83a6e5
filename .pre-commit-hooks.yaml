- id: cuda-tidy
  name: cuda-tidy
  description: Checks CUDA files for every target GPU, with the cuda-tidy on PATH.
  entry: cuda-tidy --quiet --warnings-as-errors=cuda-*
  language: system
  files: \.cuh?$
  # cuda-tidy shares the work itself, and fixes a shared header once.
  require_serial: true
