# Real models on data sets that ship with scikit-learn. See data/README.md.
title: Five models on three tasks
output: ../reports/demo
experiments:
  - name: Eight detector
    predictions: data/eights.csv
    positive: eight

  - &tumours
    name: Tumours, naive Bayes
    predictions: data/tumours_bayes.csv
    costs: {false_negative: 20, false_positive: 1}
  - <<: *tumours
    name: Tumours, logistic regression
    predictions: data/tumours_logistic.csv
    prevalence: 2%
    min_recall: 99%
    slices: [radius]

  - name: Digits, decision tree
    predictions: data/digits_tree.csv
  - name: Digits, logistic regression
    predictions: data/digits_logistic.csv
