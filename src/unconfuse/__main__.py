from unconfuse.cli import main

main()
