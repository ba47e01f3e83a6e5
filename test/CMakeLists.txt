configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Hides the project's own .clang-tidy from the files that tests write.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/.clang-tidy "InheritParentConfig: false\n")
