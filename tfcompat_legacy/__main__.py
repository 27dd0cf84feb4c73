import sys

from tfcompat_legacy.cli import main

if __name__ == "__main__":
    sys.exit(main())
