"""Each use case, once. Python, the commands and the console's pages all call these."""
