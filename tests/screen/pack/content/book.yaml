format: 1
title: Test pack
chapters:
  - {id: races, title: Two at once, exercises: [flip, same]}
  - {id: others, title: Other faults, exercises: [grid, meet, early]}
