from octnn.cli import main

main(prog_name="octnn")
