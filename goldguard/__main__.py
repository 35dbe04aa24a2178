from goldguard.cli import main

main()
