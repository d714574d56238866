"""`python -m fsttta_nav` is `fsttta-nav`."""

from fsttta_nav.cli.main import main

main()
