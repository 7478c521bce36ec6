format: 1
title: Lab 1
exercises:
  - {id: ring, points: 10, partial: 2.5}
