# A fair model on classes of similar size.
title: Hunger app
output: ../reports/hunger
target: 80%
quiz: true
experiments:
  - name: hunger
    classes: [hungry, not hungry]
    positive: hungry
    matrix:         # rows are actual, columns predicted
      - [110, 45]
      - [10, 75]
