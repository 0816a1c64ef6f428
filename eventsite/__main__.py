from eventsite.cli import main

main()
