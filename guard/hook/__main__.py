from goldguard.guard.hook.main import main

main()
