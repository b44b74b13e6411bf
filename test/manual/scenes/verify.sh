mkdir src
git mv berths.ts src/
git commit -qm "Move the planner"
