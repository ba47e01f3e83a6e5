# Indexing the standard library would cost each test seconds.
Index: {StandardLibrary: No}
