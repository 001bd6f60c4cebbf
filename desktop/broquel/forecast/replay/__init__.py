"""Parts of a step, played once by the engine and then replayed for as long as they read the same."""
