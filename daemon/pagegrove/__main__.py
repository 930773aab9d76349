"""`python -m pagegrove`, which is how the login services start the daemon."""

from pagegrove.cli import main

if __name__ == "__main__":
    main(prog_name="pagegrove")
