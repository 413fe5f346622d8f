from acreage.cli import main

main()
