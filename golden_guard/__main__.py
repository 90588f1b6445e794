from golden_guard.cli.main import main

main()
