# Accuracy, precision, recall and F1 are all above 94%, and the model never finds a failure.
title: Machine failure detector
output: ../reports/imbalanced
experiments:
  - name: detector
    classes: [normal, failure]
    positive: normal
    matrix:         # rows are actual, columns predicted
      - [5135, 75]
      - [220, 0]
