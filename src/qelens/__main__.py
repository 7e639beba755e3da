from qelens.cli.main import main

main()
