from solverlab_site.cli import main

main()
