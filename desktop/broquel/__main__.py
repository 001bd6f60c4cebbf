"""`python -m broquel`, and the entry of the desktop bundle."""

import sys

if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()  # Forecasts rehearse in a process of their own.

    from broquel.cli import main

    sys.exit(main())
