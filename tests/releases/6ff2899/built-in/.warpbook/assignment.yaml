format: 1
title: Lab 2
hints: true
solutions: false
exercises: [first-race, write-back]
