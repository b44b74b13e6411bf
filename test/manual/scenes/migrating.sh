mkdir .perseus
printf '@perseus\n@tokens\n' > .perseus/context.md
