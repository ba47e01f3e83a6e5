// Clangd's channel to the editor. LLVM installs no header for it, so these
// repeat the virtual functions of clangd/Transport.h, in their order.

#ifndef CUDA_TIDY_CLANGD_TRANSPORT_H
#define CUDA_TIDY_CLANGD_TRANSPORT_H

#include "llvm/Support/JSON.h"

namespace cuda_tidy {

class MessageHandler {
public:
  virtual ~MessageHandler() = default;
  /// Each returns false to end the loop.
  virtual bool onNotify(llvm::StringRef Method, llvm::json::Value Params) = 0;
  virtual bool onCall(llvm::StringRef Method, llvm::json::Value Params,
                      llvm::json::Value Id) = 0;
  virtual bool onReply(llvm::json::Value Id,
                       llvm::Expected<llvm::json::Value> Result) = 0;
};

class Transport {
public:
  virtual ~Transport() = default;
  virtual void notify(llvm::StringRef Method, llvm::json::Value Params) = 0;
  virtual void call(llvm::StringRef Method, llvm::json::Value Params,
                    llvm::json::Value Id) = 0;
  virtual void reply(llvm::json::Value Id,
                     llvm::Expected<llvm::json::Value> Result) = 0;
  virtual llvm::Error loop(MessageHandler &Server) = 0;
};

} // namespace cuda_tidy

#endif
