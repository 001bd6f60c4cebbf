"""Parts of a step, played once by the engine, and then replayed wherever they read the same."""
